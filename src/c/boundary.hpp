// No exception crosses into C.
#pragma once

#include <vsip.h>
#include <vsip/domain.hpp>

#include <string>

namespace vsip::impl::c
{

/// Throws std::invalid_argument. The boundary adds the function's name.
[[noreturn]] void misuse(std::string const& problem);

// For handlers.
[[noreturn]] void abort_with_exception(char const* function) noexcept;
void trace_exception(char const* function) noexcept;

auto or_abort(char const* function, auto const& body) noexcept
{
  try
  {
    return body();
  }
  catch (...)
  {
    abort_with_exception(function);
  }
}

auto or_null(char const* function, auto const& body) noexcept -> decltype(body())
{
  try
  {
    return body();
  }
  catch (...)
  {
    trace_exception(function);
    return nullptr;
  }
}

template <typename T>
T& given(T* pointer)
{
  if (!pointer)
    misuse("a pointer argument is NULL.");
  return *pointer;
}

template <typename Scalar>
auto from_c(Scalar value)
{
  if constexpr (std::is_same_v<Scalar, vsip_scalar_mi>)
    return Index<2>(value.r, value.c);
  else if constexpr (std::is_class_v<Scalar>)
    return std::complex(value.r, value.i);
  else
    return value;
}

template <typename Scalar>
using Value_of = decltype(from_c(Scalar()));

template <typename Scalar>
Scalar to_c(Value_of<Scalar> value)
{
  if constexpr (std::is_same_v<Scalar, vsip_scalar_mi>)
    return {value[0], value[1]};
  else if constexpr (std::is_class_v<Scalar>)
    return {value.real(), value.imag()};
  else
    return value;
}

/// Through a pointer of the program's.
template <typename T>
void give(T* place, std::type_identity_t<T> const& value)
{
  given(place) = value;
}

} // namespace vsip::impl::c

// For the files that each_type.h includes.
#define SCALAR VSIP_D(scalar)
#define VECTOR VSIP_D(vview) const*
#define MATRIX VSIP_D(mview) const*
#define REAL VSIP_R(scalar)
#define REAL_VECTOR VSIP_R(vview) const*
#define REAL_MATRIX VSIP_R(mview) const*

// The bodies of the C functions: each returns the value of an expression.
#define OR_ABORT(...) return or_abort(__func__, [&] { return __VA_ARGS__; })
#define OR_NULL(...) return or_null(__func__, [&] { return __VA_ARGS__; })
