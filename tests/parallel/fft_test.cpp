#include "parallel/maps.hpp"
#include "support/trace.hpp"

#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

TEST_CASE("transforms are right whichever way the views are divided")
{
  Chooser choose;
  Domain<2> const size(5, 12);
  Fftm<Cfloat, Cfloat, row, fft_fwd, by_reference> along_rows(size, 1);
  Fftm<Cfloat, Cfloat, col, fft_inv, by_value> along_columns(size, 1);
  Fftm<float, Cfloat, row, fft_fwd, by_value> of_real(size, 1);
  Fft<const_Matrix, Cfloat, Cfloat, fft_fwd, by_reference> along_both(size, 1);
  for (int trial = 0; trial != 40; ++trial)
  {
    CAPTURE(trial);
    Spread<2, Cfloat> x(5, 12, choose.map(2));
    Spread<2, Cfloat> y(5, 12, choose.map(2));
    Matrix<Cfloat> x_twin(5, 12);
    Matrix<Cfloat> y_twin(5, 12);
    randomise(x_twin);
    x = x_twin;
    auto const run = [&](auto& in, auto& out) {
      along_rows(in, out);
      in = along_columns(out);
      out(Domain<2>(5, 7)) = of_real(in.imag());
      along_rows(out);
      along_both(in);
    };
    run(x, y);
    run(x_twin, y_twin);
    check_own(x, x_twin, 1e-4);
    check_own(y, y_twin, 1e-4);
  }
}

TEST_CASE("pulse compression by rows sends nothing, and is one kernel on each device with rows")
{
  auto const backend = GENERATE(from_range(backends()));
  Domain<2> const size(5, 64);
  Matrix<Cfloat> twin(5, 64);
  Vector<Cfloat> filter_twin(64);
  randomise(twin);
  randomise(filter_twin);
  Spread<2, Cfloat> pulses(5, 64, by_rows());
  Spread<2, Cfloat> turned(5, 64, by_columns());
  Spread<1, Cfloat> filter(64, Replicated_map<1>());
  pulses = twin;
  filter = filter_twin;
  auto const compress = [&](auto& data, auto const& weights) {
    Fftm<Cfloat, Cfloat, row, fft_fwd> forward(size, 1);
    Fftm<Cfloat, Cfloat, row, fft_inv> inverse(size, 1.F / 64);
    data = inverse(vmmul<row>(weights, forward(data)));
  };
  compress(twin, filter_twin);
  {
    clvsip::Scoped_backend const scope(backend);
    std::uint64_t const sent = impl::counters.bytes_sent;
    Meter const meter;
    compress(pulses, filter);
    CHECK(meter.read().kernel_launches ==
          (backend == Backend::opencl && pulses.local().size() != 0));
    CHECK(meter.read().fallbacks == 0);
    CHECK(impl::counters.bytes_sent == sent);
    turned = pulses;
    CHECK(std::abs(sumval(turned) - Cfloat(dft(values_of(twin), {twin.size()}, 0, -1)[0])) < 1e-3);
  }
  check_own(turned, twin, 1e-5);
}
