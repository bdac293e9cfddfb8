// Threads that write different elements of one block.

#include "support/crew.hpp"
#include "support/test.hpp"

#include <vsip/math.hpp>

using namespace vsip;
using namespace test;

TEST_CASE("threads on any backends lose no update to a block that they share")
{
  enum Division { rows, columns, turns };
  auto const division = GENERATE(rows, columns, turns);
  bool const takes_references = GENERATE(false, true);
  CAPTURE(division, takes_references);
  constexpr int threads = 4;
  constexpr int rounds = 40;
  length_type const side = 256;
  length_type const share = side / threads;

  Matrix<float> m(side, side, 0.F);
  Meter const meter;
  Crew crew(threads);
  crew.run([&](int thread) {
    Domain<1> const all(side);
    Domain<1> const band(thread * share, 1, share);
    auto own = division == rows      ? m(band, all)
               : division == columns ? m(all, band)
                                     : m(all, Domain<1>(thread, threads, share));
    for (int round = 0; round != rounds; ++round)
    {
      // One thread stays on each side, and the others change.
      bool const on_device = thread == 0 || (thread != 1 && (round + thread) % 3 == 0);
      clvsip::Scoped_backend const scope(on_device && has_device() ? Backend::opencl
                                                                   : Backend::cpu);
      own += 1.F;
      own.row(round) += 1.F;
      for (index_type j = 0; j != own.size(1); ++j)
        if (takes_references && round > rounds / 2)
          own(round, j) -= 1;
        else
          own.put(round, j, own.get(round, j) - 1);
      own += 1.F;
    }
  });
  check_each(values_of(m), Values(m.size(), 2 * rounds));
  CHECK((meter.read().kernel_launches >= rounds) == has_device());
  CHECK(meter.read().fallbacks == 0);
}

TEST_CASE("a reference sees what another thread's statement wrote")
{
  ON_EACH_BACKEND;
  Matrix<float> m(2, 100'000, 1.F);
  Crew other(1);
  auto const add_one = [&](int) {
    clvsip::Scoped_backend const scope(backend);
    m.row(1) += 1.F;
  };
  other.run(add_one);
  float const* const values = &m(0, 0);
  CHECK(values[m.size() - 1] == 2);
  other.run(add_one);
  CHECK(values[m.size() - 1] == 3);
}
