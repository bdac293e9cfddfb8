#include "support/test.hpp"

#include <vsip/selgen.hpp>

#include <iomanip>
#include <sstream>

using namespace vsip;

namespace
{

template <typename Block>
std::ostream& operator<<(std::ostream& out, const_Vector<long, Block> v)
{
  return out << v.size() << " longs";
}

std::string text_of(auto const&... items)
{
  std::ostringstream out;
  (out << ... << items);
  return out.str();
}

} // namespace

TEST_CASE("views print as nested lists")
{
  ON_EACH_BACKEND;
  Matrix<float> m(2, 2, 0.5);
  m.row(1) = ramp(1.F, 10.F, 2);
  CHECK(text_of(m.col(1) * 2.F) == "[1, 22]");
  CHECK(text_of(std::setw(3), m, 7) == "[[0.5, 0.5],\n [  1,  11]]7");
  CHECK(text_of(Tensor<int>(2, 2, 1, 3)) == "[[[3],\n  [3]],\n\n [[3],\n  [3]]]");
  CHECK(text_of(Vector<float>(0)) == "[]");
  CHECK(text_of(Vector<std::int8_t>(1, 65), Vector<cscalar_f>(1, {1, 2})) == "[65][(1,2)]");
  CHECK(text_of(Vector<Index<2>>(1, {3, 4}), std::boolalpha, Vector<bool>(1, true)) ==
        "[(3,4)][true]");
}

TEST_CASE("a program's own operator is preferred")
{
  CHECK(text_of(Vector<long>(2, 0)) == "2 longs");
}
