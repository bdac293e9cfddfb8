// The host transform of a build without FFTW. Every build has it, so every build tests it.

#include "cpu/line_transform.hpp"
#include "support/test.hpp"

#include <future>
#include <numbers>

using namespace vsip::impl;
using namespace test;

namespace
{

using Kind = Fft_core::Kind;

template <typename In, typename Out>
Values run(cpu::Line_transform const& transform, Values const& input, std::size_t outputs)
{
  Aligned_buffer const from(std::ssize(input) * std::int64_t{sizeof(In)});
  Aligned_buffer const to(static_cast<std::int64_t>(outputs * sizeof(Out)));
  for (auto* next = from.as<In>(); auto const value : input)
    if constexpr (Complex<In>)
      *next++ = In(value);
    else
      *next++ = static_cast<In>(value.real());
  transform.run(from.data(), to.data());
  return tabulate(outputs, [&](std::size_t i) { return to_value(to.as<Out>()[i]); });
}

template <typename R>
auto planned(Kind kind, std::size_t length)
{
  return cpu::eigen_transform(
      {kind, type_of<std::complex<R>>, 0, static_cast<std::int64_t>(length)});
}

} // namespace

TEMPLATE_TEST_CASE("Eigen's transform meets the contract, of each kind", "", float, double)
{
  using R = TestType;
  using C = std::complex<R>;
  auto const n = GENERATE(as<std::size_t>(), 1, 2, 3, 31, 37, 74, 1000, 1009, 4096);
  CAPTURE(n);
  auto const check = [](Values const& actual, Values const& expected) {
    CHECK(relative_error(actual, expected) < tolerance<R>(1e-6));
  };

  auto const x = random_values(n, true);
  check(run<C, C>(*planned<R>(Kind::forward, n), x, n), dft(x, {n}, 0, -1));
  check(run<C, C>(*planned<R>(Kind::inverse, n), x, n), dft(x, {n}, 0, +1));

  auto const real = random_values(n, false);
  auto half = dft(real, {n}, 0, -1);
  half.resize(n / 2 + 1);
  check(run<R, C>(*planned<R>(Kind::real_forward, n), real, half.size()), half);
  // These imaginary parts must be zero, so they are ignored.
  half.front().imag(poison<double>());
  if (n % 2 == 0)
    half.back().imag(7);
  check(run<C, R>(*planned<R>(Kind::real_inverse, n), half, n),
        scaled(real, static_cast<double>(n)));
}

TEST_CASE("threads share one of Eigen's transforms, at a prime that the definition is too slow for")
{
  std::size_t const n = 100'003;
  auto const forward = planned<double>(Kind::forward, n);
  auto const error_for_delay = [&](std::size_t delay) {
    auto const impulse = tabulate(n, [&](std::size_t i) { return i == delay ? 1 : 0; });
    return relative_error(
        run<Cdouble, Cdouble>(*forward, impulse, n), tabulate(n, [&](std::size_t k) {
          return std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k * delay % n) / n);
        }));
  };
  auto other = std::async(std::launch::async, error_for_delay, 77'777);
  CHECK(error_for_delay(5) < 3e-14);
  CHECK(other.get() < 3e-14);
}
