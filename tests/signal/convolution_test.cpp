#include "support/test.hpp"

#include "operations/separable.hpp"

#include <vsip/math.hpp>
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

Values outer_product(Values const& column, Values const& row)
{
  return tabulate(column.size() * row.size(),
                  [&](std::size_t n) { return column[n / row.size()] * row[n % row.size()]; });
}

/// Returns how many kernels it launched.
template <typename T, support_region_type Support = support_same>
auto check_kernel(Values const& h, Axis rows, Axis columns, long decimation = 1,
                  Striding layout = Striding::dense)
{
  CAPTURE(rows.taps, rows.input, columns.taps, columns.input, decimation);
  Matrix<T> const kernel(rows.taps, columns.taps);
  set_values(kernel, h);
  auto const input = make_matrix<T>(rows.input, columns.input, layout);
  auto const output = make_matrix<T>(rows.outputs(Support, decimation),
                                     columns.outputs(Support, decimation), layout);
  auto const expected = by_definition(Kind::convolution, Support, rows, columns, decimation,
                                      values_of(kernel), randomise(input));
  Meter const meter;
  Convolution<const_Matrix, nonsym, Support, T>(kernel, Domain<2>(rows.input, columns.input),
                                                decimation)(input, output);
  CHECK(relative_error(values_of(output), expected) < tolerance<T>(1e-5));
  return meter.read().kernel_launches;
}

template <typename T>
Values separable_kernel(Axis rows, Axis columns)
{
  return outer_product(random_values(rows.taps, impl::Complex<T>),
                       random_values(columns.taps, impl::Complex<T>));
}

bool is_separable(Values const& h, std::size_t columns)
{
  std::vector<float> taps(h.size());
  std::ranges::transform(h, taps.begin(), [](Value tap) { return static_cast<float>(tap.real()); });
  return !impl::rank_one_factors<float>(taps, columns).empty();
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
  // Not every combination, because each size of kernel has its own programs.
  auto const [rows, columns, decimation] =
      GENERATE(table<Axis, Axis, long>({{{1, 1}, {1, 1}, 1},
                                        {{4, 23}, {1, 1}, 3},
                                        {{1, 1}, {67, 70}, 3},
                                        {{4, 23}, {5, 5}, 3},
                                        {{4, 23}, {3, 263}, 1},
                                        {{4, 23}, {3, 263}, 3}}));
  check_supports<const_Matrix, float>(rows, columns, decimation);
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

TEST_CASE("an image of many tiles is convolved")
{
  ON_EACH_BACKEND;
  check_kernel<float>(random_values(12, false), {4, 131}, {3, 4001});
}

TEST_CASE("a kernel is taken in chunks if it is large")
{
  ON_EACH_BACKEND;
  check_kernel<float>(random_values(37L * 19, false), {37, 45}, {19, 41});
  check_kernel<float, support_full>(random_values(37L * 41, false), {37, 45}, {41, 30}, 2);
  // Too many taps for constant memory.
  check_kernel<float>(random_values(131L * 129, false), {131, 9}, {129, 11});
}

TEST_CASE("a decimation may exceed the kernel and the image")
{
  ON_EACH_BACKEND;
  check_kernel<float, support_full>(random_values(6, false), {2, 45}, {3, 300}, GENERATE(7, 1000));
}

TEST_CASE("a template may be nearly as large as its image")
{
  ON_EACH_BACKEND;
  check_support<const_Matrix, float, support_min>({70, 73}, {65, 69}, GENERATE(1, 2),
                                                  Striding::dense);
}

TEST_CASE("a kernel is separable if it is a column times a row, to within rounding")
{
  auto h = separable_kernel<float>({7}, {5});
  CHECK(is_separable(h, 5));
  h[12] *= 1.0001;
  CHECK(!is_separable(h, 5));

  CHECK(is_separable({-1, 0, 1, -2, 0, 2, -1, 0, 1}, 3));
  CHECK(is_separable(tabulate(81,
                              [](int n) {
                                int const squared =
                                    (n / 9 - 4) * (n / 9 - 4) + (n % 9 - 4) * (n % 9 - 4);
                                return std::exp(static_cast<float>(squared) / -3.F);
                              }),
                     9));
  CHECK(!is_separable({0, 1, 0, 1, -4, 1, 0, 1, 0}, 3));
  CHECK(!is_separable({1, 0, 0, 0, 0, 1e-12}, 3));
  CHECK(!is_separable({1, 1, 1, 1, 1, poison<double>()}, 3));
  CHECK(!is_separable(Values(6), 3));
}

TEMPLATE_TEST_CASE("a small separable kernel takes one pass", "", float, Cdouble)
{
  ON_EACH_BACKEND;
  auto const layout = GENERATE(Striding::dense, Striding::transposed);
  Axis const rows{5, 41};
  Axis const columns{4, 263};
  CHECK(check_kernel<TestType>(separable_kernel<TestType>(rows, columns), rows, columns, 1,
                               layout) == (backend == Backend::opencl ? 1 : 0));
}

TEST_CASE("averaging huge values does not overflow midway")
{
  ON_EACH_BACKEND;
  Matrix<float> input(4, 4, 0.F);
  input(1, 1) = input(1, 2) = input(2, 1) = -3.4e38F;
  Convolution<const_Matrix, nonsym, support_min> const box(Matrix<float>(3, 3, 1.F / 9), {4, 4});
  check_each(values_of(box(input, Matrix<float>(2, 2))), Values(4, -3.4e38 / 3), 1e-6);
}

TEST_CASE("a long separable kernel takes a pass for each axis, unless it decimates enough")
{
  ON_EACH_BACKEND;
  Axis const rows{23, 31};
  Axis const columns{40, 45};
  auto const decimation = GENERATE(1, 2, 3);
  auto const layout = decimation == 2 ? Striding::transposed : Striding::dense;
  auto const launches = check_kernel<float, support_full>(separable_kernel<float>(rows, columns),
                                                          rows, columns, decimation, layout);
  CHECK(launches == (backend == Backend::cpu ? 0 : decimation == 3 ? 1 : 2));
}

TEST_CASE("a NaN spoils only the outputs that a tap brings it to")
{
  ON_EACH_BACKEND;
  Axis const rows{19, 45};
  Axis const columns{5, 41};
  Matrix<float> const kernel(rows.taps, columns.taps);
  Matrix<float> input(rows.input, columns.input);
  set_values(kernel, GENERATE_COPY(random_values(kernel.size(), false),
                                   separable_kernel<float>(rows, columns)));
  randomise(input);
  input(21, 17) = poison<float>();
  Convolution<const_Matrix, nonsym, support_same> const convolution(kernel, Domain<2>(45, 41), 2);
  auto expected = by_definition(Kind::convolution, support_same, rows, columns, 2,
                                values_of(kernel), values_of(input));
  for (auto& value : expected)
    value.imag(0);
  check_each(values_of(convolution(input, Matrix<float>(23, 21))), expected, 1e-5);
}

TEST_CASE("a 2-D convolution takes in an expression and the statement after it")
{
  ON_EACH_BACKEND;
  Axis const rows{4, 23};
  Axis const columns{3, 37};
  Matrix<float> const kernel(4, 3);
  Matrix<float> const x(23, 37);
  Matrix<float> y(23, 37);
  auto const h = randomise(kernel);
  auto const input = randomise(x);
  // The border is zero after the expression, not before.
  auto const sums = by_definition(Kind::convolution, support_same, rows, columns, 1, h,
                                  tabulate(x.size(), [&](auto n) { return input[n] + 1.0; }));
  Convolution<const_Matrix, nonsym, support_same> const convolution(kernel, Domain<2>(23, 37));
  Meter const meter;
  convolution(x + 1.F, y);
  y *= x;
  CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? 1 : 0));
  check_each(values_of(y), tabulate(x.size(), [&](auto n) { return sums[n] * input[n]; }), 1e-5);

  y = x + 1.F;
  check_each(values_of(convolution(y, y)), sums, 1e-5);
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
