// The paths of the CPU backend's filters and products. CTest also runs this file with other vector
// instructions and numbers of threads.

#include "support/process.hpp"
#include "support/test.hpp"

#include <vsip/math.hpp>
#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

namespace
{

/// Of a full convolution, with `columns` values in each row of the input.
Value convolved(Values const& taps, length_type tap_columns, Values const& input,
                length_type columns, index_type i, index_type j)
{
  Value sum;
  for (std::size_t t = 0; t != taps.size(); ++t)
    if (auto const y = i - t / tap_columns, x = j - t % tap_columns;
        y < input.size() / columns && x < columns)
      sum += taps[t] * input[y * columns + x];
  return sum;
}

/// Checks the start and the end, and a sample of what lies between.
template <typename View>
void check_sample(View const& view, auto const& expected_at)
{
  auto const all = values_of(view);
  Values actual;
  Values expected;
  for (std::size_t i = 0; i < all.size(); i += i < 70 || i + 170 > all.size() ? 1 : 97)
  {
    actual.push_back(all[i]);
    expected.push_back(expected_at(i));
  }
  CHECK(relative_error(actual, expected) < tolerance<typename View::value_type>(1e-6));
  CHECK(std::ranges::none_of(all, [](Value value) { return std::isnan(value.real()); }));
}

} // namespace

TEMPLATE_TEST_CASE("a long signal is filtered in blocks", "", float, Cfloat, double, Cdouble)
{
  Forced_backend const forced(Backend::cpu);
  auto const [length, decimation, layout] =
      GENERATE(table<length_type, length_type, Striding>({{17, 1, Striding::dense},
                                                          {31, 2, Striding::strided},
                                                          {40, 4, Striding::dense},
                                                          {300, 1, Striding::dense},
                                                          {700, 3, Striding::reversed},
                                                          {600, 50, Striding::dense}}));
  CAPTURE(length, decimation, layout);
  length_type const n = 20'011;
  Vector<TestType> const kernel(length);
  auto const x = make_vector<TestType>(n, layout);
  auto const taps = randomise(kernel);
  auto const input = randomise(x);
  Convolution<const_Vector, nonsym, support_full, TestType> const convolve(kernel, n, decimation);
  auto const y = make_vector<TestType>(convolve.output_size().size(), layout);
  convolve(x, y);
  check_sample(y, [&, step = decimation](index_type k) {
    return convolved(taps, taps.size(), input, n, 0, k * step);
  });
}

TEST_CASE("overlap-save keeps a NaN to the outputs that it is a term of")
{
  Forced_backend const forced(Backend::cpu);
  length_type const taps = 200;
  length_type const n = 9000;
  auto const at = GENERATE(as<index_type>(), 0, 1500, 5000);
  auto const decimation = GENERATE(as<length_type>(), 1, 2);
  Vector<float> const x(n, 1.F);
  Vector<float> const y(n / decimation);
  x.put(at, poison<float>());
  Fir<float>(Vector<float>(taps, 1.F), n, decimation)(x, y);
  check_each(values_of(y),
             tabulate(y.size(),
                      [&](index_type k) {
                        auto const i = k * decimation;
                        return i - at < taps ? poison<double>()
                                             : static_cast<double>(std::min(i + 1, taps));
                      }),
             1e-4);
}

TEMPLATE_TEST_CASE("a large image is convolved in patches", "", float, Cdouble)
{
  Forced_backend const forced(Backend::cpu);
  auto const is_separable = GENERATE(false, true);
  auto const decimation = GENERATE(as<length_type>(), 1, 2);
  CAPTURE(is_separable, decimation);
  length_type const columns = 601;
  Matrix<TestType> const kernel(3, 9);
  Matrix<TestType> const x(110, columns);
  auto const taps =
      is_separable ? tabulate(27,
                              [](index_type t) {
                                return static_cast<int>(t / 9 + 1) * static_cast<int>(t % 9 + 2);
                              })
                   : randomise(kernel);
  set_values(kernel, taps);
  auto const input = randomise(x);
  Convolution<const_Matrix, nonsym, support_full, TestType> const convolve(
      kernel, Domain<2>(110, columns), decimation);
  auto const y =
      make_matrix<TestType>(convolve.output_size()[0].size(), convolve.output_size()[1].size());
  convolve(x, y);
  check_sample(y, [&](index_type k) {
    return convolved(taps, 9, input, columns, k / y.size(1) * decimation,
                     k % y.size(1) * decimation);
  });
}

TEMPLATE_TEST_CASE("a product has whole and ragged blocks, in several slabs and patches", "", float,
                   Cfloat, double, Cdouble)
{
  Forced_backend const forced(Backend::cpu);
  auto const layout = GENERATE(Striding::dense, Striding::transposed);
  CAPTURE(layout);
  length_type const terms = 261;
  length_type const columns = 275;
  auto const a = make_matrix<TestType>(29, terms, layout);
  auto const b = make_matrix<TestType>(terms, columns, layout);
  auto const left = randomise(a);
  auto const right = randomise(b);
  check_sample(prod(a, b), [&](index_type i) {
    Value sum;
    for (index_type k = 0; k != terms; ++k)
      sum += left[i / columns * terms + k] * right[k * columns + i % columns];
    return sum;
  });
}

TEST_CASE("results have the same bits in every run, on any number of threads")
{
  auto const digests = [](std::string const& threads) {
    return run_program({"signal_digests"}, {"CLVSIP_BACKEND=cpu", "CLVSIP_THREADS=" + threads});
  };
  auto const alone = digests("1");
  REQUIRE(alone.status == 0);
  CHECK(std::ranges::count(alone.out, '\n') == 8);
  CHECK(digests("2").out == alone.out);
  CHECK(digests("7").out == alone.out);
}

TEST_CASE("a million taps in direct form meet the contract")
{
  Forced_backend const forced(Backend::cpu);
  length_type const taps = 1'000'000;
  Correlation<const_Vector, support_min, float> correlate((Domain<1>(taps)), Domain<1>(taps + 1));
  Vector<float> sums(2);
  correlate(biased, Vector<float>(taps, 1.F), Vector<float>(taps + 1, 0.1F), sums);
  CHECK(relative_error(values_of(sums), Values(2, 1e5)) < 1e-5);
}

TEST_CASE("an output that is one element over and over keeps the last value")
{
  Forced_backend const forced(Backend::cpu);
  length_type const n = 1 << 20;
  Vector<float> x(n, 1.F);
  x.put(n - 1, 2);
  Fir<float, nonsym, state_no_save> sum_of_8(Vector<float>(8, 1.F), n);
  Vector<float> last(1);
  for (int run = 0; run != 30; ++run)
  {
    sum_of_8(x, last(Domain<1>(0, 0, n)));
    CHECK(last.get(0) == 9);
  }
}
