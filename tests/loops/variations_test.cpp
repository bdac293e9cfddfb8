// The habits that come with those loops do not keep them from being batched.

#include "loops/rig.hpp"

#include <chrono>

using namespace vsip;
using namespace test;

TEST_CASE("the lines of a tensor, in two nested loops, are batched")
{
  auto const more_planes = GENERATE(false, true);
  auto const are_rows = GENERATE(true, false);
  CAPTURE(more_planes, are_rows);
  check_loop({.launches = 16, .device_lines = 96}, [&](Rig& rig) {
    auto const planes = more_planes ? rig.lines / 24 : 3;
    auto const lines = rig.lines / planes;
    // The spare line keeps the planes from being one run.
    auto const make = [&] {
      return are_rows ? rig.tensor(planes, lines + 1, line_size)
                      : rig.tensor(planes, line_size, lines + 1);
    };
    auto x = make(), y = make();
    Line_compressor compress(rig);
    rig.run([&](Next next) {
      for (index_type p = 0; p != planes; ++p)
        for (index_type i = 0; i != lines; ++i)
          if (are_rows)
            compress(x(p, i, whole_domain), y(p, i, whole_domain), next);
          else
            compress(x(p, whole_domain, i), y(p, whole_domain, i), next);
    });
  });
}

TEST_CASE("a loop that makes its scratch in the body is batched")
{
  check_loop({}, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    auto const h = rig.vector();
    Line_fft const fft(line_size, 1);
    Line_ifft const ifft(line_size, 1.F / line_size);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        Vector<Cfloat> line(line_size);
        fft(x.row(r), line), next();
        Vector<Cfloat> const product = line * h;
        next();
        ifft(product, y.row(r)), next();
      }
    });
  });
}

TEST_CASE("a loop of transforms by value is batched")
{
  check_loop({}, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    auto const h = rig.vector();
    Fft<const_Vector, Cfloat, Cfloat, fft_fwd> const fft(line_size, 1);
    Fft<const_Vector, Cfloat, Cfloat, fft_inv> const ifft(line_size, 1.F / line_size);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
        y.row(r) = ifft(h * fft(x.row(r))), next();
    });
  });
}

TEST_CASE("rows that are padded in the middle, and stored with their halves swapped, are batched")
{
  auto const zeroes_each_time = GENERATE(true, false);
  CAPTURE(zeroes_each_time);
  check_loop({.launches = 20}, [&](Rig& rig) {
    constexpr length_type part = 80;
    constexpr length_type half = line_size / 2;
    Domain<1> const early(half), late(half, 1, half), band(part, 1, line_size - 2 * part);
    auto x = rig.matrix(rig.lines, 2 * part), y = rig.rows();
    auto padded = rig.vector(), line = rig.vector();
    Line_ifft const ifft(line_size, 1.F / line_size);
    padded(band) = Cfloat();
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        padded(Domain<1>(part)) = x.row(r)(Domain<1>(part)), next();
        if (zeroes_each_time)
          padded(band) = Cfloat(), next();
        padded(Domain<1>(line_size - part, 1, part)) = x.row(r)(Domain<1>(part, 1, part)), next();
        ifft(padded, line), next();
        auto const to = (r + rig.lines / 2) % rig.lines;
        y.row(to)(early) = line(late), next();
        y.row(to)(late) = line(early), next();
      }
    });
  });
}

TEST_CASE("a loop with a statement for odd rows only is batched")
{
  check_loop({.launches = 16}, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    Line_compressor c(rig);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        c.fft(x.row(r), c.line), next();
        if (r % 2 != 0)
          c.line *= c.h, next();
        c.ifft(c.line, y.row(r)), next();
      }
    });
  });
}

TEST_CASE("a loop whose statement is another for odd rows is batched, and keeps its bits")
{
  check_loop({.exact = true}, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    auto const h = rig.vector();
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
        if (r % 2 == 0)
          y.row(r) = x.row(r) + h, next();
        else
          y.row(r) = x.row(r) - h, next();
    });
  });
}

TEST_CASE(
    "half of a column is copied onto the other after its transform, but not in the last frame")
{
  check_loop({}, [](Rig& rig) {
    Domain<1> const early(line_size / 2), late(line_size / 2, 1, line_size / 2);
    auto x = rig.columns(), y = rig.columns();
    Line_compressor c(rig);
    rig.run([&](Next next) {
      for (index_type i = 0; i != rig.lines; ++i)
      {
        c.fft(x.col(i), c.line), next();
        if (rig.frame != Rig::frames - 1)
          x.col(i)(early) = x.col(i)(late), next();
        c.line *= c.h, next();
        c.ifft(c.line, y.col(i)), next();
      }
    });
  });
}

TEST_CASE("a loop whose second frame leaves a statement out is batched")
{
  check_loop({}, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows(), kept = rig.rows();
    Line_compressor compress(rig);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        compress(x.row(r), y.row(r), next);
        if (rig.frame != 1)
          kept.row(r) = x.row(r), next();
      }
    });
  });
}

TEST_CASE("a loop that calls a timer between its statements is batched")
{
  check_loop({}, [](Rig& rig) {
    using Clock = std::chrono::steady_clock;
    auto x = rig.rows(), y = rig.rows();
    Line_compressor c(rig);
    std::vector<Clock::time_point> times;
    rig.run([&](Next next) {
      auto const lap = [&] { next(), times.push_back(Clock::now()); };
      for (index_type r = 0; r != rig.lines; ++r)
      {
        c.fft(x.row(r), c.line), lap();
        c.line *= c.h, lap();
        c.ifft(c.line, y.row(r)), lap();
      }
    });
  });
}

TEST_CASE("a body of 15 statements is batched, and keeps its bits")
{
  check_loop({.exact = true, .launches = 24}, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows(), z = rig.rows();
    auto ratio = rig.rows<float>();
    auto a = rig.vector(), b = rig.vector(), s = rig.vector(), d = rig.vector(), h = rig.vector();
    auto top = rig.vector<float>(), bottom = rig.vector<float>(), total = rig.vector<float>();
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        a = x.row(r), next();
        b = y.row(r), next();
        a *= h, next();
        b *= 0.1F * r, next();
        s = a + b, next();
        d = a - b, next();
        a = conj(s), next();
        b = d * a, next();
        top = real(b), next();
        bottom = magsq(s), next();
        bottom += 1.F, next();
        ratio.row(r) = top * bottom, next();
        total += bottom, next();
        d -= h, next();
        z.row(r) = d, next();
      }
    });
  });
}

TEST_CASE("20 long lines are batched, and so are 8,192 short ones")
{
  auto const are_long = GENERATE(true, false);
  CAPTURE(are_long);
  auto const promise = are_long ? Promise{.device_lines = 20, .cpu_lines = 20}
                                : Promise{.device_lines = 2048, .cpu_lines = 8192};
  check_loop(promise, [&](Rig& rig) {
    length_type const length = are_long ? 16'384 : 128;
    auto x = rig.matrix(rig.lines, length);
    Line_compressor compress(rig, length);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
        compress(x.row(r), x.row(r), next);
    });
  });
}
