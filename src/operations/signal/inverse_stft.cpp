// Istft: each sample is the sum of its windowed segments, over that of their squared windows.

#include "operations/signal/segment_parts.hpp"
#include "runtime/submit.hpp"

#include <clvsip/impl/segments.hpp>

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

constexpr char const* istft = "clvsip::Istft";

Fft_plan inverse_of_rows(Type type, length_type window, length_type fft_size)
{
  auto const size = segment_fft_size(istft, window, fft_size);
  return {istft, complex_type(type),
          type,  {2, {1, size}},
          1,     Fft_plan::Scope::one_axis_resizing,
          false, 1 / static_cast<double>(size)};
}

} // namespace

Inverse_short_time_transform::Inverse_short_time_transform(Type type,
                                                           Packed<1, double> const& window,
                                                           length_type hop, length_type fft_size)
  : inverse_(inverse_of_rows(type, window.sizes()[0], fft_size)),
    hop_(positive_count(istft, "the hop", hop)), window_(real_storage(type, window.values()))
{
  for (double const weight : window.values())
    squares_.push_back(weight * weight);
  if (hop_ > length())
    reject(istft,
           fmt::format("the hop is {}, so windows of {} leave out some samples.", hop_, length()));
  // Below this share of the greatest, dividing by a weight would give little but rounding error.
  least_weight_ = std::ranges::max(squares_) * (is_double(type) ? 1e-24 : 1e-10);

  auto weights = squares_;
  weights.resize(layers() * hop_);
  for (auto n = hop_; n != std::ssize(weights); ++n)
    weights[n] += weights[n - hop_];
  for (auto& weight : weights)
    weight = gain_for(weight);
  auto const steady = std::span(weights).last(hop_);
  if (auto const gap = std::ranges::find(steady, 0); gap != steady.end())
    reject(istft, fmt::format("with a hop of {}, the windows give sample {} of each hop no weight. "
                              "Let them overlap more.",
                              hop_, gap - steady.begin()));
  gains_ = real_storage(type, weights);
}

double Inverse_short_time_transform::gain_for(double weight) const
{
  return weight > least_weight_ ? 1 / weight : 0;
}

length_type Inverse_short_time_transform::held() const
{
  return static_cast<length_type>(segments_ == 0 ? 0 : length() - hop_);
}

/// The held samples, with the windowed segments added to them.
Storage_ref Inverse_short_time_transform::overlapped(Formula const& spectra) const
{
  auto const type = inverse_.output_type;
  auto const count = spectra.shape.size[0];
  Temporary const segments(type, {2, {count, length()}});
  {
    Temporary const plain(type, segments.region().shape);
    inverse_.submit_lines(spectra, plain.region());
    Operand const window{window_.get(), real_type(type), 0, {0, 1}};
    submit_assignment(segments.region().operand,
                      weighted(type, plain.formula(), window).over(plain.region().shape));
  }

  auto const carried = static_cast<std::int64_t>(held());
  auto const span = (count - 1) * hop_ + length();
  auto sums = create_temporary_storage(vector_shape(span), size_of(type));
  submit_assignment(vector_in(sums, type, carried),
                    Postfix(Scalar{type}).over(vector_shape(span - carried)));
  if (carried != 0)
    submit_assignment(vector_in(sums, type),
                      Postfix(vector_in(sums_, type, first_held_)).over(vector_shape(carried)));

  // No two terms of one statement fall on the same sample.
  auto const add = [&](std::int64_t first_row, std::int64_t first_column, Shape const& part) {
    auto terms = segments.region().operand;
    terms.offset = first_row * length() + first_column;
    Operand const target{sums.get(), type, first_row * hop_ + first_column, {hop_, 1}};
    submit_assignment(target, Postfix(Op::add, type, {target, terms}).over(part));
  };
  if (count < layers())
    for (std::int64_t row = 0; row != count; ++row)
      add(row, 0, {2, {1, length()}});
  else
    for (std::int64_t column = 0; column < length(); column += hop_)
      add(0, column, {2, {count, std::min(hop_, length() - column)}});
  return sums;
}

length_type Inverse_short_time_transform::submit(Formula const& spectra, Region const& output)
{
  auto const count = spectra.shape.size[0];
  if (std::cmp_not_equal(spectra.shape.size[1], bins()))
    reject(istft, fmt::format("the spectra are {}, but each segment is a row of {} bins.",
                              to_string(spectra.shape), bins()));
  room_for(istft, vector_shape(count * hop_), 0, output);
  if (count == 0)
    return 0;

  auto sums = overlapped(spectra);
  auto const type = inverse_.output_type;
  auto const write = [&](std::int64_t first, std::int64_t end, std::int64_t gain_step) {
    auto const layer = std::min(segments_ + first, layers() - 1);
    auto const step = output.operand.stride[0];
    auto target = output.operand;
    target.offset += first * hop_ * step;
    target.stride = {hop_ * step, step};
    submit_assignment(target,
                      weighted(type, Operand{sums.get(), type, first * hop_, {hop_, 1}},
                               Operand{gains_.get(), real_type(type), layer * hop_, {gain_step, 1}})
                          .over({2, {end - first, hop_}}));
  };
  auto const rising = std::clamp<std::int64_t>(layers() - 1 - segments_, 0, count);
  write(0, rising, hop_);
  write(rising, count, 0);

  sums_ = std::move(sums);
  first_held_ = count * hop_;
  segments_ += count;
  return static_cast<length_type>(first_held_);
}

void Inverse_short_time_transform::finish(Operand const& output)
{
  // Held sample n is sample n + hop of the last segment, n + 2 hop of the one before, and so on.
  std::vector<double> weights(held());
  for (std::int64_t back = 1; back <= std::min(segments_, layers()); ++back)
    for (auto n = back * hop_; n < length(); ++n)
      weights[n - back * hop_] += squares_[n];
  for (auto& weight : weights)
    weight = gain_for(weight);
  if (!weights.empty())
  {
    auto const gains = real_storage(output.type, weights);
    submit_assignment(output, weighted(output.type, vector_in(sums_, output.type, first_held_),
                                       vector_in(gains, real_type(output.type)))
                                  .over(vector_shape(std::ssize(weights))));
  }
  reset();
}

} // namespace vsip::impl
