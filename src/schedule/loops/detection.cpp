#include "schedule/loops/detection.hpp"

#include "schedule/dependencies.hpp"

#include <climits>

namespace vsip::impl::loops
{
namespace
{

/// A loop with fewer iterations may be a part of a longer body.
constexpr int convincing_iterations = 16;
/// So many affine pieces cost less than a table of offsets.
constexpr int few_pieces = 4;

static_assert(2 * longest_body <= window_size);

} // namespace

int Loop_finder::count_repeats(int first, int period, int most) const
{
  auto const* const entries = listing_.entries.data() + first;
  most = std::min(most, listing_.size() - first - period);
  int count = 0;
  while (count < most && entries[count].pattern == entries[count + period].pattern &&
         entries[count].pattern->kind == Pattern::Kind::task)
    ++count;
  return count;
}

Loop Loop_finder::extended(Loop loop, int most)
{
  loop.iterations = 1;
  if (count_repeats(loop.first, loop.period, loop.period) != loop.period)
    return loop;

  struct Column
  {
    Location start;
    std::int64_t step;
    /// The first with the same storage.
    int leader;
    bool changes_storage;
  };

  ++searches_;
  sightings_.resize(slots_.size());
  boost::container::small_vector<Column, 32> columns;
  for (int k = 0; k != loop.columns(); ++k)
  {
    auto const start = loop.locations(0)[k];
    auto& sighting = sightings_[start.slot];
    if (sighting.search != searches_)
      sighting = {searches_, k};
    columns.push_back({start, loop.locations(1)[k].offset - start.offset, sighting.column,
                       loop.changes_storage(sighting.column)});
  }

  auto const fits = [&](Location const* row, int k) {
    auto const& [start, step, leader, changes_storage] = columns[k];
    auto const [slot, offset] = row[k];
    if (!changes_storage) [[likely]]
      return slot == start.slot &&
             (offset == start.offset + loop.iterations * step || !loop.is_affine);
    if (leader != k)
      return offset == start.offset && slot == row[leader].slot;
    return offset == start.offset && slots_[slot]->bytes() == slots_[start.slot]->bytes() &&
           std::exchange(sightings_[slot].search, searches_) != searches_;
  };
  most = std::min(most, (listing_.size() - loop.first) / loop.period);
  auto const width = static_cast<int>(columns.size());
  auto const* const body = &listing_.entries[loop.first];
  auto const* next = body + loop.period;
  for (auto const* row = loop.locations(1); loop.iterations < most; ++loop.iterations, row += width)
  {
    for (auto const& entry : std::span(body, loop.period))
      if (next++->pattern != entry.pattern)
        return loop;
    for (int k = 0; k != width; ++k)
      if (!fits(row, k))
        return loop;
  }
  return loop;
}

std::optional<Loop> Loop_finder::affine_at(int first)
{
  std::optional<Loop> best;
  auto const room = (listing_.size() - first) / fewest_iterations;
  for (int period = 1; period <= std::min(longest_body, room); ++period)
  {
    auto const loop = extended({&listing_, first, period}, INT_MAX);
    if (loop.iterations >= fewest_iterations && (!best || loop.end() > best->end()))
      best = loop;
    if (loop.iterations >= convincing_iterations)
      break;
  }
  return best;
}

std::optional<Loop> Loop_finder::irregular_at(int first, std::optional<Loop> const& affine)
{
  auto const enough = std::max(few_pieces * (affine ? affine->end() - first : 0), 2);
  if (first + enough >= listing_.size())
    return std::nullopt;
  for (int period = 1; period <= (affine ? affine->period : longest_body); ++period)
  {
    Loop const start{.listing = &listing_, .first = first, .period = period, .is_affine = false};
    // A first look keeps the search's time in proportion to the affine loop.
    if (auto const least = std::max(enough / period + 1, fewest_iterations);
        extended(start, least).iterations == least)
      return extended(start, INT_MAX);
  }
  return std::nullopt;
}

bool Loop_finder::ends_within_body(Loop const& loop) const
{
  return loop.period != 1 && count_repeats(loop.end() - loop.period, loop.period, 1) != 0;
}

int Loop_finder::phase_of(Loop const& loop) const
{
  std::vector<Task> two_bodies;
  two_bodies.reserve(2 * static_cast<std::size_t>(loop.period));
  for (int n = 0; n != 2 * loop.period; ++n)
    two_bodies.push_back(listing_.task_of(loop.first + n, slots_));
  auto const dependencies = dependencies_of(two_bodies);
  std::vector<int> crossings(loop.period);
  for (int reader = loop.period; reader != 2 * loop.period; ++reader)
    for_each_number(dependencies[reader].sources, [&](int writer) {
      for (int start = writer + 1; start <= reader; ++start)
        ++crossings[start % loop.period];
    });
  return static_cast<int>(std::ranges::min_element(crossings) - crossings.begin());
}

} // namespace vsip::impl::loops
