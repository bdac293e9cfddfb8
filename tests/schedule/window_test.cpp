// What the window makes of whole programs.

#include "support/test.hpp"

#include "runtime/memory/tracked_storage.hpp"

#include <clvsip/arrays.hpp>
#include <clvsip/image.hpp>
#include <clvsip/linalg.hpp>
#include <vsip/random.hpp>
#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

namespace
{

using Samples = Matrix<Cfloat>;

template <int Direction, return_mechanism_type Mechanism = by_reference>
auto along_rows(length_type rows, length_type columns)
{
  return Fftm<Cfloat, Cfloat, row, Direction, Mechanism>(Domain<2>(rows, columns), 1);
}

/// `program` must take so many kernels, and leave in `result` what it does one statement at a time.
/// It is given a function to call after each.
void check_kernels(std::uint64_t kernels, auto const& result, auto const& program)
{
  program([] { clvsip::flush(); });
  auto const expected = values_of(result);
  set_values(result, Values(result.size(), 7));
  Meter const meter;
  program([] {});
  CHECK(meter.read().kernel_launches == (is_on_device() ? kernels : 0));
  CHECK(relative_error(values_of(result), expected) < 1e-6);
}

Samples noise_of(length_type rows, length_type columns)
{
  Samples m(rows, columns);
  randomise(m);
  return m;
}

} // namespace

TEST_CASE("two channels in step are two kernels")
{
  ON_EACH_BACKEND;
  auto const x = noise_of(11, 1024);
  Samples both(22, 1024);
  auto a = both(Domain<1>(11), whole_domain);
  auto b = both(Domain<1>(11, 1, 11), whole_domain);
  auto const fwd = along_rows<fft_fwd>(11, 1024);
  auto const inv = along_rows<fft_inv>(11, 1024);
  check_kernels(2, both, [&](auto const& next) {
    fwd(x, a), next();
    fwd(x, b), next();
    a = vmmul<row>(x.row(0), a), next();
    b = vmmul<row>(x.row(1), b), next();
    inv(a), next();
    inv(b);
  });
}

TEST_CASE("named steps are one kernel, and get no memory if they die unread")
{
  ON_EACH_BACKEND;
  auto const a = noise_of(37, 101);
  auto const b = Samples(a.transpose().transpose() * a);
  Matrix<float> out(37, 101);
  auto const ratio = [&](auto const& next) {
    Samples s(37, 101), d(37, 101);
    Matrix<float> top(37, 101), bottom(37, 101);
    s = a + b, next();
    d = a - b, next();
    top = real(d * conj(s)), next();
    bottom = magsq(s), next();
    out = top / bottom;
  };
  out = real(a * b);
  Meter const meter;
  ratio([] {});
  CHECK(meter.read().device_allocations == 0);
  check_kernels(1, out, ratio);
}

TEST_CASE("a corner turn is one kernel")
{
  ON_EACH_BACKEND;
  auto const x = noise_of(64, 40);
  Samples t(40, 64);
  Matrix<float> power(64, 40);
  auto const fftm = along_rows<fft_fwd>(40, 64);
  check_kernels(1, power, [&](auto const& next) {
    t = x.transpose(), next();
    t = vmmul<row>(x.col(0), t), next();
    fftm(t), next();
    power = magsq(t.transpose());
  });
}

TEST_CASE("freqswap folds into its neighbours")
{
  ON_EACH_BACKEND;
  auto const rows = GENERATE(as<length_type>(), 40, 37);
  auto const x = noise_of(rows, 64);
  Samples y(rows, 64);
  Matrix<float> power(rows, 64);
  auto const fftm = along_rows<fft_fwd, by_value>(rows, 64);
  check_kernels(2, power, [&](auto const& next) {
    y = fftm(x), next();
    power = magsq(freqswap(y));
  });
  check_kernels(1, y, [&](auto const& next) {
    Samples const doubled = x + x;
    next();
    y = fftm(freqswap(doubled));
  });
}

TEST_CASE("a crop folds into the transform before it")
{
  ON_EACH_BACKEND;
  auto const first = GENERATE(as<index_type>(), 0, 17);
  auto const length = GENERATE(as<length_type>(), 64, 37);
  auto const x = noise_of(40, length);
  Samples part(40, 15);
  check_kernels(1, part, [&](auto const& next) {
    auto const spectra = along_rows<fft_fwd, by_value>(40, length)(x);
    next();
    part = spectra(whole_domain, Domain<1>(first, 1, 15));
  });
  check_kernels(1, part, [&](auto const& next) {
    auto const spectra =
        Fftm<float, Cfloat, col, fft_fwd>(Domain<2>(length, 40), 1)(x.real().transpose());
    next();
    part.transpose() = spectra(Domain<1>(first / 5, 1, 15), whole_domain);
  });
}

TEST_CASE("siblings are one kernel with two outputs")
{
  ON_EACH_BACKEND;
  auto const x = noise_of(30, 30);
  Matrix<float> level(30, 30), phase(30, 30);
  for (auto const& result : {level, phase})
    check_kernels(1, result, [&](auto const& next) {
      level = magsq(x), next();
      phase = real(x) * imag(x);
    });
}

TEST_CASE("reading one result launches only what it depends on")
{
  Forced_backend const forced(Backend::opencl);
  Vector<float> const x(1000, 1.F);
  Vector<float> a(1000, 1.F), b(1000, 5.F);
  auto const before = clvsip::stats().kernel_launches;
  a += x;
  b += b;
  CHECK(a.get(0) == 2);
  b += b;
  CHECK(clvsip::stats().kernel_launches == before + 1);
  CHECK(b.get(0) == 20);
  CHECK(clvsip::stats().kernel_launches == before + 2);
}

TEST_CASE("the window holds few statements, and little memory that the program has let go")
{
  Forced_backend const forced(Backend::opencl);
  length_type const n = GENERATE(1000, 1 << 20);
  Vector<float> y(n);
  std::uint64_t most_waiting = 0;
  auto const before = clvsip::stats().kernel_launches;
  for (std::uint64_t statements = 1; statements != 100; ++statements)
  {
    Vector<float> x(n);
    x.put(0, 1);
    y = x + x;
    most_waiting = std::max(most_waiting, statements - (clvsip::stats().kernel_launches - before));
  }
  CHECK(most_waiting == (n == 1000 ? 64 : 5));
  CHECK(y.get(0) == 2);
}

TEST_CASE("a repeated frame plans nothing, though its blocks, offsets and scalars change")
{
  ON_EACH_BACKEND;
  length_type const n = 1024;
  Vector<float> const taps(9, 0.125F);
  Fir<float> fir(taps, n);
  Iir<float> iir(Matrix<float>(1, 3, 0.25F), Matrix<float>(1, 2, 0.F), n);
  Fft<const_Vector, float, Cfloat, 0> const fft(n, 1);
  Rand<float> random(1);
  auto const blur = clvsip::gaussian_filter(1);

  auto const frame = [&](index_type number) {
    auto const level = static_cast<float>(number);
    Matrix<float> in(8, n, level), out(8, n, 0.F);
    Vector<float> t(n);
    fir(in.row(number), t);
    iir(t + level, t);
    cumsum(0.F * random.randu(n) + t, t);
    clvsip::sort(t, out.row(number));
    out = blur(out) + clvsip::broadcast<1>(clvsip::sum_along<0>(in), out);
    return std::pair(sumval(out) + sumval(magsq(fft(t))),
                     clvsip::max_all(in.row(number) + level).get(0));
  };
  for (index_type const number : {0, 1})
    frame(number);
  Meter const meter;
  for (index_type number = 2; number != 8; ++number)
    CHECK(frame(number).second == 2 * static_cast<float>(number));
  CHECK(meter.read().plans == 0);
}

TEST_CASE("a frame that is longer than the window plans nothing, though it never waits")
{
  ON_EACH_BACKEND;
  // With many rows, the window launches for their time before it is full.
  length_type const rows = GENERATE(64, 4000);
  length_type const steps = 101;
  Matrix<float> a(rows, 1200, 1.F), b(rows, 1200, 0.F);
  auto const frames = [&](int count) {
    for (int frame = 0; frame != count; ++frame)
      for (length_type step = 0; step != steps; ++step)
      {
        Domain<2> const part(rows, Domain<1>(0, 2, 400 + step));
        b(part) += a(part);
      }
  };
  frames(3);
  Meter const meter;
  frames(3);
  CHECK(meter.read().plans == 0);
  CHECK(b.get(63, 0) == 6 * steps);
}

TEST_CASE("a product of matrices sees a freqswap that has folded into a factor")
{
  ON_EACH_BACKEND;
  length_type const n = 256;
  Matrix<float> a(n, n), b(n, n), sums(n, n);
  randomise(a);
  randomise(b);
  {
    Domain<3> const terms(n, n, n);
    Tensor<float> const products =
        freqswap(clvsip::broadcast<0, 2>(a, terms)) * clvsip::broadcast<1, 2>(b, terms);
    sums = clvsip::sum_along<2>(products);
  }
  for (index_type const i : {0, 77, 200})
  {
    double expected = 0;
    for (index_type k = 0; k != n; ++k)
      expected += a.get((i + n / 2) % n, (k + n / 2) % n) * b.get(5, k);
    CHECK(sums.get(i, 5) == Approx(expected).margin(1e-4));
  }
}

TEST_CASE("a conjugate-gradient solver waits for the device only at its end")
{
  ON_EACH_BACKEND;
  using clvsip::broadcast, clvsip::sum_all;
  length_type const n = 3001;
  Vector<float> diagonal(n), x(n, 0.F), r(n, 1.F), p(n, 1.F), squared(1, float{n});
  set_values(diagonal, tabulate(n, [](index_type i) { return 1 + i % 3; }));

  Meter const meter;
  for (int step = 0; step != 3; ++step)
  {
    auto const alpha = broadcast(squared / sum_all(p * diagonal * p), x);
    x += alpha * p;
    r -= alpha * diagonal * p;
    auto const next = sum_all(r * r);
    p = r + broadcast(next / squared, p) * p;
    squared = next;
  }
  CHECK(meter.read().bytes_to_host == 0);
  check_each(values_of(x), tabulate(n, [](index_type i) { return 1. / (1 + i % 3); }), 1e-5);
}

TEST_CASE("one-element results agree with the standard's reductions")
{
  ON_EACH_BACKEND;
  length_type const rows = GENERATE(1, 3000);
  Matrix<float> m(rows, 101);
  randomise(m);
  m.put(0, 7, std::numeric_limits<float>::quiet_NaN());
  Index<2> at;
  CHECK(clvsip::max_all(m).get(0) == maxval(m, at));
  CHECK(clvsip::min_all(m).get(0) == minval(m, at));
  m.put(0, 7, 0);
  CHECK(clvsip::sum_all(m > 0.F).get(0) == sumval(m > 0.F));
  CHECK(clvsip::mean_all(m + 2.F).get(0) == Approx(meanval(m + 2.F)).epsilon(1e-6));

  Vector<float> const none(0);
  CHECK(clvsip::sum_all(none).get(0) == 0);
  CHECK_THROWS_WITH(clvsip::max_all(none), has_text("clvsip::max_all: the view is empty"));
  CHECK_THROWS_AS(clvsip::broadcast(m.row(0), m), std::invalid_argument);
}

TEST_CASE("a failed statement is named, and takes with it only those that must follow it")
{
  ON_EACH_BACKEND;
  length_type const n = 1 << 21;
  Vector<float> lost(n, 1.F), sums(n), turned(n), x(n, 3.F), y(n);
  impl::Tracked_storage::of(*lost.impl_term().impl_operand().storage).mark_lost();

  cumsum(lost, sums);
  y = sin(x);
  cumsum(sums, turned);
  CHECK_THROWS_WITH(turned.get(0), has_text("when vsip::cumsum ran"));
  CHECK_THROWS_AS(sums.get(0), computation_error);
  CHECK_THROWS_AS(turned.get(0), computation_error);
  CHECK(y.get(n - 1) == Approx(std::sin(3.)));

  turned = 2.F * x;
  CHECK(turned.get(0) == 6);
}
