#include "cpu/libmvec.hpp"

#ifdef __x86_64__

#include "cpu/simd.hpp"
#include "support/fork_guard.hpp"

#include <fmt/format.h>

#include <dlfcn.h>

namespace vsip::impl::cpu
{
namespace
{

/// By the naming rule of the x86-64 vector function ABI.
void* find_entry(std::string_view name, int arity, int element_size)
{
  static void* const library = dlopen("libmvec.so.1", RTLD_NOW);
  auto const symbol = fmt::format("_ZGV{}N{}{}_{}{}", simd() == Simd::avx512 ? 'e' : 'd',
                                  vector_bytes(simd()) / element_size, std::string(arity, 'v'),
                                  name, element_size == sizeof(float) ? "f" : "");
  return library ? dlsym(library, symbol.c_str()) : nullptr;
}

// Not through Compiled_for: these pass vectors by value, so they need their level even unoptimised.
#define CALL_ON_VECTORS(function, level, instructions)                                             \
  template <typename T, typename... Inputs>                                                        \
  [[gnu::target(instructions)]] void function(void* entry, std::int64_t count, T* out,             \
                                              Inputs const*... inputs)                             \
  {                                                                                                \
    using Vector = Vector_of<T, vector_bytes(level)>;                                              \
    auto* const call =                                                                             \
        reinterpret_cast<Vector (*)(Vector_of<Inputs, vector_bytes(level)>...)>(entry);            \
    for (std::int64_t i = 0; i != count; i += sizeof(Vector) / sizeof(T))                          \
    {                                                                                              \
      Vector first, last;                                                                          \
      std::memcpy(&first, std::array{inputs...}.front() + i, sizeof first);                        \
      std::memcpy(&last, std::array{inputs...}.back() + i, sizeof last);                           \
      if constexpr (sizeof...(Inputs) == 1)                                                        \
        first = call(first);                                                                       \
      else                                                                                         \
        first = call(first, last);                                                                 \
      std::memcpy(out + i, &first, sizeof first);                                                  \
    }                                                                                              \
  }
CALL_ON_VECTORS(call_avx2, Simd::avx2, "avx2")
CALL_ON_VECTORS(call_avx512, Simd::avx512, "avx512f")
#undef CALL_ON_VECTORS

/// The last few values go through the same function, so a result does not depend on its place.
template <typename T, typename... Inputs>
void call_on_each(void* entry, std::int64_t count, T* out, Inputs const*... inputs)
{
  constexpr std::int64_t width = vector_bytes(Simd::avx512) / sizeof(T);
  auto* const call = simd() == Simd::avx512 ? call_avx512<T, Inputs...> : call_avx2<T, Inputs...>;
  auto const whole = count / width * width;
  call(entry, whole, out, inputs...);
  if (whole == count)
    return;
  auto const padded_rest = [&](T const* values) {
    std::array<T, width> rest;
    for (std::int64_t i = 0; i != width; ++i)
      rest[i] = values[std::min(whole + i, count - 1)];
    return rest;
  };
  std::array<T, width> results;
  call(entry, width, results.data(), padded_rest(inputs).data()...);
  std::copy_n(results.begin(), count - whole, out + whole);
}

template <typename Function, typename T>
void* entry_of()
{
  return once([] { return find_entry(Function::name, Function::arity, sizeof(T)); });
}

template <typename Function, typename T>
void apply(void* result, void const* const* arguments, std::int64_t count)
{
  auto const input = [&](int i) { return static_cast<T const*>(arguments[i]); };
  if constexpr (Function::arity == 1)
    call_on_each(entry_of<Function, T>(), count, static_cast<T*>(result), input(0));
  else
    call_on_each(entry_of<Function, T>(), count, static_cast<T*>(result), input(0), input(1));
}

/// How many complex values are held apart, as real and imaginary parts, at a time.
constexpr std::int64_t batch = 256;

/// `Function` of each value's imaginary and real part.
template <typename Function, typename R>
void apply_to_parts(void* result, void const* const* arguments, std::int64_t count)
{
  std::array<R, batch> real, imag;
  for (std::int64_t first = 0; first < count; first += batch)
  {
    auto const size = std::min(batch, count - first);
    void const* const values = static_cast<complex<R> const*>(arguments[0]) + first;
    loop_for(Op::real, type_of<complex<R>>, type_of<R>)(real.data(), &values, size);
    loop_for(Op::imag, type_of<complex<R>>, type_of<R>)(imag.data(), &values, size);
    call_on_each(entry_of<Function, R>(), size, static_cast<R*>(result) + first, imag.data(),
                 real.data());
  }
}

template <typename R>
void euler(void* result, void const* const* arguments, std::int64_t count)
{
  std::array<R, batch> real, imag;
  std::array<void const*, 2> const parts{real.data(), imag.data()};
  for (std::int64_t first = 0; first < count; first += batch)
  {
    auto const size = std::min(batch, count - first);
    auto const* const angles = static_cast<R const*>(arguments[0]) + first;
    call_on_each(entry_of<fn::cos, R>(), size, real.data(), angles);
    call_on_each(entry_of<fn::sin, R>(), size, imag.data(), angles);
    loop_for(Op::cmplx, type_of<R>, type_of<complex<R>>)(static_cast<complex<R>*>(result) + first,
                                                         parts.data(), size);
  }
}

template <typename R, typename... Functions>
Loop real_loop(Op op)
{
  if (op == Op::euler)
    return entry_of<fn::cos, R>() && entry_of<fn::sin, R>() ? euler<R> : nullptr;
  Loop found = nullptr;
  ((found = op == Functions::op && entry_of<Functions, R>() ? apply<Functions, R> : found), ...);
  return found;
}

template <typename R>
Loop loop_of_precision(Op op, Type type)
{
  if (type == type_of<R>)
    return real_loop<R, fn::exp, fn::exp10, fn::log, fn::log2, fn::log10, fn::sin, fn::cos, fn::tan,
                     fn::sinh, fn::cosh, fn::tanh, fn::asin, fn::acos, fn::atan, fn::pow, fn::hypot,
                     fn::atan2>(op);
  if (op == Op::arg && entry_of<fn::atan2, R>())
    return apply_to_parts<fn::atan2, R>;
  if (op == Op::mag && type == Type::cf64 && entry_of<fn::hypot, R>())
    return apply_to_parts<fn::hypot, R>;
  return nullptr;
}

} // namespace

Loop libmvec_loop(Op op, Type type)
{
  if (simd() == Simd::portable || !is_inexact(type))
    return nullptr;
  return is_double(type) ? loop_of_precision<double>(op, type) : loop_of_precision<float>(op, type);
}

} // namespace vsip::impl::cpu

#else

vsip::impl::cpu::Loop vsip::impl::cpu::libmvec_loop(Op, Type) { return nullptr; }

#endif
