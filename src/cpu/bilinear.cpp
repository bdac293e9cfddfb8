// Values between the elements of a matrix.

#include "cpu/partition.hpp"
#include "cpu/run.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// The two samples around a place, along one axis. A negative index stands for a zero.
template <typename Real>
struct Neighbours
{
  Neighbours(Real place, std::int64_t length, Border border)
  {
    constexpr auto farthest = static_cast<Real>(primitive::Bilinear::farthest);
    place = std::clamp(place, -farthest, farthest);
    auto below = static_cast<std::int64_t>(place);
    below -= place < static_cast<Real>(below);
    fraction = place - static_cast<Real>(below);
    before = index_within(below, length, border);
    after = index_within(below + 1, length, border);
  }

  /// A sample of no weight is left out, in case it is not finite. A flat region stays exactly flat.
  auto blend(auto const& sample) const
  {
    using T = decltype(sample(before));
    auto const first = before < 0 ? T() : sample(before);
    auto const second = after < 0 ? T() : sample(after);
    return fraction == 0 || first == second ? first : (1 - fraction) * first + fraction * second;
  }

  std::int64_t before;
  std::int64_t after;
  Real fraction;
};

template <typename T>
void interpolate(primitive::Bilinear const primitive, std::span<complex<Real_of<T>> const> places,
                 T* values)
{
  auto const& operand = primitive.source.operand;
  auto const* const origin = reinterpret_cast<T const*>(operand.storage->host()) + operand.offset;
  for (auto const& place : places)
    if (has_nan(place))
      *values++ = T(1) * std::numeric_limits<Real_of<T>>::quiet_NaN();
    else
    {
      Neighbours const down(place.real(), primitive.source.shape.size[0], primitive.border);
      Neighbours const across(place.imag(), primitive.source.shape.size[1], primitive.border);
      *values++ = down.blend([&](std::int64_t row) {
        auto const* const line = origin + row * operand.stride[0];
        return across.blend([&](std::int64_t column) { return line[column * operand.stride[1]]; });
      });
    }
}

} // namespace

void run(Task const& task, primitive::Bilinear const& primitive)
{
  constexpr double nanoseconds_per_value = 5;
  visit_inexact(primitive.type, [&]<typename T>() {
    share_both_stages<T>(
        task, nanoseconds_per_value, [&](Evaluator const& stage, Tile const& tile, T* values) {
          interpolate(primitive, std::span(stage.fed_values<complex<Real_of<T>>>(), tile.size()),
                      values);
        });
  });
}

} // namespace vsip::impl::cpu
