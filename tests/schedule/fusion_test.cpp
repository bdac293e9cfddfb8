#include "support/test.hpp"

#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

namespace
{

/// Rows of 1024 random samples, a filter, and the rows compressed in double precision.
struct Pulses
{
  static constexpr length_type rows = 11;
  static constexpr length_type n = 1024;

  Matrix<Cfloat> x{rows, n};
  Matrix<Cfloat> y{rows, n, poison<Cfloat>()};
  Vector<Cfloat> h{n};
  Values spectrum = dft(randomise(x), {rows, n}, 1, -1);
  Values filter = randomise(h);
  Values compressed = dft(
      tabulate(rows * n, [this](index_type i) { return spectrum[i] * filter[i % n] / double{n}; }),
      {rows, n}, 1, +1);

  template <int Direction, return_mechanism_type Mechanism>
  static auto fftm()
  {
    return Fftm<Cfloat, Cfloat, row, Direction, Mechanism>(Domain<2>(rows, n),
                                                           Direction == fft_inv ? 1.F / n : 1);
  }
};

void check_launches(Meter const& meter, Backend backend, std::uint64_t expected)
{
  CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? expected : 0));
}

} // namespace

TEST_CASE("pulse compression in three statements is one kernel")
{
  ON_EACH_BACKEND;
  Pulses p;
  auto const fwd = Pulses::fftm<fft_fwd, by_reference>();
  auto const inv = Pulses::fftm<fft_inv, by_reference>();
  Meter const meter;
  fwd(p.x, p.y);
  p.y = vmmul<row>(p.h, p.y);
  inv(p.y);
  check_launches(meter, backend, 1);
  CHECK(relative_error(values_of(p.y), p.compressed) < 1e-6);
}

TEST_CASE("nested pulse compression is one kernel, and its temporaries take no memory")
{
  ON_EACH_BACKEND;
  Pulses p;
  auto const fwd = Pulses::fftm<fft_fwd, by_value>();
  auto const inv = Pulses::fftm<fft_inv, by_value>();
  p.y = vmmul<row>(p.h, p.x);
  Meter const meter;
  for (int round = 0; round != 3; ++round)
    p.y = inv(vmmul<row>(p.h, fwd(p.x)));
  check_launches(meter, backend, 3);
  CHECK(meter.read().device_allocations == 0);
  CHECK(relative_error(values_of(p.y), p.compressed) < 1e-6);

  Meter const in_place;
  p.x = inv(vmmul<row>(p.h, fwd(p.x)));
  check_launches(in_place, backend, 1);
  CHECK(relative_error(values_of(p.x), p.compressed) < 1e-6);
}

TEST_CASE("a named intermediate is still written")
{
  ON_EACH_BACKEND;
  Pulses p;
  Matrix<float> power(p.rows, p.n, poison<float>());
  Meter const meter;
  auto const spectrum = Pulses::fftm<fft_fwd, by_value>()(p.x);
  p.y = Pulses::fftm<fft_inv, by_value>()(vmmul<row>(p.h, spectrum));
  power = magsq(p.y);
  check_launches(meter, backend, 1);
  CHECK(relative_error(values_of(spectrum), p.spectrum) < 1e-6);
  CHECK(relative_error(values_of(p.y), p.compressed) < 1e-6);
  CHECK(relative_error(values_of(power), tabulate(power.size(), [&](index_type i) {
                         return std::norm(p.compressed[i]);
                       })) < 1e-6);
}

TEST_CASE("maps fuse into the loads and stores of a filter and a reduction")
{
  ON_EACH_BACKEND;
  length_type const n = 5001;
  Vector<float> const x = ramp(0.F, 1.F, n);
  Vector<float> doubled(n);
  Vector<float> y((n + 1) / 2);
  Fir<float> fir(Vector<float>(2, 1.F), n, 2);

  Meter const filtering;
  doubled = 2.F * x;
  fir(doubled, y);
  y += 2.F;
  check_launches(filtering, backend, 1);
  check_each(values_of(doubled), tabulate(n, [](double i) { return 2 * i; }));
  check_each(values_of(y), tabulate(y.size(), [](double k) { return k == 0 ? 2 : 8 * k; }));

  Meter const summing;
  doubled = doubled - 2.F * x + 1.F;
  CHECK(sumval(doubled) == n);
  check_launches(summing, backend, 1);
  check_each(values_of(doubled), Values(n, 1));
}

TEST_CASE("a thousand rounds with a changing scalar build one program")
{
  Forced_backend const forced(Backend::opencl);
  Vector<float> const a(1000, 2.F);
  Vector<float> const b(1000, 1.F);
  Vector<float> y(1000);
  Meter const meter;
  for (int s = 0; s != 1000; ++s)
    y = a * static_cast<float>(s) + b;
  // None if the disk cache has it; process_test.cpp starts from a cold one.
  CHECK(meter.read().program_builds <= 1);
  // Nothing consumed the earlier rounds, but a timing loop must still run them.
  CHECK(meter.read().kernel_launches == 1000);
  check_each(values_of(y), Values(1000, 1999));
}

TEST_CASE("a long run of updates fuses in bounded pieces")
{
  ON_EACH_BACKEND;
  Vector<float> a(1000, 0.F);
  Vector<float> const b(1000, 1.F);
  Meter const meter;
  for (int round = 0; round != 1000; ++round)
    a += b;
  CHECK(meter.read().program_builds <= 2);
  CHECK(meter.read().kernel_launches < 100);
  check_each(values_of(a), Values(1000, 1000));
}

TEST_CASE("statements that would race in one kernel are kept apart")
{
  ON_EACH_BACKEND;
  length_type const n = 100'003;
  Vector<float> a = ramp(0.F, 1.F, n);
  Vector<float> t(n - 1);
  t = a(Domain<1>(0, 1, n - 1));
  a(Domain<1>(1, 1, n - 1)) = 2.F * t;
  check_each(values_of(a), tabulate(n, [](double i) { return i == 0 ? 0 : 2 * (i - 1); }));

  Matrix<float> m(301, 301);
  Matrix<float> other(301, 301);
  auto const values = randomise(m);
  other = m.transpose();
  m = other;
  check_each(values_of(m.transpose()), values);
}

TEST_CASE("a fused statement sees the value from before a later store")
{
  ON_EACH_BACKEND;
  Vector<float> a(5000, 3.F);
  Vector<float> t(5000);
  Vector<float> c(5000);
  Meter const meter;
  t = a;
  a = 2.F * t;
  c = t;
  check_launches(meter, backend, 1);
  check_each({t.get(7), a.get(7), c.get(7)}, {3, 6, 3});
}

TEST_CASE("Fft and Fir objects build their kernels when they are constructed")
{
  Forced_backend const forced(Backend::opencl);
  Matrix<Cdouble> const x(128, 3, 1.0);
  Matrix<Cdouble> y(128, 3);
  Vector<double> const samples(500, 1.0);
  Vector<double> const filtered(100);
  Fftm<Cdouble, Cdouble, col, fft_fwd, by_reference> const by_ref(Domain<2>(128, 3), 3);
  Fftm<Cdouble, Cdouble, col, fft_fwd, by_value> const by_val(Domain<2>(128, 3), 3);
  Fir<double> fir(Vector<double>(19, 1.0), 500, 5);

  Meter const meter;
  by_ref(x, y);
  clvsip::flush();
  by_ref(y);
  y = by_val(x);
  fir(samples, filtered);
  Fir<double>(Vector<double>(19, 2.0), 500, 5)(samples, filtered);
  CHECK(meter.read().program_builds == 0);
  CHECK(y.get(0, 0) == 384.0);
  CHECK(filtered.get(99) == 38);
}
