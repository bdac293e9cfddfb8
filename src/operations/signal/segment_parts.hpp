// The parts that the transforms of a stream's segments are made of.
#pragma once

#include "ir/postfix.hpp"
#include "operations/constant_storage.hpp"

#include <clvsip/impl/arguments.hpp>

#include <fmt/format.h>

#include <numbers>

namespace vsip::impl
{

/// For an `fft_size` of 0, the window's length.
inline std::int64_t segment_fft_size(char const* call, length_type window, length_type fft_size)
{
  auto const length = positive_count(call, "the window's length", window);
  auto const size = fft_size == 0 ? length : static_cast<std::int64_t>(fft_size);
  if (size < length)
    reject(call, fmt::format("the FFT's size is {}, but must be at least the window's length, {}.",
                             size, length));
  return size;
}

inline Operand vector_in(Storage_ref const& storage, Type type, std::int64_t first = 0)
{
  return {storage.get(), type, first, {1}};
}

/// The same values, without the first `count` along dimension 0.
inline Postfix skipping(Postfix const& values, std::int64_t count)
{
  return values.reindexed([&](Operand operand) {
    operand.offset += count * operand.stride[0];
    return operand;
  });
}

/// With the precision of `type`.
inline Storage_ref real_storage(Type type, std::span<double const> values)
{
  if (is_double(type))
    return storage_holding(values);
  std::vector<float> const rounded(values.begin(), values.end());
  return storage_holding(std::span(rounded));
}

inline Storage_ref zeros(Type type, length_type count)
{
  auto storage = create_temporary_storage(shape_of(Sizes<1>{count}), size_of(type));
  set_initial_value(*storage, Scalar{type});
  return storage;
}

/// The weights are real.
inline Postfix weighted(Type type, Postfix const& samples, Postfix const& weights)
{
  return {is_complex(type) ? Op::scale : Op::mul, type, {samples, weights}};
}

/// At (m, k), exp(j 2 pi k (first + m step)), for fractions of a turn in 64-bit fixed point.
inline Postfix phasors(Type type, std::uint64_t first, std::uint64_t step)
{
  using enum Type;
  auto const real = real_type(type);
  Postfix const m(Op::cast, u64, {Operand{nullptr, i64, 0, {1, 0}}});
  Postfix const k(Op::cast, u64, {Operand{nullptr, i64, 0, {0, 1}}});
  Postfix const of_first_bin(Op::add, u64,
                             {{Op::mul, u64, {m, Scalar::of(step)}}, Scalar::of(first)});
  Postfix const centred(Op::cast, i64, {{Op::mul, u64, {k, of_first_bin}}});
  Postfix const angle(
      Op::mul, real,
      {{Op::cast, real, {centred}}, real_scalar(real, std::ldexp(std::numbers::pi, -63))});
  return {Op::euler, type, {angle}};
}

} // namespace vsip::impl
