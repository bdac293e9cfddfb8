#include "support/test.hpp"

#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

namespace
{

template <typename View>
void check_freqswap(View view)
{
  auto expected = randomise(view);
  auto line = expected.size();
  for (dimension_type d = 0; d != View::dim; line /= view.size(d++))
  {
    auto const left = line / view.size(d) * ((view.size(d) + 1) / 2);
    for (auto first = expected.begin(); first != expected.end(); first += line)
      std::rotate(first, first + left, first + line);
  }
  view = freqswap(view);
  check_each(values_of(view), expected);
}

} // namespace

TEST_CASE("freqswap exchanges the halves of a vector and the quadrants of a matrix")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const n = GENERATE(as<length_type>(), 1, 8, 13, 1001);
  CAPTURE(n);
  check_freqswap(make_vector<Cfloat>(n, layout));
  check_freqswap(make_matrix<float>(5, n, layout));
}

TEST_CASE("freqswap takes tensors, expressions and empty views")
{
  ON_EACH_BACKEND;
  check_freqswap(make_tensor<double>(4, 5, 7));
  Vector<float> const x(5);
  set_values(x, {0, 1, 2, 3, 4});
  check_each(values_of(freqswap(x + 1)), {4, 5, 1, 2, 3});
  CHECK(freqswap(Vector<float>(0)).size() == 0);
}
