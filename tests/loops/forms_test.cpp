// The loops that existing programs are made of take a few kernels, however many lines they have.

#include "loops/rig.hpp"

using namespace vsip;
using namespace test;

TEST_CASE("rows through a scratch line are batched")
{
  check_loop({}, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    Line_compressor compress(rig);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
        compress(x.row(r), y.row(r), next);
    });
  });
}

TEST_CASE("a loop for each step is batched")
{
  check_loop({}, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    auto const h = rig.vector();
    Line_fft const fft(line_size, 1);
    Line_ifft const ifft(line_size, 1.F / line_size);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
        fft(x.row(r), y.row(r)), next();
      for (index_type r = 0; r != rig.lines; ++r)
        y.row(r) *= h, next();
      for (index_type r = 0; r != rig.lines; ++r)
        ifft(y.row(r)), next();
    });
  });
}

TEST_CASE("columns through a scratch line are batched")
{
  check_loop({}, [](Rig& rig) {
    auto x = rig.columns();
    auto power = rig.columns<float>();
    auto const window = rig.vector<float>();
    auto column = rig.vector();
    Line_fft const fft(line_size, 1);
    rig.run([&](Next next) {
      for (index_type c = 0; c != rig.lines; ++c)
      {
        column = window * x.col(c), next();
        fft(column), next();
        power.col(c) = magsq(column), next();
      }
    });
  });
}

namespace
{

constexpr length_type fir_taps = 9;

template <obj_state Continuity>
void filter_each_row(Rig& rig)
{
  auto x = rig.rows(), y = rig.rows();
  Fir<Cfloat, nonsym, Continuity> fir(rig.vector(fir_taps), line_size);
  rig.run([&](Next next) {
    for (index_type r = 0; r != rig.lines; ++r)
      fir(x.row(r), y.row(r)), next();
  });
  fir(x.row(0), rig.vector());
}

} // namespace

TEST_CASE("one filter without state on each row is batched")
{
  check_loop({}, filter_each_row<state_no_save>);
}

TEST_CASE("one filter whose state runs from row to row is batched, and keeps its state")
{
  check_loop({}, filter_each_row<state_save>);
}

TEST_CASE("a filter for each row is batched, and each keeps its own taps and state")
{
  auto const decimation = GENERATE(as<length_type>{}, 1, 4);
  CAPTURE(decimation);
  check_loop({}, [&](Rig& rig) {
    auto x = rig.rows(), y = rig.matrix(rig.lines, line_size / decimation);
    auto const taps = rig.vector(rig.lines * fir_taps);
    std::vector<Fir<Cfloat>> firs;
    firs.reserve(rig.lines);
    for (index_type r = 0; r != rig.lines; ++r)
      firs.emplace_back(taps(Domain<1>(r * fir_taps, 1, fir_taps)), line_size, decimation);
    rig.run([&](Next next) {
      if (rig.frame == 2)
        firs[5].reset();
      length_type outputs = 0;
      for (index_type r = 0; r != rig.lines; ++r)
        outputs += firs[r](x.row(r), y.row(r)), next();
      CHECK(outputs == y.size());
    });
    auto copy = firs[7];
    copy(x.row(0), rig.vector(y.size(1)));
    firs[7](x.row(1), rig.vector(y.size(1)));
    firs.back()(x.row(2), rig.vector(y.size(1)));
  });
}

TEST_CASE("range lines are batched")
{
  check_loop({.launches = 16}, [](Rig& rig) {
    Domain<1> const head(185), tail(185, 1, line_size - 185), gate(21, 1, 185 + 7);
    auto x = rig.rows(), y = rig.rows();
    auto part = rig.vector(gate.size()), line = rig.vector();
    auto const taper = rig.vector<float>(head.size()), gain = rig.vector<float>();
    using Filter = Convolution<const_Vector, nonsym, support_min, float>;
    Filter const in_phase(rig.vector<float>(8), gate.size());
    Filter const quadrature(rig.vector<float>(8), gate.size());
    Line_fft const fft(line_size, 1);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        part = x.row(r)(gate), next();
        in_phase(part.real(), line(head).real()), next();
        quadrature(part.imag(), line(head).imag()), next();
        line(head) *= taper, next();
        line(tail) = Cfloat(), next();
        fft(line), next();
        line *= gain, next();
        y.row(r) = line, next();
      }
    });
  });
}

TEST_CASE("azimuth lines with a table of kernels are batched")
{
  check_loop({.launches = 16}, [](Rig& rig) {
    Domain<1> const late_half(line_size / 2, 1, line_size / 2);
    auto x = rig.columns(), image = rig.matrix(line_size / 2, rig.lines);
    auto table = rig.matrix(8, line_size);
    auto column = rig.vector(), back = rig.vector();
    Line_fft const fft(line_size, 1);
    Line_ifft const ifft(line_size, 1.F / line_size);
    rig.run([&](Next next) {
      for (index_type c = 0; c != rig.lines; ++c)
      {
        fft(x.col(c), column), next();
        column *= table.row(c * 8 / rig.lines), next();
        ifft(column, back), next();
        image.col(c) = back(late_half), next();
      }
    });
  });
}

TEST_CASE("a running sum is batched, and keeps its bits")
{
  check_loop({.exact = true}, [](Rig& rig) {
    auto p = rig.matrix<float>(line_size, rig.lines + 15), mean = rig.columns<float>();
    auto sum = rig.vector<float>();
    rig.run([&](Next next) {
      sum = 0.F, next();
      for (index_type c = 0; c != 15; ++c)
        sum += p.col(c), next();
      for (index_type c = 0; c != rig.lines; ++c)
      {
        sum += p.col(c + 15), next();
        mean.col(c) = sum / 16.F, next();
        sum -= p.col(c), next();
      }
    });
  });
}

TEST_CASE("an accumulation is batched, and keeps its bits")
{
  check_loop({.exact = true}, [](Rig& rig) {
    auto x = rig.rows();
    auto total = rig.vector<float>();
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
        total += magsq(x.row(r)), next();
    });
  });
}

TEST_CASE("nested loops with scalars are batched, and keep their bits")
{
  auto const more_beams = GENERATE(true, false);
  CAPTURE(more_beams);
  check_loop({.exact = true, .device_lines = 12, .cpu_lines = 16}, [&](Rig& rig) {
    auto const beams = more_beams ? rig.lines : 12;
    auto const elements = more_beams ? 16 : rig.lines;
    auto snapshots = rig.matrix(elements, 2051), out = rig.matrix(beams, 2051);
    std::vector<float> w(2 * beams * elements);
    rig.run([&](Next next) {
      rig.fill(w);
      auto const* weight = w.data();
      for (index_type b = 0; b != beams; ++b)
      {
        out.row(b) = Cfloat(), next();
        for (index_type e = 0; e != elements; ++e, weight += 2)
          out.row(b) += Cfloat(weight[0], weight[1]) * snapshots.row(e), next();
      }
    });
  });
}
