// The opcodes, and a function object for each row of functions.def.
#pragma once

#include <vsip/impl/ir/scalar_math.hpp>
#include <vsip/impl/ir/value_type.hpp>

namespace vsip::impl
{

enum class Op : std::uint16_t {
  // Leaves.
  load,
  /// See Wrap.
  wrapped_load,
  constant,
  primitive_output,
  /// For a primitive that picks among its inputs: where along their line it found its output.
  primitive_index,
  // Functions whose operands differ in type.
  cast,
  select,
  scale,
  unscale,
  wide_magsq,
#define UNARY(name, ...) name,
#define BINARY(name, ...) name,
#include <vsip/impl/ir/functions.def>
  // This and all later values are those of clvsip::Function objects.
  first_of_user
};

/// The most arguments of any function, which only a user's reaches.
inline constexpr int max_arity = 8;

constexpr bool is_users(Op op) { return op >= Op::first_of_user; }

// The "accepts" column: which promoted operand types a function takes, and what it computes in.
namespace accepts
{

struct Anything
{
  template <typename T>
  static constexpr bool takes = true;
  template <typename T>
  using Common = T;
};

struct Numbers
{
  template <typename T>
  static constexpr bool takes = Number<T>;
  template <typename T>
  using Common = std::conditional_t<std::is_same_v<T, bool>, int, T>;
};

/// Narrow integers become int, as in C++.
struct Promotes : Numbers
{
  template <typename T>
  using Common = std::conditional_t<Narrow<T>, Like<T, int>, Numbers::Common<T>>;
};

/// Likewise, but int cannot hold the product of two unsigned 16-bit values, conjugated or not.
struct Factors : Numbers
{
  template <typename T>
  using Common = std::conditional_t<std::is_same_v<Real_of<T>, std::uint16_t>, Wide_integer<T>,
                                    Promotes::Common<T>>;
};

struct Reals : Numbers
{
  template <typename T>
  static constexpr bool takes = std::is_arithmetic_v<T>;
};

struct Integers : Anything
{
  template <typename T>
  static constexpr bool takes = std::is_integral_v<T>;
};

struct Truths : Reals
{
  template <typename T>
  using Common = bool;
};

/// Real or complex floating point. Integers become double, as in <cmath>.
struct Fields : Numbers
{
  template <typename T>
  using Common = std::conditional_t<Inexact<T>, T, Like<T, double>>;
};

struct Floats : Fields
{
  template <typename T>
  static constexpr bool takes = std::is_arithmetic_v<T>;
};

/// Numbers with a magnitude and a quotient of their own kind, which complex integers lack.
struct Measures : Numbers
{
  template <typename T>
  using Common = std::conditional_t<Complex<T>, Fields::Common<T>, Promotes::Common<T>>;
};

} // namespace accepts

// The "result" column.
namespace yields
{

template <typename T>
using Same = T;
template <typename T>
using Real = Real_of<T>;
template <typename T>
using Cplx = complex<T>;
template <typename T>
using Bool = bool;

} // namespace yields

namespace fn
{

#define VSIP_IMPL_FUNCTION(function, operand_count, accepted, result, host_form, ...)              \
  struct function                                                                                  \
  {                                                                                                \
    static constexpr Op op = Op::function;                                                         \
    static constexpr char const* name = #function;                                                 \
    static constexpr int arity = operand_count;                                                    \
    using Accepts = accepts::accepted;                                                             \
    template <typename T, typename R = Real_of<T>>                                                 \
    yields::result<T> operator()(__VA_ARGS__) const                                                \
    {                                                                                              \
      return static_cast<yields::result<T>>(host_form);                                            \
    }                                                                                              \
  };
#define UNARY(name, scalars, accepted, result, host_form, ...)                                     \
  VSIP_IMPL_FUNCTION(name, 1, accepted, result, host_form, T a)
#define BINARY(name, scalars, accepted, result, host_form, ...)                                    \
  VSIP_IMPL_FUNCTION(name, 2, accepted, result, host_form, T a, T b)
#include <vsip/impl/ir/functions.def>
#undef VSIP_IMPL_FUNCTION

template <typename To>
struct cast
{
  static constexpr Op op = Op::cast;
  template <typename From>
  To operator()(From const& a) const
  {
    return convert<To>(a);
  }
};

struct select
{
  static constexpr Op op = Op::select;
  template <typename T>
  T operator()(bool condition, T a, T b) const
  {
    return condition ? a : b;
  }
};

/// Complex times real: half the work of `mul`, and an infinite part stays out of the other one.
struct scale
{
  static constexpr Op op = Op::scale;
  template <typename R>
  complex<R> operator()(complex<R> a, R b) const
  {
    return {multiply(a.real(), b), multiply(a.imag(), b)};
  }
};

/// Complex over real.
struct unscale
{
  static constexpr Op op = Op::unscale;
  template <typename R>
  complex<R> operator()(complex<R> a, R b) const
  {
    return {divide(a.real(), b), divide(a.imag(), b)};
  }
};

/// `magsq` in 64 bits, which unlike complex double every device has.
struct wide_magsq
{
  static constexpr Op op = Op::wide_magsq;
  std::int64_t operator()(complex<int> a) const
  {
    return std::int64_t{a.real()} * a.real() + std::int64_t{a.imag()} * a.imag();
  }
};

} // namespace fn
} // namespace vsip::impl
