#include "support/test.hpp"

#include <vsip/math.hpp>
#include <vsip/selgen.hpp>

#include <numeric>

using namespace vsip;
using namespace test;

namespace
{

Value sum_of(Values const& values, auto const& term)
{
  return std::transform_reduce(values.begin(), values.end(), Value(), std::plus(),
                               [&](Value v) { return Value(term(v)); });
}

/// The first of the values with the largest measure.
std::size_t best_of(Values const& values, auto const& measure)
{
  return static_cast<std::size_t>(std::ranges::max_element(values, {}, measure) - values.begin());
}

} // namespace

TEMPLATE_TEST_CASE("sums and means", "", float, double, Cfloat, Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  bool const takes_layouts = is_on_device() ? std::is_same_v<T, float> : is_single<T>;
  auto const layout = takes_layouts ? GENERATE(from_range(layouts)) : Striding::dense;
  auto const columns = GENERATE(as<length_type>(), 1, 15, 10'007);
  CAPTURE(layout, columns);
  auto const m = make_matrix<T>(columns == 1 ? 1 : 7, columns, layout);
  auto const x = randomise(m, 0, 1);
  auto const count = static_cast<double>(x.size());
  auto const sum = sum_of(x, [](Value v) { return v; });
  check_each({sumval(m), meanval(m), meansqval(m)},
             {sum, sum / count, sum_of(x, [](Value v) { return std::norm(v); }) / count},
             tolerance<T>(3e-7) + 1e-13);
  if constexpr (!impl::Complex<T>)
    check_each({sumsqval(m)}, {sum_of(x, [](Value v) { return v * v; })},
               tolerance<T>(3e-7) + 1e-13);
}

TEST_CASE("a long float sum does not stick, and repeats bit for bit")
{
  ON_EACH_BACKEND;
  length_type const n = length_type{1} << 25;
  Vector<float> const ones(2 * n, 1.F);
  CHECK(sumval(ones(Domain<1>(n))) == 33554432.F);
  CHECK(meanval(ones(Domain<1>(1, 2, n))) == 1.F);

  Vector<float> x(100'003);
  randomise(x);
  auto const first = sumval(x);
  CHECK(sumval(x) == first);
  x.put(5, std::numeric_limits<float>::infinity());
  CHECK(sumval(x) == std::numeric_limits<float>::infinity());
}

TEST_CASE("a sum may have more than 2^31 terms")
{
  ON_EACH_BACKEND;
  // A ramp takes no memory. faults/huge_test.cpp has stored views of this size.
  std::int64_t const n = (std::int64_t{1} << 31) + 8;
  CHECK(sumval(ramp<std::int64_t>(1, 1, n)) == n / 2 * (n + 1));
}

TEST_CASE("integers and truths are reduced exactly")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT_ON_THE_HOST;
  auto const n = GENERATE(as<length_type>(), 2, 15, 100'003);
  auto v = make_vector<int>(n, layout);
  v = 0b0110;
  v.put(n - 1, 0b1100);
  CHECK(sumval(v) == static_cast<int>(6 * n + 6));
  CHECK(sumval(cmplx(v, -v)) ==
        cscalar_i(static_cast<int>(6 * n + 6), -static_cast<int>(6 * n + 6)));
  CHECK(meanval(-v) == -static_cast<int>((6 * n + 6) / n));
  CHECK(meanval(Vector<short>(n, 30'000)) == 30'000);
  CHECK(meansqval(Vector<cscalar_i>(n, cscalar_i(3000, 4000))) == 25'000'000);
  CHECK(alltrue(v) == 0b0100);
  CHECK(anytrue(v) == 0b1110);
  CHECK(sumval(v == 6) == n - 1);
  CHECK(alltrue(v > 5));
  CHECK_FALSE(alltrue(v < 12));
  CHECK(anytrue(v > 6));
  CHECK_FALSE(anytrue(v > 12));
}

TEST_CASE("an extremum is found with its least index, in any layout")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const depth = GENERATE(as<length_type>(), 3, 1031);
  auto const t = make_tensor<int>(3, 7, depth, layout);
  // Few distinct values, so that there are ties.
  auto const x = randomise(t, -30, 30);
  auto const index_of = [&](std::size_t i) {
    return Index<3>(i / depth / 7, i / depth % 7, i % depth);
  };

  Index<3> index;
  auto const largest = best_of(x, [](Value v) { return v.real(); });
  CHECK(maxval(t, index) == x[largest].real());
  CHECK(index == index_of(largest));
  auto const smallest = best_of(x, [](Value v) { return -v.real(); });
  CHECK(minval(t, index) == x[smallest].real());
  CHECK(index == index_of(smallest));
}

TEMPLATE_TEST_CASE("extrema of magnitudes are real", "", float, Cfloat, Cdouble)
{
  ON_EACH_BACKEND;
  auto const v =
      make_vector<TestType>(GENERATE(as<length_type>(), 1, 15, 4099), Striding::reversed);
  auto const x = randomise(v);
  auto const largest = best_of(x, [](Value z) { return std::abs(z); });
  auto const smallest = best_of(x, [](Value z) { return -std::abs(z); });
  std::array<Index<1>, 4> at;
  check_each(
      {maxmgval(v, at[0]), maxmgsqval(v, at[1]), minmgval(v, at[2]), minmgsqval(v, at[3])},
      {std::abs(x[largest]), std::norm(x[largest]), std::abs(x[smallest]), std::norm(x[smallest])},
      tolerance<TestType>(1e-6));
  CHECK(at == std::array<Index<1>, 4>{largest, largest, smallest, smallest});
}

TEST_CASE("of equal extrema, the first wins however far apart they are")
{
  ON_EACH_BACKEND;
  auto const layout = GENERATE(Striding::dense, Striding::transposed);
  auto const columns = GENERATE(as<length_type>(), 7, 1500);
  CAPTURE(layout, columns);
  auto const rows = 3'000'000 / columns;
  auto m = make_matrix<float>(rows, columns, layout);
  Index<2> index;
  m(Domain<2>(Domain<1>(5, 1, rows - 5), columns)) = -std::numeric_limits<float>::infinity();
  CHECK(maxval(m, index) == -std::numeric_limits<float>::infinity());
  CHECK(index == Index<2>(5, 0));

  m.put(rows - 1, 0, 2.F);
  m.put(rows / 2, columns - 1, 2.F);
  m.put(rows / 2 + 1, 1, 2.F);
  CHECK(maxval(m, index) == 2.F);
  CHECK(index == Index<2>(rows / 2, columns - 1));
}

TEST_CASE("extrema skip NaN")
{
  ON_EACH_BACKEND;
  Vector<float> v(GENERATE(as<length_type>(), 4, 5000), poison<float>());
  Index<1> index(99);
  CHECK(std::isnan(maxval(v, index)));
  CHECK(index[0] == 0);
  v.put(1, -0.5F);
  v.put(3, -0.25F);
  CHECK(minval(v, index) == -0.5F);
  CHECK(index[0] == 1);
  CHECK(maxval(v, index) == -0.25F);
  CHECK(index[0] == 3);
  CHECK_THROWS_WITH(maxval(Vector<float>(0), index), "vsip::maxval: the view is empty.");
}
