#include "cpu/loops.hpp"

#include "cpu/exp.hpp"
#include "cpu/libmvec.hpp"
#include "cpu/simd.hpp"
#include "ir/types.hpp"
#include "ir/user_function.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// The compiler vectorises bytes, but not bool.
template <typename T>
using In_memory = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;

template <typename T>
T element(void const* values, std::int64_t i)
{
  return static_cast<T>(load_parts(static_cast<In_memory<T> const*>(values) + i));
}

template <typename T>
void set_element(void* values, std::int64_t i, T value)
{
  store_parts<In_memory<T>>(static_cast<In_memory<T>*>(values) + i, value);
}

template <typename Function, typename... Arguments>
void apply_to_each(void* result, void const* const* arguments, std::int64_t count)
{
  [=]<std::size_t... I>(std::index_sequence<I...>) {
    std::array<void const*, sizeof...(I)> const from{arguments[I]...};
#pragma omp simd
    for (std::int64_t i = 0; i < count; ++i)
      set_element(result, i, Function()(element<Arguments>(from[I], i)...));
  }(std::index_sequence_for<Arguments...>());
}

/// The types that are worth the time to compile a loop for each level.
template <typename T>
concept Common = Floating<T> || std::is_same_v<T, bool> || std::is_same_v<T, std::int32_t>;

template <bool Wide, Loop Body>
Loop compiled()
{
  if constexpr (Wide)
    return visit_simd([]<Simd Level>() -> Loop { return Compiled_for<Level>::template run<Body>; });
  else
    return Body;
}

template <typename Function, typename... Arguments>
Loop loop()
{
  return compiled<(Common<Arguments> && ...), apply_to_each<Function, Arguments...>>();
}

template <typename T>
void repeat(void* result, void const* const* arguments, std::int64_t count)
{
  auto const value = element<T>(arguments[0], 0);
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i)
    set_element(result, i, value);
}

struct Multiply_add
{
  template <typename T>
  T operator()(T a, T b, T c) const
  {
    return multiply(a, b) + c;
  }
};

/// In double, nothing overflows and one rounding matters.
struct Float_magnitude
{
  float operator()(complex<float> a) const
  {
    constexpr auto infinity = std::numeric_limits<float>::infinity();
    auto const root = static_cast<float>(std::sqrt(magnitude_squared(convert<complex<double>>(a))));
    int const is_infinite =
        int{std::abs(a.real()) == infinity} | int{std::abs(a.imag()) == infinity};
    return is_infinite ? infinity : root;
  }
};

/// `Function` is fn::mul, fn::jmul or Multiply_add. The compiler's own loop would take the values
/// apart and interleave them again, and GCC contracts its scalar one whatever the flags say.
template <Simd Level, typename Function, typename T>
void complex_products(void* result, void const* const* arguments, std::int64_t count)
{
  using R = Real_of<T>;
  constexpr bool adds = std::is_same_v<Function, Multiply_add>;
  auto* const out = static_cast<T*>(result);
  auto const* const a = static_cast<T const*>(arguments[0]);
  auto const* const b = static_cast<T const*>(arguments[1]);
  auto const* const c = adds ? static_cast<T const*>(arguments[2]) : nullptr;

  std::int64_t i = 0;
  auto const in_vectors = [&]<int... K>(std::integer_sequence<int, K...>) {
    using Vector = Vector_of<R, sizeof...(K) * sizeof(R)>;
    constexpr std::int64_t width = sizeof(Vector) / sizeof(T);
    Vector const signs{R(K % 2 ? 1 : -1)...};
#pragma GCC unroll 2
    for (; i + width <= count; i += width)
    {
      Vector x, y;
      std::memcpy(&x, a + i, sizeof x);
      std::memcpy(&y, b + i, sizeof y);
      Vector const straight = x * __builtin_shufflevector(y, y, (K & ~1)...);
      Vector const crossed = __builtin_shufflevector(x, x, (K ^ 1)...) *
                             __builtin_shufflevector(y, y, (K | 1)...) * signs;
      Vector z = std::is_same_v<Function, fn::jmul> ? straight - crossed : straight + crossed;
      if constexpr (adds)
      {
        std::memcpy(&x, c + i, sizeof x);
        z += x;
      }
      std::memcpy(static_cast<void*>(out + i), &z, sizeof z);
    }
  };
  in_vectors(std::make_integer_sequence<int, vector_bytes(Level) / sizeof(R)>());
  in_vectors(std::make_integer_sequence<int, 2>());
}

template <typename Function, typename T>
Loop complex_product_loop()
{
  return visit_simd([]<Simd Level>() -> Loop {
    return Compiled_for<Level>::template run<complex_products<Level, Function, T>>;
  });
}

template <typename Function>
Loop table_loop(Type type)
{
  return visit_type(type, []<typename T>() -> Loop {
    using Accepts = typename Function::Accepts;
    [[maybe_unused]] constexpr bool wide = Common<T> && !is_costly(Function::op);
    if constexpr (!Accepts::template takes<T> ||
                  !std::is_same_v<T, typename Accepts::template Common<T>>)
      return nullptr;
    else if constexpr (Function::op == Op::mag && std::is_same_v<T, complex<float>>)
      return loop<Float_magnitude, T>();
    else if constexpr ((Function::op == Op::mul || Function::op == Op::jmul) && Complex<T> &&
                       Floating<T>)
      return complex_product_loop<Function, T>();
    else if constexpr (Function::arity == 1)
      return compiled<wide, apply_to_each<Function, T>>();
    else
      return compiled<wide, apply_to_each<Function, T, T>>();
  });
}

template <typename Function>
Loop complex_by_real_loop(Type type)
{
  return visit_type(type, []<typename T>() -> Loop {
    if constexpr (Complex<T>)
      return loop<Function, T, Real_of<T>>();
    else
      return nullptr;
  });
}

template <typename From>
Loop cast_loop(Type to)
{
  return visit_type(to, []<typename To>() -> Loop {
    // Samples arrive as small integers, and are wanted as floats or widened.
    [[maybe_unused]] constexpr bool wide =
        std::is_same_v<From, float> || std::is_same_v<To, float> ||
        (Narrow<From> && (std::is_same_v<To, int> || std::is_same_v<To, std::int64_t>)) ||
        (Narrow<To> && std::is_same_v<From, int>);
    if constexpr (Complex<From> && Complex<To>)
      return [](void* result, void const* const* arguments, std::int64_t count) {
        loop_for(Op::cast, type_of<Real_of<From>>, type_of<Real_of<To>>)(result, arguments,
                                                                         2 * count);
      };
    else if constexpr (Assignable_to<From, To>)
      return compiled<wide, apply_to_each<fn::cast<To>, From>>();
    else
      return nullptr;
  });
}

Loop find_loop(Op op, Type type, Type result)
{
  if (auto const found = op == Op::exp && type == Type::f32 ? float_exp_loop() : nullptr)
    return found;
  if (auto const found = libmvec_loop(op, type))
    return found;
  switch (op)
  {
  case Op::constant:
    return visit_type(type, []<typename T>() { return compiled<Common<T>, repeat<T>>(); });
  case Op::cast: return visit_type(type, [&]<typename From>() { return cast_loop<From>(result); });
  case Op::select:
    return visit_type(type, []<typename T>() -> Loop { return loop<fn::select, bool, T, T>(); });
  case Op::scale: return complex_by_real_loop<fn::scale>(result);
  case Op::unscale: return complex_by_real_loop<fn::unscale>(result);
  case Op::wide_magsq: return compiled<true, apply_to_each<fn::wide_magsq, complex<int>>>();
#define UNARY(name, ...)                                                                           \
  case Op::name: return table_loop<fn::name>(type);
#define BINARY UNARY
#include <vsip/impl/ir/functions.def>
  default: return nullptr;
  }
}

Loop required_loop(Op op, Type type, Type result)
{
  if (auto const found = find_loop(op, type, result))
    return found;
  throw std::logic_error("clVSIP: the CPU backend has no loop for this function and type");
}

} // namespace

Loop loop_for(Op op, Type type, Type result)
{
  if (is_users(op)) [[unlikely]]
    return definition_of(op).loop;
  constexpr auto types = static_cast<std::size_t>(Type::opaque) + 1;
  // Only a cast's result is not settled by its argument.
  static constinit std::atomic<Loop> casts[types][types];
  static constinit std::atomic<Loop> others[static_cast<int>(Op::first_of_user)][types];
  auto& known = (op == Op::cast ? casts[static_cast<int>(result)]
                                : others[static_cast<int>(op)])[static_cast<int>(type)];
  auto found = known.load(std::memory_order_acquire);
  if (!found) [[unlikely]]
    known.store(found = required_loop(op, type, result), std::memory_order_release);
  return found;
}

Loop multiply_add_loop(Type type)
{
  return visit_type(type, []<typename T>() -> Loop {
    if constexpr (!Floating<T>)
      return nullptr;
    else if constexpr (Complex<T>)
      return complex_product_loop<Multiply_add, T>();
    else
      return loop<Multiply_add, T, T, T>();
  });
}

} // namespace vsip::impl::cpu
