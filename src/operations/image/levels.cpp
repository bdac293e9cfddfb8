// tile_histograms and look_up: counting an image's levels, and changing them.

#include "ir/postfix.hpp"
#include "operations/bounded_formula.hpp"

#include <clvsip/impl/image.hpp>

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

char const* const histogram_call = "clvsip::tile_histograms";

/// Far beyond any table or range of pixels, but within an i64.
constexpr double huge = 0x1p62;

/// Nothing if a histogram of that type cannot have these ends.
template <typename T>
std::optional<Bin_range> range_in(double low, double high, double bins)
{
  auto const largest =
      std::min(static_cast<double>(std::numeric_limits<T>::max()), Floating<T> ? HUGE_VAL : huge);
  if (!(low >= -largest && high <= largest && low < high && T(low) < T(high)))
    return std::nullopt;
  if (!Floating<T> &&
      (std::floor(low) != low || std::floor(high) != high || (high - low) * bins > huge))
    return std::nullopt;
  return Bin_range{Scalar::of(T(low)), Scalar::of(T(high))};
}

/// Values up to `huge` are kept, and greater ones stay great.
Postfix as_i64(Postfix x)
{
  auto const type = x.tokens.back().type;
  if (type == Type::u64)
    x = Postfix(Op::min, type, {x, Scalar::of(static_cast<std::uint64_t>(huge))});
  return type == Type::i64 ? x : Postfix(Op::cast, Type::i64, {x});
}

} // namespace

Bin_range check_tiles(Shape const& image, Shape const& counts, Type type, double low, double high)
{
  constexpr std::int64_t most = std::numeric_limits<scalar_i>::max();
  auto const& tiles = counts.size;
  if (tiles[0] < 1 || tiles[1] < 1 || tiles[0] > image.size[0] || tiles[1] > image.size[1] ||
      ceil_div(image.size[0], tiles[0]) * ceil_div(image.size[1], tiles[1]) > most)
    reject(histogram_call,
           fmt::format("an image of size {} cannot be cut into {} x {} tiles of 1 to {} pixels.",
                       to_string(image), tiles[0], tiles[1], most));
  if (counts.size[2] < 3 || counts.size[2] > most)
    reject(histogram_call, fmt::format("there are {} bins, but must be from 3 to {}.",
                                       static_cast<length_type>(counts.size[2]), most));
  auto const bins = static_cast<double>(counts.size[2]);
  auto const range = type == Type::f32   ? range_in<float>(low, high, bins)
                     : type == Type::f64 ? range_in<double>(low, high, bins)
                                         : range_in<std::int64_t>(low, high, bins);
  if (!range)
    reject(histogram_call,
           fmt::format("the range is {} to {}, but must rise, and be finite in the pixels' type; "
                       "for integers, its ends are whole numbers.",
                       low, high));
  return *range;
}

void submit_tile_histograms(Formula const& image, Bin_range const& range, Region const& counts)
{
  auto const pixels = is_inexact(range.low.type) ? Postfix(image) : as_i64(image);
  submit(histogram_call, {{input_stage(Bounded_formula(histogram_call, pixels.over(image.shape)))},
                          {primitive::Histogram{range.low.type, range.low, range.high, counts}}});
}

void submit_look_up(Region const& table, Formula const& indices, Operand const& output)
{
  char const* const call = "clvsip::look_up";
  if (table.shape.count() == 0)
    reject(call, "the table is empty.");

  auto const number = [](std::int64_t value) { return Postfix(Scalar::of(value)); };
  // In this order, NaN gives the low end.
  auto const clamped = [](Postfix const& x, Scalar const& low, Scalar const& high) {
    return Postfix(Op::min, low.type, {{Op::max, low.type, {low, x}}, high});
  };
  Postfix index = indices;
  if (auto const type = indices.tokens.back().type; is_inexact(type))
    index = clamped(index, real_scalar(type, 0), real_scalar(type, huge));
  index = clamped(as_i64(index), Scalar::of(std::int64_t{0}), Scalar::of(table.shape.count() - 1));

  Postfix const element(Op::add, Type::i64,
                        {{Op::mul, Type::i64, {index, number(table.operand.stride[0])}},
                         number(table.operand.offset)});
  submit(call, {{input_stage(Bounded_formula(call, element.over(indices.shape))),
                 output_stage({output, indices.shape})},
                {primitive::Gather{output.type, table}}});
}

} // namespace vsip::impl
