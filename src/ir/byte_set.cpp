#include "ir/byte_set.hpp"

#include <boost/container/static_vector.hpp>

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>

namespace vsip::impl
{
namespace
{

constexpr auto beyond = std::numeric_limits<std::int64_t>::max();

std::int64_t round_down(std::int64_t n, std::int64_t unit) { return n / unit * unit; }
std::int64_t round_up(std::int64_t n, std::int64_t unit) { return round_down(n + unit - 1, unit); }

struct Repetition
{
  std::int64_t count;
  std::int64_t stride;
};

/// Calls `visit` with the copies of a rectangle. A rectangle has one pitch, so it takes the one
/// that makes the fewest.
void visit_copies(Rectangle const& first, Repetition copies, auto const& visit)
{
  if (copies.count > first.rows)
    for (std::int64_t row = 0; row != first.rows; ++row)
      visit({first.offset + row * first.pitch, first.width, copies.count, copies.stride});
  else
    for (std::int64_t copy = 0; copy != copies.count; ++copy)
      visit({first.offset + copy * copies.stride, first.width, first.rows, first.pitch});
}

} // namespace

Byte_set::Run Byte_set::Run::within(std::int64_t from, std::int64_t to) const
{
  return {std::max(begin, from), std::min(end, to), period, pattern};
}

bool Byte_set::Run::repeats_like(Run const& other) const
{
  auto const same = [](Run const& a, Run const& b) {
    return a.begin == b.begin && a.end == b.end && a.repeats_like(b);
  };
  return period == other.period && (pattern == other.pattern ||
                                    std::ranges::equal(pattern->runs_, other.pattern->runs_, same));
}

Byte_set::Byte_set(std::int64_t begin, std::int64_t end) { append({begin, end}); }

Byte_set::Byte_set(Rectangle const& rectangle)
  : Byte_set(Byte_set(rectangle.offset, rectangle.offset + rectangle.width)
                 .repeated(rectangle.rows, rectangle.pitch))
{}

Byte_set::Byte_set(Operand const& operand, Shape const& shape, std::int64_t element_size)
{
  if (shape.count() == 0)
    return;
  auto first = operand.offset * element_size;
  boost::container::static_vector<Repetition, max_rank> dimensions;
  for (int d = 0; d != shape.rank; ++d)
    if (auto const stride = operand.stride[d] * element_size; shape.size[d] > 1 && stride != 0)
    {
      first += std::min<std::int64_t>(stride, 0) * (shape.size[d] - 1);
      Repetition const dimension{shape.size[d], std::abs(stride)};
      dimensions.insert(
          std::ranges::upper_bound(dimensions, dimension.stride, {}, &Repetition::stride),
          dimension);
    }

  // A dimension joins the one inside it if it leaves no gap, as packed rows and sliding windows do.
  boost::container::static_vector<Repetition, max_rank + 1> nested{{element_size, 1}};
  for (auto const& outer : dimensions)
    if (auto& inner = nested.back();
        outer.stride % inner.stride == 0 && outer.stride <= inner.count * inner.stride)
      inner.count += (outer.count - 1) * (outer.stride / inner.stride);
    else
      nested.push_back(outer);

  append({first, first + nested.front().count});
  for (auto const& [count, stride] : std::span(nested.data(), nested.size()).subspan(1))
    *this = repeated(count, stride);
}

Byte_set Byte_set::of_run(Run const& run)
{
  Byte_set set;
  set.append(run);
  return set;
}

/// The remainders of its bytes, which span no more than a period.
Byte_set Byte_set::wrapped(std::int64_t period) const
{
  auto const boundary = round_down(runs_.front().begin, period) + period;
  Byte_set remainders;
  remainders.append_part(*this, boundary, boundary + period, -boundary);
  remainders.append_part(*this, runs_.front().begin, boundary, period - boundary);
  return remainders;
}

Byte_set Byte_set::repeated(std::int64_t count, std::int64_t stride) const
{
  if (count == 1 || empty())
    return *this;
  auto begin = beyond;
  std::int64_t end = 0;
  // A periodic run may reach further than its bytes.
  for_each_rectangle([&](Rectangle const& part) {
    begin = std::min(begin, part.offset);
    end = std::max(end, part.slice(part.rows - 1, 1).offset + part.width);
  });
  Byte_set tight;
  tight.append_part(*this, begin, end, 0);

  Byte_set all;
  if (end - begin > stride)
  {
    // The copies interleave, but those so many apart do not.
    auto const apart = round_up(end - begin, stride) / stride;
    for (std::int64_t n = 0; n != std::min(apart, count); ++n)
      all = all | tight.shifted(n * stride).repeated((count - n - 1) / apart + 1, apart * stride);
    return all;
  }
  auto last = end + (count - 1) * stride;
  // With whole periods, all columns of a matrix have the same ends.
  if (end <= round_down(begin, stride) + stride)
    std::tie(begin, last) = std::pair(round_down(begin, stride), round_up(last, stride));
  all.append_periodic(begin, last, stride, tight.wrapped(stride));
  return all;
}

void Byte_set::append(Run const& run)
{
  if (run.begin >= run.end)
    return;
  if (!empty() && runs_.back().end == run.begin && runs_.back().repeats_like(run))
    runs_.back().end = run.end;
  else if (run.pattern && (run.end - run.begin) / 2 < run.period)
    append_unrolled(run);
  else
    runs_.push_back(run);
}

void Byte_set::append_unrolled(Run const& run)
{
  for (auto start = round_down(run.begin, run.period); start < run.end; start += run.period)
    append_part(*run.pattern, run.begin - start, run.end - start, start);
}

void Byte_set::append_periodic(std::int64_t begin, std::int64_t end, std::int64_t period,
                               Byte_set pattern)
{
  if (pattern.is_interval(0, period))
    append({begin, end});
  else if (!pattern.empty())
    append({begin, end, period, std::make_shared<Byte_set const>(std::move(pattern))});
}

/// The other set's bytes from `from` up to `to`, moved by `distance`.
void Byte_set::append_part(Byte_set const& other, std::int64_t from, std::int64_t to,
                           std::int64_t distance)
{
  auto const& runs = other.runs_;
  for (auto next = std::ranges::upper_bound(runs, from, {}, &Run::end);
       next != runs.end() && next->begin < to; ++next)
  {
    auto run = next->within(from, to);
    run.begin += distance;
    run.end += distance;
    if (run.pattern && distance % run.period != 0)
    {
      auto const turn = (distance % run.period + run.period) % run.period;
      Byte_set turned;
      turned.append_part(*run.pattern, run.period - turn, run.period, turn - run.period);
      turned.append_part(*run.pattern, 0, run.period - turn, turn);
      append_periodic(run.begin, run.end, run.period, std::move(turned));
    }
    else
      append(run);
  }
}

/// The runs have the same ends.
void Byte_set::append_combined(Run const& a, Run const& b, Operation operation)
{
  if (operation != Operation::subtract && (!a.pattern || !b.pattern))
    return append(!a.pattern == (operation == Operation::unite) ? a : b);
  if (!b.pattern)
    return;
  if (!a.pattern)
    return append_periodic(a.begin, a.end, b.period, Byte_set(0, b.period) - *b.pattern);

  // Together they repeat with the least common multiple of their periods, if that fits.
  auto const factor = b.period / std::gcd(a.period, b.period);
  if (factor <= (a.end - a.begin) / 2 / a.period)
  {
    auto const period = factor * a.period;
    Byte_set pattern;
    pattern.append_combined({0, period, a.period, a.pattern}, {0, period, b.period, b.pattern},
                            operation);
    return append_periodic(a.begin, a.end, period, std::move(pattern));
  }
  Byte_set unrolled;
  unrolled.append_unrolled(a.period > b.period ? a : b);
  append_part(a.period > b.period ? combine(unrolled, of_run(b), operation)
                                  : combine(of_run(a), unrolled, operation),
              a.begin, a.end, 0);
}

Byte_set Byte_set::combine(Byte_set const& a, Byte_set const& b, Operation operation)
{
  struct Cursor
  {
    Run const* run;
    Run const* last;

    bool covers(std::int64_t at) const { return run != last && run->begin <= at; }
    std::int64_t next_edge(std::int64_t at) const
    {
      return run == last ? beyond : covers(at) ? run->end : run->begin;
    }
    void advance(std::int64_t at) { run += run != last && run->end <= at; }
  };

  Byte_set result;
  Cursor left{a.runs_.data(), a.runs_.data() + a.runs_.size()};
  Cursor right{b.runs_.data(), b.runs_.data() + b.runs_.size()};
  for (std::int64_t at = 0; at != beyond; left.advance(at), right.advance(at))
  {
    auto const edge = std::min(left.next_edge(at), right.next_edge(at));
    if (left.covers(at) && right.covers(at))
      result.append_combined(left.run->within(at, edge), right.run->within(at, edge), operation);
    else if (left.covers(at) && operation != Operation::intersect)
      result.append(left.run->within(at, edge));
    else if (right.covers(at) && operation == Operation::unite)
      result.append(right.run->within(at, edge));
    at = edge;
  }
  return result;
}

Byte_set operator|(Byte_set const& a, Byte_set const& b)
{
  return Byte_set::combine(a, b, Byte_set::Operation::unite);
}

Byte_set operator&(Byte_set const& a, Byte_set const& b)
{
  return Byte_set::combine(a, b, Byte_set::Operation::intersect);
}

Byte_set operator-(Byte_set const& a, Byte_set const& b)
{
  return Byte_set::combine(a, b, Byte_set::Operation::subtract);
}

Byte_set Byte_set::shifted(std::int64_t distance) const
{
  Byte_set moved;
  moved.append_part(*this, std::max<std::int64_t>(0, -distance), beyond, distance);
  return moved;
}

bool Byte_set::is_interval(std::int64_t begin, std::int64_t end) const
{
  return empty() ? begin == end
                 : runs_.size() == 1 && !runs_[0].pattern && runs_[0].begin == begin &&
                       runs_[0].end == end;
}

std::int64_t Byte_set::bytes() const
{
  std::int64_t total = 0;
  for (auto const& run : runs_)
  {
    auto const below = [&](std::int64_t end) {
      Byte_set rest;
      rest.append_part(*run.pattern, 0, end % run.period, 0);
      return end / run.period * run.pattern->bytes() + rest.bytes();
    };
    total += run.pattern ? below(run.end) - below(run.begin) : run.end - run.begin;
  }
  return total;
}

std::int64_t Byte_set::complexity() const
{
  auto total = std::ssize(runs_);
  for (auto const& run : runs_)
    total += run.pattern ? run.pattern->complexity() : 0;
  return total;
}

void Byte_set::for_each_rectangle(std::function<void(Rectangle const&)> const& visit) const
{
  for (auto const& run : runs_)
  {
    if (!run.pattern)
    {
      visit({run.begin, run.end - run.begin});
      continue;
    }
    auto const begin = round_up(run.begin, run.period);
    auto const end = round_down(run.end, run.period);
    of_run(run.within(run.begin, begin)).for_each_rectangle(visit);
    run.pattern->for_each_rectangle([&](Rectangle part) {
      part.offset += begin;
      visit_copies(part, {(end - begin) / run.period, run.period}, visit);
    });
    of_run(run.within(end, run.end)).for_each_rectangle(visit);
  }
}

} // namespace vsip::impl
