#include "support/test.hpp"

#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

namespace
{

/// One dimension of the problem. A vector has a first dimension of ones.
struct Axis
{
  long taps = 1;
  long input = 1;

  long outputs(support_region_type support, long d) const
  {
    return support == support_full   ? (input + taps - 2) / d + 1
           : support == support_same ? (input - 1) / d + 1
                                     : (input - 1) / d - (taps - 1) / d + 1;
  }

  /// The input that tap k meets at output n.
  long convolved(support_region_type support, long d, long n, long k) const
  {
    return n * d +
           (support == support_full   ? 0
            : support == support_same ? taps / 2
                                      : taps - 1) -
           k;
  }

  long correlated(support_region_type support, long n, long k) const
  {
    return n + k - (support == support_full ? taps - 1 : support == support_same ? taps / 2 : 0);
  }
};

enum class Kind : std::uint8_t { convolution, biased, unbiased };

Values by_definition(Kind kind, support_region_type support, Axis rows, Axis columns, long d,
                     Values const& h, Values const& x)
{
  auto const meets = [&](Axis axis, long n, long k) {
    return kind == Kind::convolution ? axis.convolved(support, d, n, k)
                                     : axis.correlated(support, n, k);
  };
  auto const width = columns.outputs(support, d);
  return tabulate(rows.outputs(support, d) * width, [&](long n) {
    Value sum;
    double terms = 0;
    for (long k = 0; k != rows.taps * columns.taps; ++k)
    {
      auto const i = meets(rows, n / width, k / columns.taps);
      auto const j = meets(columns, n % width, k % columns.taps);
      if (i < 0 || i >= rows.input || j < 0 || j >= columns.input)
        continue;
      auto const sample = x[i * columns.input + j];
      sum += h[k] * (kind == Kind::convolution ? sample : std::conj(sample));
      ++terms;
    }
    return kind == Kind::unbiased ? sum / terms : sum;
  });
}

template <typename T, dimension_type D>
auto make(length_type rows, length_type columns, Striding layout)
{
  if constexpr (D == 1)
    return make_vector<T>(columns, layout);
  else
    return make_matrix<T>(rows, columns, layout);
}

template <template <typename, typename> class V, typename T, support_region_type Support>
void check_support(Axis rows, Axis columns, long decimation, Striding layout)
{
  CAPTURE(Support, rows.taps, rows.input, columns.taps, columns.input, decimation);
  constexpr auto D = impl::dim_of<V>;
  auto const kernel = make<T, D>(rows.taps, columns.taps, layout);
  auto const input = make<T, D>(rows.input, columns.input, layout);
  auto const h = randomise(kernel, 0.1, 1);
  auto const x = randomise(input, 0.1, 1);
  auto const domain = [](auto const& view) { return impl::domain_of(view.impl_sizes()); };
  auto const check = [&](Kind kind, long d, auto const& object, auto const&... arguments) {
    auto const output = make<T, D>(rows.outputs(Support, d), columns.outputs(Support, d), layout);
    CHECK(object.output_size() == domain(output));
    object(arguments..., output);
    check_each(values_of(output), by_definition(kind, Support, rows, columns, d, h, x),
               tolerance<T>(1e-5));
  };

  check(Kind::convolution, decimation,
        Convolution<V, nonsym, Support, T>(kernel, domain(input), decimation), input);
  if (decimation != 1)
    return;
  Correlation<V, Support, T> const correlation(domain(kernel), domain(input));
  check(Kind::biased, 1, correlation, biased, kernel, input);
  check(Kind::unbiased, 1, correlation, unbiased, kernel, input);
}

template <template <typename, typename> class V, typename T>
void check_supports(Axis rows, Axis columns, long decimation = 1, Striding layout = Striding::dense)
{
  check_support<V, T, support_full>(rows, columns, decimation, layout);
  check_support<V, T, support_same>(rows, columns, decimation, layout);
  check_support<V, T, support_min>(rows, columns, decimation, layout);
}

} // namespace

TEST_CASE("vectors are convolved and correlated over each support")
{
  ON_EACH_BACKEND;
  check_supports<const_Vector, float>(
      {}, GENERATE(Axis{1, 1}, Axis{6, 6}, Axis{6, 15}, Axis{6, 10'007}, Axis{131, 4099}),
      GENERATE(1, 4));
}

TEST_CASE("matrices are convolved and correlated over each support")
{
  ON_EACH_BACKEND;
  check_supports<const_Matrix, float>(GENERATE(Axis{1, 1}, Axis{4, 23}),
                                      GENERATE(Axis{1, 1}, Axis{5, 5}, Axis{3, 263}, Axis{67, 70}),
                                      GENERATE(1, 3));
}

TEST_CASE("convolution and correlation take any layout")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  check_support<const_Vector, float, support_same>({}, {6, 1031}, 1, layout);
  check_support<const_Matrix, float, support_same>({4, 23}, {3, 37}, 1, layout);
}

TEMPLATE_TEST_CASE("convolution and correlation take each value type", "", double, Cfloat, Cdouble)
{
  ON_EACH_BACKEND;
  check_support<const_Vector, TestType, support_full>({}, {7, 1031}, 1, Striding::dense);
  check_support<const_Matrix, TestType, support_full>({4, 23}, {3, 37}, 1, Striding::dense);
}

TEST_CASE("a symmetric kernel is unfolded in each dimension")
{
  ON_EACH_BACKEND;
  Matrix<float> const quarter(2, 2);
  set_values(quarter, {1, 2, 3, 4});
  Convolution<const_Matrix, sym_even_len_odd, support_full> const odd(quarter, Domain<2>(1, 1));
  check_each(values_of(odd(Matrix<float>(1, 1, 1.F), Matrix<float>(3, 3))),
             {1, 2, 1, 3, 4, 3, 1, 2, 1});
  CHECK(odd.kernel_size() == Domain<2>(3, 3));

  Convolution<const_Vector, sym_even_len_even, support_full> even(quarter.row(0), 1);
  auto const copy = even;
  even = copy;
  check_each(values_of(even(Vector<float>(1, 1.F), Vector<float>(4))), {1, 2, 2, 1});
  CHECK(even.filter_order() == Domain<1>(4));
  CHECK(even.input_size() == Domain<1>(1));
  CHECK(even.symmetry() == sym_even_len_even);
  CHECK(even.support() == support_full);
  CHECK(even.decimation() == 1);
}

TEST_CASE("a decimated minimal output may leave out the value that reaches past the input")
{
  ON_EACH_BACKEND;
  Vector<float> x(10);
  set_values(x, tabulate(10, [](double i) { return i; }));
  Convolution<const_Vector, nonsym, support_min> const sum(Vector<float>(3, 1.F), 10, 3);
  check_each(values_of(sum(x, Vector<float>(4))), {3, 12, 21, 9});
  check_each(values_of(sum(x, Vector<float>(3))), {3, 12, 21});
  CHECK_THROWS_WITH(sum(x, Vector<float>(2)), has_text("output_size() is 4"));
}

TEST_CASE("a convolution follows a pending producer, and may overwrite its input")
{
  ON_EACH_BACKEND;
  Vector<float> x(5000, 1.F);
  Convolution<const_Vector, nonsym, support_same> const sum(Vector<float>(3, 1.F), 5000);
  x *= 2.F;
  sum(x, x);
  check_each(values_of(x), tabulate(5000, [](index_type i) { return i % 4999 == 0 ? 4 : 6; }));
}

TEST_CASE("bad convolution sizes are named")
{
  Vector<float> const kernel(5, 1.F);
  using Minimal = Convolution<const_Vector, nonsym, support_min>;
  CHECK_THROWS_WITH(Minimal(kernel, 4),
                    has_text("a kernel of size 5 does not fit an input of size 4"));
  CHECK_THROWS_WITH(Minimal(kernel, 9, 0), has_text("the decimation is 0"));
  Correlation<const_Vector, support_same> const correlation(4, 5);
  CHECK_THROWS_WITH(correlation(biased, kernel, kernel, Vector<float>(5)),
                    has_text("reference_size() is 4"));
}
