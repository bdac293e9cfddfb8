// Loops that stop, stray, depend on their own past or need the host are right, batched or not.

#include "loops/rig.hpp"

#include <vsip/selgen.hpp>
#include <vsip/solvers.hpp>

using namespace vsip;
using namespace test;

namespace
{

constexpr Promise near_values{.launches = any_number};
constexpr Promise same_bits{.exact = true, .launches = any_number};

/// Where a frame strays. The second does not, so that the third strays from a loop that is known.
bool strays_at(Rig const& rig, index_type line)
{
  std::array<index_type, Rig::frames> const lines{rig.lines / 2, rig.lines, rig.lines / 3, 1,
                                                  rig.lines - 1};
  return line == lines.at(rig.frame);
}

/// Pulse compression by rows, with the blocks that something can be done to.
struct Compression
{
  explicit Compression(Rig& rig) : x(rig.rows()), y(rig.rows()), steps(rig) {}

  Matrix<Cfloat> x;
  Matrix<Cfloat> y;
  Line_compressor steps;
};

/// Calls `stray` in one iteration of each frame, after each of the three statements in turn.
void check_straying(std::function<void(Rig&, Compression&, index_type row)> const& stray)
{
  auto const statement = GENERATE(0, 1, 2);
  CAPTURE(statement);
  check_loop(near_values, [&](Rig& rig) {
    Compression c(rig);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        auto const after = [&](int done) {
          next();
          if (done == statement && strays_at(rig, r))
            stray(rig, c, r), next();
        };
        c.steps.fft(c.x.row(r), c.steps.line), after(0);
        c.steps.line *= c.steps.h, after(1);
        c.steps.ifft(c.steps.line, c.y.row(r)), after(2);
      }
    });
  });
}

} // namespace

TEST_CASE("a loop with one more statement midway is right")
{
  check_straying([](Rig&, Compression& c, index_type) { c.steps.line *= c.steps.h; });
}

TEST_CASE("a loop that changes its weights midway is right")
{
  check_straying([](Rig&, Compression& c, index_type r) { c.steps.h = c.x.row(r); });
}

TEST_CASE("a loop that reads its scratch midway sees that iteration's values")
{
  check_straying([](Rig& rig, Compression& c, index_type) { rig.note(c.steps.line.get(3)); });
}

TEST_CASE("a loop that reads its output midway sees the rows so far, and no others")
{
  check_straying([](Rig& rig, Compression& c, index_type r) {
    for (auto const at : {r - 1, r, (r + 1) % rig.lines})
      rig.note(c.y.get(at, 3));
  });
}

TEST_CASE("a loop whose host writes its input midway changes only the rows to come")
{
  check_straying([](Rig& rig, Compression& c, index_type r) {
    for (auto const at : {r - 1, r, (r + 1) % rig.lines})
      c.x.put(at, 3, 9.F);
    c.steps.h.put(5, 4.F);
  });
}

TEST_CASE("a loop that catches a statement's error midway is right")
{
  check_straying([](Rig&, Compression& c, index_type r) {
    CHECK_THROWS(c.steps.ifft(c.steps.line, c.y.row(r)(Domain<1>(line_size - 1))));
  });
}

TEST_CASE("a loop in which one iteration differs a little is right")
{
  enum Difference { none, skipped, row, stride, length, block, scalar, function };
  auto const difference = GENERATE(skipped, row, stride, length, block, scalar, function);
  CAPTURE(difference);
  check_loop(same_bits, [&](Rig& rig) {
    auto x = rig.rows(), other = rig.rows(), y = rig.rows();
    auto line = rig.vector(), h = rig.vector();
    auto const iterate = [&](index_type r, Difference has, Next next) {
      auto const order = has == stride ? Domain<1>(line_size - 1, -1, line_size) : line_size;
      auto const from = (has == block ? other : x).row(r)(order);
      line = from * (has == scalar ? 3.F : 0.5F), next();
      if (has == function)
        line -= h, next();
      else
        line += h, next();
      Domain<1> const part(line_size - (has == length));
      y.row(has == row ? 0 : r)(part) = line(part), next();
    };
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
        if (auto const has = strays_at(rig, r) ? difference : none; has != skipped)
          iterate(r, has, next);
    });
  });
}

TEST_CASE("a loop that ends or throws within its body does no more than it was asked")
{
  auto const throws = GENERATE(false, true);
  auto const statements = GENERATE(0, 1, 2);
  CAPTURE(throws, statements);
  check_loop(near_values, [&](Rig& rig) {
    Compression c(rig);
    auto const loop = [&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
        for (int done = 0; done != 3; ++done, next())
          if (done == statements && strays_at(rig, r))
            return throws ? throw std::range_error("no more pulses") : void();
          else if (done == 0)
            c.steps.fft(c.x.row(r), c.steps.line);
          else if (done == 1)
            c.steps.line *= c.steps.h;
          else
            c.steps.ifft(c.steps.line, c.y.row(r));
    };
    rig.run([&](Next next) {
      if (throws && rig.frame != 1)
        CHECK_THROWS_AS(loop(next), std::range_error);
      else
        loop(next);
    });
  });
}

TEST_CASE("a loop's results outlive the input, scratch and transforms that an exception destroys")
{
  check_loop(near_values, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    auto const loop = [&](Next next) {
      Matrix<Cfloat> input(rig.lines, line_size);
      Vector<Cfloat> line(line_size);
      Line_fft const fft(line_size, 1);
      input = x, next();
      for (index_type r = 0;; ++r)
      {
        if (strays_at(rig, r))
          throw std::range_error("no more pulses");
        fft(input.row(r), line), next();
        y.row(r) = line, next();
      }
    };
    rig.run([&](Next next) { CHECK_THROWS_AS(loop(next), std::range_error); });
  });
}

TEST_CASE("an iteration sees what earlier ones wrote, and not what later ones will")
{
  auto const distance = GENERATE(-1, 1, -7, 7);
  auto const shift = GENERATE(as<index_type>{}, 0, 1);
  CAPTURE(distance, shift);
  check_loop(same_bits, [&](Rig& rig) {
    Domain<1> const to(line_size - shift), from(shift, 1, line_size - shift);
    auto x = rig.rows(), y = rig.rows();
    rig.run([&](Next next) {
      for (index_type r = 7; r + 7 != rig.lines; ++r)
        y.row(r)(to) = 0.5F * y.row(r + distance)(from) + x.row(r)(to), next();
    });
  });
}

TEST_CASE("a transform of the row that the previous iteration wrote is right")
{
  check_loop(near_values, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    auto line = rig.vector();
    // So small a scale keeps the errors from growing.
    Line_fft const fft(line_size, 1.F / 32);
    rig.run([&](Next next) {
      for (index_type r = 1; r != rig.lines; ++r)
      {
        fft(y.row(r - 1), line), next();
        y.row(r) = line + x.row(r), next();
      }
    });
  });
}

TEST_CASE("scratch that is read before it is written holds the previous iteration's values")
{
  auto const written = GENERATE(as<length_type>{}, line_size, line_size - 1);
  CAPTURE(written);
  check_loop(same_bits, [&](Rig& rig) {
    Domain<1> const part(line_size - written, 1, written);
    auto x = rig.rows(), y = rig.rows();
    auto previous = rig.vector();
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        y.row(r) = x.row(r) - previous, next();
        previous(part) = x.row(r)(Domain<1>(written)), next();
      }
    });
  });
}

TEST_CASE("lines that overlap, repeat or come in no order keep the last values written")
{
  using Offset = index_type (*)(index_type);
  static constexpr std::array<Offset, 4> offsets{
      [](index_type i) { return i * (line_size / 2); },
      [](index_type i) { return i / 3 * line_size; },
      [](index_type i) { return i * i % 37 * line_size; }, [](index_type i) { return 300 - i; }};
  auto const kind = GENERATE(0, 1, 2, 3);
  CAPTURE(kind);
  check_loop(same_bits, [&](Rig& rig) {
    auto x = rig.rows();
    auto y = rig.vector(x.size());
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        auto to = y(Domain<1>(offsets.at(kind)(r), 1, line_size));
        if (rig.frame % 2 == 0)
          to = x.row(r), next();
        else
          to += x.row(r), next();
      }
    });
  });
}

TEST_CASE("a loop that subtracts each row's mean is right")
{
  check_loop(near_values, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
        y.row(r) = x.row(r) - meanval(x.row(r)), next();
    });
  });
}

TEST_CASE("a loop that solves a system for each bin is right")
{
  check_loop(near_values, [](Rig& rig) {
    constexpr length_type order = 4;
    auto x = rig.rows();
    Matrix<Cfloat> covariance(order, order), steering(order, 1, 1.F), solution(order, 1);
    auto weights = rig.matrix(rig.lines, order);
    chold<Cfloat, by_reference> solver(lower, order);
    rig.run([&](Next next) {
      for (index_type bin = 0; bin != rig.lines; ++bin)
      {
        auto const snapshot = x.row(bin)(Domain<1>(order));
        covariance = outer(Cfloat(1), snapshot, snapshot), next();
        covariance.diag() += Cfloat(4), next();
        REQUIRE(solver.decompose(covariance));
        solver.solve(steering, solution), next();
        weights.row(bin) = solution.col(0), next();
      }
    });
  });
}

TEST_CASE("a loop that lists the detections of each gate is right")
{
  check_loop(same_bits, [](Rig& rig) {
    auto x = rig.columns();
    auto power = rig.vector<float>();
    Vector<Index<1>> hits(line_size);
    rig.run([&](Next next) {
      std::vector<float> found;
      for (index_type gate = 0; gate != rig.lines; ++gate)
      {
        power = magsq(x.col(gate)), next();
        auto const count = indexbool(power > 1.5F, hits);
        for (index_type i = 0; i != count; ++i)
          found.push_back(static_cast<float>(gate * line_size + hits.get(i)[0]));
      }
      rig.note(found);
    });
  });
}

TEST_CASE("a loop over the elements that another loop wrote is right")
{
  check_loop(same_bits, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    auto power = rig.rows<float>();
    auto h = rig.vector();
    auto total = rig.vector<float>();
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
        y.row(r) = x.row(r) + h, next();
      for (index_type r = 0; r != rig.lines; ++r)
        for (index_type c = 0; c != line_size; ++c)
          power.put(r, c, norm(y.get(r, c)));
      for (index_type r = 0; r != rig.lines; ++r)
        total += power.row(r), next();
    });
  });
}
