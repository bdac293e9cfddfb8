// Statements that the user's own code runs in the middle of another statement.

#include "support/test.hpp"

#include <vsip/math.hpp>

using namespace vsip;
using namespace test;

TEST_CASE("a functor may use another part of the block that it is assigned to")
{
  ON_EACH_BACKEND;
  bool const writes = GENERATE(false, true);
  CAPTURE(writes);

  constexpr length_type n = 600;
  Matrix<float> m(2, n, 1.F);
  Vector<float> const twos(n, 2.F);
  length_type calls = 0;
  m.row(0) = unary(
      [&](float value) {
        if (++calls == 2 && writes)
          m.row(1) = 3.F;
        return calls == 2 ? value + sumval(m.row(1)) / n : value;
      },
      twos);

  float const other = writes ? 3 : 1;
  CHECK(sumval(m.row(0)) == 2 * n + other);
  CHECK(m.get(0, 1) == 2 + other);
  CHECK(m.get(1, 0) == other);
}
