// Loops of no usual form, each of which needs one more of the ways in which a loop is batched.

#include "loops/rig.hpp"

#include "support/crew.hpp"

#include <numeric>

using namespace vsip;
using namespace test;

TEST_CASE("scratch that keeps the last line for the next iteration is batched")
{
  check_loop({}, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    auto line = rig.vector(), last = rig.vector();
    Line_fft const fft(line_size, 1);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        fft(x.row(r), line), next();
        y.row(r) = line - last, next();
        last = line, next();
      }
    });
  });
}

TEST_CASE("a recurrence through the rows of a matrix is batched, and keeps its bits")
{
  check_loop({.exact = true}, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    rig.run([&](Next next) {
      for (index_type r = 1; r != rig.lines; ++r)
        y.row(r) = 0.75F * y.row(r - 1) + x.row(r), next();
    });
  });
}

TEST_CASE("a sum of transforms is batched")
{
  check_loop({}, [](Rig& rig) {
    auto x = rig.rows();
    auto line = rig.vector();
    auto total = rig.vector<float>();
    Line_fft const fft(line_size, 1);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        fft(x.row(r), line), next();
        total += magsq(line), next();
      }
    });
  });
}

TEST_CASE("rows that are read and written in a shuffled order are batched")
{
  check_loop({.exact = true}, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    auto line = rig.vector();
    std::vector<index_type> from(rig.lines);
    std::iota(from.begin(), from.end(), 0);
    auto to = from;
    std::minstd_rand engine;
    std::ranges::shuffle(from, engine);
    std::ranges::shuffle(to, engine);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        line = 2.F * x.row(from[r]), next();
        y.row(to[r]) = line * line, next();
      }
    });
  });
}

TEST_CASE("a bank of long filters, and one filter that runs on through scratch, are batched")
{
  auto const is_bank = GENERATE(true, false);
  CAPTURE(is_bank);
  check_loop({.launches = 24}, [&](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    auto line = rig.vector();
    std::vector<Fir<Cfloat>> firs;
    for (index_type n = 0; n != (is_bank ? rig.lines : 1); ++n)
      firs.emplace_back(rig.vector(100), line_size);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        line = conj(x.row(r)), next();
        firs[r % firs.size()](line, y.row(r)), next();
      }
    });
  });
}

TEST_CASE("convolutions of the lines of a tensor, in two nested loops, are batched")
{
  check_loop({.launches = 16}, [](Rig& rig) {
    auto const lines = rig.lines / 2;
    auto x = rig.tensor(5, lines + 1, line_size), y = rig.tensor(5, lines + 1, line_size);
    Convolution<const_Vector, nonsym, support_same, Cfloat> const smooth(rig.vector(9), line_size);
    rig.run([&](Next next) {
      for (index_type p = 0; p != 5; ++p)
        for (index_type i = 0; i != lines; ++i)
          smooth(x(p, i, whole_domain), y(p, i, whole_domain)), next();
    });
  });
}

TEST_CASE("scratch that is made with a value in the body is batched")
{
  check_loop({}, [](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    Line_fft const fft(line_size, 1);
    Domain<1> const head(100);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        Vector<Cfloat> line(line_size, Cfloat(0.5F, static_cast<float>(r)));
        line(head) = x.row(r)(head), next();
        fft(line, y.row(r)), next();
      }
    });
  });
}

TEST_CASE("a loop is batched though a reference points into its weights, and sees their changes")
{
  auto const changes = GENERATE(false, true);
  CAPTURE(changes);
  check_loop({.exact = true, .launches = changes ? any_number : 12}, [&](Rig& rig) {
    auto x = rig.rows(), y = rig.rows();
    auto h = rig.vector();
    auto& weight = h(3);
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
      {
        if (changes && r % 11 == 0)
          weight += 1;
        y.row(r) = h * x.row(r), next();
      }
    });
  });
}

TEST_CASE("parts of rows at irregular shifts are batched")
{
  check_loop({.exact = true}, [](Rig& rig) {
    auto x = rig.matrix(rig.lines, line_size + 50), y = rig.rows();
    rig.run([&](Next next) {
      for (index_type r = 0; r != rig.lines; ++r)
        y.row(r) = 2.F * x.row(r)(Domain<1>(r * r % 47, 1, line_size)), next();
    });
  });
}

TEST_CASE("a loop over the columns of an input that references fill in each frame is batched")
{
  check_loop({.exact = true}, [](Rig& rig) {
    auto x = rig.columns(), y = rig.columns();
    rig.run([&](Next next) {
      for (index_type c = 0; c != rig.lines; ++c)
        x(1, c) += 1;
      for (index_type c = 0; c != rig.lines; ++c)
        y.col(c) = 2.F * x.col(c), next();
    });
  });
}

TEST_CASE("a loop over planes, through a scratch matrix, is batched")
{
  check_loop({.exact = true}, [](Rig& rig) {
    auto x = rig.tensor(rig.lines, 16, 64), y = rig.tensor(rig.lines, 16, 64);
    auto plane = rig.matrix(16, 64);
    rig.run([&](Next next) {
      for (index_type p = 0; p != rig.lines; ++p)
      {
        plane = 2.F * x(p, whole_domain, whole_domain), next();
        plane *= plane, next();
        y(p, whole_domain, whole_domain) = plane, next();
      }
    });
  });
}

TEST_CASE("an admitted array that is refilled for each row is read at each call")
{
  ON_EACH_BACKEND;
  constexpr length_type rows = 300;
  std::vector<float> memory(line_size);
  Dense<1> block(line_size, memory.data());
  block.admit();
  Matrix<float> y(rows, line_size);
  // Until it has seen a loop, a device keeps its first upload. So the first rows have one value.
  auto const value = [](index_type r) {
    auto const group = r / 20;
    return static_cast<float>(group);
  };
  for (index_type r = 0; r != rows; ++r)
  {
    std::ranges::fill(memory, value(r));
    y.row(r) = 2.F * Vector<float>(block);
  }
  check_each(values_of(y), tabulate(y.size(), [&](double i) {
               return 2 * value(static_cast<index_type>(i) / line_size);
             }));
}

TEST_CASE("threads that loop over the rows of one matrix see each other's results")
{
  ON_EACH_BACKEND;
  constexpr int threads = 3;
  constexpr length_type rows = 300;
  Matrix<float> m(rows, line_size, 0.F);
  Crew crew(threads);
  for (int round = 0; round != 4; ++round)
    crew.run([&](int number) {
      clvsip::Scoped_backend const scope(backend);
      for (index_type r = (number + round) % threads; r < rows; r += threads)
        m.row(r) = 2.F * m.row(r) + static_cast<float>(r);
    });
  check_each(values_of(m),
             tabulate(m.size(), [](double i) { return 15 * std::floor(i / line_size); }));
}

TEST_CASE("a loop loses no statement when another thread keeps reading its output")
{
  Forced_backend const forced(Backend::cpu);
  constexpr length_type rows = 300;
  constexpr length_type length = 2048;
  Matrix<float> const x(rows, length, 1.F);
  Matrix<float> y(rows + 1, length, 0.F);
  std::atomic<int> reads = 0;
  int frames = 0;
  {
    std::jthread const reader([&](std::stop_token const& stop) {
      for (; !stop.stop_requested(); reads += y.get(rows, 0) == 0 ? 1 : -1000)
        std::this_thread::sleep_for(std::chrono::microseconds(reads % 7 * 20));
    });
    for (; reads >= 0 && reads < 200; ++frames)
      for (index_type r = 0; r != rows; ++r)
      {
        y.row(r) += x.row(r) * x.row(r);
        if (r % 100 == 0)
          std::this_thread::yield();
      }
  }
  CHECK(reads >= 200);
  check_each(values_of(y.col(5)),
             tabulate(rows + 1, [&](double r) { return r == rows ? 0 : frames; }));
}

TEST_CASE("without a device, a loop's results are in the user's memory after each statement")
{
  Forced_backend const forced(Backend::cpu);
  constexpr length_type rows = 300;
  std::vector<float> memory(rows * line_size);
  Dense<2> block(Domain<2>(rows, line_size), memory.data());
  block.admit(false);
  Matrix<float> y(block);
  Matrix<float> const x(rows, line_size, 1.F);
  for (float const factor : {2.F, 3.F})
    for (index_type r = 0; r != rows; ++r)
    {
      y.row(r) = factor * x.row(r);
      REQUIRE(memory[r * line_size] == factor);
    }
}
