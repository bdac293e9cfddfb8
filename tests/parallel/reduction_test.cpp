#include "parallel/maps.hpp"

using namespace vsip;
using namespace test;

TEST_CASE("reductions give the serial results, and a tie goes to the least index")
{
  Chooser choose(Chooser::Sets::full);
  for (int trial = 0; trial != 80; ++trial)
  {
    CAPTURE(trial);
    auto const rows = choose.from(1, 6);
    auto const columns = choose.from(2, 7);
    Spread<2, float, col2_type> a(rows, columns, choose.map(2));
    Spread<2, float> b(rows, columns, choose.map(2));
    Matrix<float> twin(rows, columns);
    auto const values = tabulate(twin.size(), [&](auto) { return double(choose.from(0, 3)); });
    set_values(twin, values);
    a = twin;
    b = twin;
    auto const backwards = choose.domain(columns - 1, columns);

    auto const results = [&](auto const& x, auto const& y) {
      Index<2> most;
      Index<2> least;
      Index<1> in_row;
      Values const found{sumval(x),
                         sumsqval(x + y),
                         meanval(x),
                         maxval(x, most),
                         minval(y.transpose(), least),
                         maxval(x.row(0)(backwards), in_row),
                         dot(x.col(0), y.col(1)),
                         double(sumval(x > 1.F)),
                         double(alltrue(x > 0.F)),
                         double(anytrue(x > 2.F))};
      return std::pair(found, std::array{most[0], most[1], least[0], least[1], in_row[0]});
    };
    auto const [found, where] = results(a, b);
    auto const [expected, expected_where] = results(twin, twin);
    check_each(found, expected);
    CHECK(where == expected_where);
  }
}

TEST_CASE("a subblock of NaN loses to any number, and an empty view sums to zero")
{
  Spread<1, float> v(8, poison<float>(), by_rows());
  v.put(6, -3);
  Index<1> where;
  CHECK(maxval(v, where) == -3);
  CHECK(where[0] == 6);
  CHECK(sumval(v(Domain<1>(0))) == 0);
}
