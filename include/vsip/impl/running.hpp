// [math.matvec.misc]: functions that carry something along a view.
#pragma once

#include <vsip/impl/operations.hpp>
#include <vsip/vector.hpp>

#include <numbers>

namespace vsip
{
namespace impl
{

/// An angle as a fraction of a turn, times 2^64. Sums and multiples then wrap exactly.
inline std::uint64_t fixed_point_turns(long double radians)
{
  auto const turns = radians / (2 * std::numbers::pi_v<long double>);
  // In two halves, because the fraction may round to 1.
  return 2 * static_cast<std::uint64_t>(std::ldexp(turns - std::floor(turns), 63));
}

/// exp(j (first + n step)) at index n of the last dimension. The angles are fixed_point_turns, so
/// that the last sample's phase is as exact as the first's.
template <typename Real, std::size_t D>
auto tone(std::array<length_type, D> const& sizes, std::uint64_t step, std::uint64_t first)
{
  Linear<D> along;
  along.stride.back() = 1;
  auto const turns =
      const_view_of(cast_term<std::uint64_t>(Position<D>(sizes, along))) * step + first;
  auto const centred = const_view_of(cast_term<Real>(cast_term<std::int64_t>(turns.impl_term())));
  return vsip::euler(centred * std::ldexp(std::numbers::pi_v<Real>, -63));
}

} // namespace impl

/// Inclusive running sums along each row (`row`) or each column (`col`) of a Matrix, or along
/// dimension `Axis` of a Tensor. A Vector ignores `Axis`. It may work in place.
template <dimension_type Axis = 0, impl::View Input, impl::View Output>
void cumsum(Input const& input, Output output)
{
  using namespace impl;
  using T = typename Output::value_type;
  static_assert(Writable<Output, Input::dim, T>,
                "cumsum's output is a writable view like its input");
  static_assert(type_of<T> != Type::opaque && !std::is_same_v<T, bool>,
                "cumsum's output holds numbers");
  static_assert(Input::dim == 1 || Axis < Input::dim, "the view has no such dimension");
  constexpr int along = Input::dim == 1 ? 0 : Input::dim == 2 ? 1 - Axis : Axis;

  common_sizes("cumsum", input.impl_term(), output.impl_term());
  using Sum = Promoted<typename Input::value_type, T>;
  auto const values = native_input(cast_term<Sum>(input.impl_term()));
  auto const scan = [&](auto const& target) {
    submit_scan("cumsum", Described(values), target.impl_operand(), along);
  };
  if constexpr (std::is_same_v<Sum, T>)
    write_through_storage(output.impl_term(), scan);
  else
  {
    Strided<Input::dim, Sum> const sums(input.impl_sizes());
    scan(sums);
    assign(output.impl_term(), sums);
  }
}

/// output(k) = input(k) exp(j (k frequency + phase)). Returns the phase for the next block.
template <typename T0, impl::Number Frequency, typename T, typename Block0, typename Block1>
Frequency modulate(const_Vector<T0, Block0> const& input, Frequency frequency,
                   impl::Number auto phase, Vector<complex<T>, Block1> output)
{
  using namespace impl;
  common_sizes("modulate", input.impl_term(), output.impl_term());
  if (!std::isfinite(frequency) || !std::isfinite(phase))
    reject("modulate", "the frequency or the phase is not finite.");

  output = input * impl::tone<T>(input.impl_sizes(), fixed_point_turns(frequency),
                                 fixed_point_turns(phase));
  return static_cast<Frequency>(static_cast<long double>(input.size()) * frequency + phase);
}

} // namespace vsip
