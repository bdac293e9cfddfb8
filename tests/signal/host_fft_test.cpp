// The paths of the CPU backend's FFT. CTest also runs this file with other vector instructions and
// numbers of threads.

#include "cpu/fft/line_transform.hpp"
#include "signal/fft_checks.hpp"
#include "support/aligned_buffer.hpp"

#include <numbers>

using namespace vsip;
using namespace test;

namespace
{

using Fft_kind = impl::primitive::Fft::Kind;
using Plan = impl::cpu::Line_transform;
using Forward = Fft<const_Vector, Cfloat, Cfloat, fft_fwd, by_reference>;

template <typename R>
std::shared_ptr<Plan const> plan_of(Fft_kind kind, std::size_t length)
{
  return impl::cpu::line_transform(
      {kind, impl::type_of<complex<R>>, 0, static_cast<std::int64_t>(length)});
}

template <typename T>
T converted(Value value)
{
  if constexpr (impl::Complex<T>)
    return T(value);
  else
    return static_cast<T>(value.real());
}

/// Scaled by 2, between lines with no slack, of which the output lies off the vectors' alignment.
template <typename In, typename Out>
Values run(Plan const& plan, Values const& input, std::size_t outputs, int threads = 1)
{
  std::vector<In> from(input.size());
  std::ranges::transform(input, from.begin(), converted<In>);
  std::vector<Out> to(outputs + 2, Out(7));
  impl::Aligned_buffer const scratch(plan.scratch_bytes());
  std::fill_n(scratch.data(), plan.scratch_bytes(), std::byte{0xff});
  plan.run(from.data(), &to[1], 2, {scratch.data(), threads});
  CHECK((to.front() == Out(7) && to.back() == Out(7)));
  return tabulate(outputs, [&](std::size_t i) { return to_value(to[i + 1]); });
}

/// More lines than a batch of the shortest, and not a whole number of packs.
template <typename In, typename Out>
void check_same_bits_as_alone(Plan const& plan, std::size_t inputs, std::size_t outputs)
{
  constexpr std::size_t lines = 75;
  auto const values = random_values(lines * (inputs + 1), true);
  std::vector<In> from(values.size());
  std::ranges::transform(values, from.begin(), converted<In>);
  std::vector<Out> together(lines * (outputs + 1), Out(7));
  auto alone = together;
  impl::Aligned_buffer const scratch(plan.scratch_bytes());
  impl::cpu::Lines const input{from.data(), static_cast<std::int64_t>((inputs + 1) * sizeof(In))};
  plan.run(input, {together.data(), static_cast<std::int64_t>((outputs + 1) * sizeof(Out))}, lines,
           0.3, {scratch.data()});
  for (std::size_t line = 0; line != lines; ++line)
    plan.run(input.at(line), &alone[line * (outputs + 1)], 0.3, {scratch.data()});
  CHECK((together == alone));
}

template <typename R>
void check_each_kind(Values const& x, Values const& spectrum)
{
  using C = complex<R>;
  auto const n = x.size();
  CAPTURE(n, sizeof(R));
  auto const check = [](Values const& actual, Values const& expected) {
    CHECK(relative_error(actual, scaled(expected, 2)) < tolerance<R>(1e-6));
  };
  auto const bin = [&](std::size_t k) { return spectrum[(n - k) % n]; };
  check(run<C, C>(*plan_of<R>(Fft_kind::forward, n), x, n), spectrum);
  check(run<C, C>(*plan_of<R>(Fft_kind::inverse, n), x, n), tabulate(n, bin));

  auto const real = tabulate(n, [&](std::size_t i) { return x[i].real(); });
  auto half =
      tabulate(n / 2 + 1, [&](std::size_t k) { return (spectrum[k] + conj(bin(k))) / 2.0; });
  check(run<R, C>(*plan_of<R>(Fft_kind::real_forward, n), real, half.size()), half);
  // These imaginary parts must be zero, so they are ignored.
  half.front().imag(poison<double>());
  if (n % 2 == 0)
    half.back().imag(7);
  check(run<C, R>(*plan_of<R>(Fft_kind::real_inverse, n), half, n),
        scaled(real, static_cast<double>(n)));
}

/// The three statements of fast convolution, with `extra` added to the spectrum if it is not zero.
template <int Lines>
void check_fast_convolution(length_type lines, length_type n, float extra)
{
  CAPTURE(Lines, lines, n, extra);
  std::size_t const axis = Lines == row ? 1 : 0;
  auto const sizes = Lines == row ? Extents{lines, n} : Extents{n, lines};
  Domain<2> const domain(sizes[0], sizes[1]);
  Matrix<Cfloat> const x(sizes[0], sizes[1]);
  Matrix<Cfloat> y(sizes[0], sizes[1]);
  Vector<Cfloat> const h(n);
  auto const response = randomise(h);
  auto spectrum = dft(randomise(x), sizes, axis, -1);
  for (std::size_t i = 0; i != spectrum.size(); ++i)
    spectrum[i] = spectrum[i] * response[Lines == row ? i % n : i / lines] + double{extra};

  Fftm<Cfloat, Cfloat, Lines, fft_fwd, by_reference>(domain, 1)(x, y);
  y = vmmul<Lines>(h, y);
  if (extra != 0)
    y += extra;
  Fftm<Cfloat, Cfloat, Lines, fft_inv, by_reference>(domain, 0.5)(y);
  CHECK(relative_error(values_of(y), scaled(dft(spectrum, sizes, axis, +1), 0.5)) < 1e-6);
}

} // namespace

TEST_CASE(
    "the host's transform meets the contract at every short length, and at long ones of each sort")
{
  std::vector<std::size_t> lengths{343,  375,  384,  512,  625,  688, 1000,
                                   1001, 1024, 1155, 2187, 2310, 4096};
  for (std::size_t n = 1; n <= 300; ++n)
    lengths.push_back(n);
  for (auto const n : lengths)
  {
    auto const x = random_values(n, true);
    auto const spectrum = dft(x, {n}, 0, -1);
    check_each_kind<float>(x, spectrum);
    check_each_kind<double>(x, spectrum);
  }
}

TEMPLATE_TEST_CASE("a line has the same bits among others as alone", "", float, double)
{
  using R = TestType;
  using C = complex<R>;
  for (std::size_t n = 1; n <= 70; ++n)
  {
    CAPTURE(n);
    check_same_bits_as_alone<C, C>(*plan_of<R>(Fft_kind::forward, n), n, n);
    check_same_bits_as_alone<C, C>(*plan_of<R>(Fft_kind::inverse, n), n, n);
    check_same_bits_as_alone<R, C>(*plan_of<R>(Fft_kind::real_forward, n), n, n / 2 + 1);
    check_same_bits_as_alone<C, R>(*plan_of<R>(Fft_kind::real_inverse, n), n / 2 + 1, n);
  }
}

TEST_CASE("a long line has the same bits on any number of threads, at a prime length too")
{
  auto const n = GENERATE(as<std::size_t>(), 32'768, 26'244, 19'683, 20'011);
  auto const is_inverse = GENERATE(false, true);
  CAPTURE(n, is_inverse);
  std::size_t const delay = 7777;
  auto const held = plan_of<double>(is_inverse ? Fft_kind::inverse : Fft_kind::forward, n);
  auto const& plan = *held;
  auto const impulse = tabulate(n, [&](std::size_t i) { return i == delay ? 1 : 0; });
  auto const alone = run<Cdouble, Cdouble>(plan, impulse, n);
  CHECK(relative_error(alone, tabulate(n, [&](std::size_t k) {
                         auto const turns =
                             static_cast<double>(k * delay % n) / static_cast<double>(n);
                         return std::polar(2.0, (is_inverse ? 2 : -2) * std::numbers::pi * turns);
                       })) < 3e-14);
  check_each(run<Cdouble, Cdouble>(plan, impulse, n, 3), alone);
}

TEST_CASE("columns are transformed side by side, in whole bands and a ragged one")
{
  Forced_backend const forced(Backend::cpu);
  auto const layout = GENERATE(Striding::dense, Striding::strided);
  CAPTURE(layout);
  for (auto const& domain : {Domain<2>(1, 9), Domain<2>(13, 301), Domain<2>(128, 35)})
    check_fftm<Cfloat, col>(domain, layout);
  check_fftm<Cdouble, col>({120, 19}, layout);
}

TEST_CASE("fast convolution runs a band at a time")
{
  Forced_backend const forced(Backend::cpu);
  check_fast_convolution<row>(33, 512, 0);
  check_fast_convolution<row>(70, 243, 0);
  check_fast_convolution<row>(700, 12, 0);
  check_fast_convolution<row>(90, 100, 0);
  check_fast_convolution<row>(3, 256, 1);
  check_fast_convolution<col>(19, 128, 0);
}

TEST_CASE("a small transform that runs at once still follows the statements before it")
{
  Forced_backend const forced(Backend::cpu);
  auto const n = GENERATE(as<length_type>(), 32, 1024);
  Forward const forward(n, 0.3F);
  Vector<Cfloat> x(n);
  Vector<Cfloat> y(n);
  Vector<Cfloat> kept(n);
  auto const input = randomise(x);
  auto const spectrum = values_of(forward(x, y));
  CHECK(relative_error(spectrum, scaled(dft(input, {n}, 0, -1), 0.3F)) < 1e-6);

  SECTION("one that writes its input, and gives the same bits as a task")
  {
    x = 2.F * x;
    check_each(values_of(forward(x, y)), scaled(spectrum, 2));
  }
  SECTION("one that reads its output")
  {
    kept = y;
    forward(Vector<Cfloat>(n, Cfloat()), y);
    check_each(values_of(kept), spectrum);
  }
}

TEST_CASE("a small transform's output may overlap its input")
{
  Forced_backend const forced(Backend::cpu);
  auto const n = GENERATE(as<length_type>(), 12, 17, 32, 256);
  Vector<Cfloat> line(n + 3);
  auto const x = line(Domain<1>(n));
  auto const input = randomise(x);
  CHECK(relative_error(values_of(Forward(n, 1)(x, line(Domain<1>(3, 1, n)))),
                       dft(input, {n}, 0, -1)) < 1e-6);

  Matrix<Cfloat> matrix(4, n);
  Domain<2> const upper(3, n);
  auto const rows = randomise(matrix(upper));
  auto const lower = matrix(Domain<2>(Domain<1>(1, 1, 3), n));
  Fftm<Cfloat, Cfloat, row, fft_fwd, by_reference>(upper, 1)(matrix(upper), lower);
  CHECK(relative_error(values_of(lower), dft(rows, {3, n}, 1, -1)) < 1e-6);
}

TEST_CASE("a small transform goes to the device if the thread's backend says so")
{
  Forward const forward(64, 1);
  Vector<Cfloat> const x(64);
  Vector<Cfloat> const y(64);
  randomise(x);
  randomise(y);
  Forced_backend const forced(Backend::opencl);
  Meter const meter;
  forward(x, y);
  CHECK(meter.read().kernel_launches == 1);
}
