#include "arrays/lines.hpp"

#include <clvsip/arrays.hpp>
#include <vsip/math.hpp>
#include <vsip/selgen.hpp>

#include <numbers>
#include <numeric>

using namespace vsip;
using namespace test;
using namespace clvsip;

namespace
{

Value total(Values const& line) { return std::accumulate(line.begin(), line.end(), Value()); }

std::size_t first_maximum(Values const& line)
{
  return std::ranges::max_element(
             line, {}, [](Value v) { return std::isnan(v.real()) ? -1e300 : v.real(); }) -
         line.begin();
}

template <dimension_type Axis, typename View>
void check_maxima(View const& view, auto indices, Extents const& sizes)
{
  auto const x = values_of(view);
  check_each(values_of(max_along<Axis>(view, indices)),
             each_line(x, sizes, Axis,
                       [](Values const& line) { return Values{line[first_maximum(line)]}; }));
  check_each(values_of(indices), each_line(x, sizes, Axis, [](Values const& line) {
               return Values{static_cast<double>(first_maximum(line))};
             }));
}

Values padded_dft(Values line, std::size_t length, int sign, std::size_t kept)
{
  line.resize(length);
  line = dft(line, {length}, 0, sign);
  line.resize(kept);
  return line;
}

} // namespace

TEST_CASE("sums, means and maxima drop the dimension that they work along")
{
  ON_EACH_BACKEND;
  auto const layout = GENERATE(Striding::dense, Striding::transposed);
  Extents const sizes{5, 37, 70};
  auto const cube = make_tensor<float>(5, 37, 70, layout);
  auto const x = randomise(cube);
  auto const sum = [](Values const& line) { return Values{total(line)}; };
  check_each(values_of(sum_along<0>(cube)), each_line(x, sizes, 0, sum), 1e-6);
  check_each(values_of(sum_along<2>(cube)), each_line(x, sizes, 2, sum), 2e-6);
  check_each(values_of(mean_along<1>(cube)), scaled(each_line(x, sizes, 1, sum), 1. / 37), 1e-6);
  check_maxima<1>(cube, make_matrix<index_type>(5, 70), sizes);
  check_maxima<2>(cube, make_matrix<index_type>(5, 37), sizes);
}

TEST_CASE("sums, maxima and running sums are right however the CPU's threads share them")
{
  Forced_backend const forced(Backend::cpu);
  // Few long lines, many short ones, and bands and parts that end early.
  auto const sizes = GENERATE(Extents{2, 3, 70'001}, Extents{3, 20'011, 5}, Extents{1, 4100, 67},
                              Extents{2, 19, 9001});
  auto const layout = GENERATE(Striding::dense, Striding::transposed);
  CAPTURE(sizes, layout);
  auto cube = make_tensor<float>(sizes[0], sizes[1], sizes[2], layout);
  randomise(cube);
  // Whole numbers add up exactly, and tie for the maximum.
  cube = floor(20.F * cube);
  auto const x = values_of(cube);
  auto const sum = [](Values const& line) { return Values{total(line)}; };
  auto const running = [](Values line) {
    std::partial_sum(line.begin(), line.end(), line.begin());
    return line;
  };
  check_each(values_of(sum_along<1>(cube)), each_line(x, sizes, 1, sum));
  check_each(values_of(sum_along<2>(cube)), each_line(x, sizes, 2, sum));
  check_maxima<1>(cube, make_matrix<index_type>(sizes[0], sizes[2]), sizes);
  check_maxima<2>(cube, make_matrix<index_type>(sizes[0], sizes[1]), sizes);
  Tensor<float> const sums(sizes[0], sizes[1], sizes[2]);
  cumsum<1>(cube, sums);
  check_each(values_of(sums), each_line(x, sizes, 1, running));
  cumsum<2>(cube, cube);
  check_each(values_of(cube), each_line(x, sizes, 2, running));
}

TEST_CASE("sums of a digitiser's integers do not wrap")
{
  ON_EACH_BACKEND;
  check_each(values_of(sum_along<1>(Matrix<short>(2, 16, 20'000))), Values(2, 320'000));
  check_each(values_of(sliding_sum(Vector<complex<short>>(5, {20'000, -20'000}), 4)),
             Values(2, {80'000, -80'000}));
}

TEST_CASE("a maximum of a long line skips NaN and takes the first of equals")
{
  ON_EACH_BACKEND;
  constexpr length_type length = 300'001;
  Matrix<float> rows(3, length, -2.F);
  rows.put(0, 0, poison<float>());
  rows.put(0, 250'000, -1);
  rows.put(0, 123'456, -1);
  rows.row(2) = poison<float>();
  check_maxima<1>(rows, Vector<index_type>(3), {3, length});
  check_each(values_of(sum_along<1>(rows > -2)), {2, 0, 0});
}

TEST_CASE("a sum joins the statements on both sides of it, and a broadcast costs nothing")
{
  Forced_backend const forced(Backend::opencl);
  Tensor<Cfloat> const cube(4, 6, 9, Cfloat(1, 1));
  Vector<float> const gains = ramp(0.F, 1.F, 6);
  Tensor<float> power(4, 6, 9);
  Matrix<float> levels(4, 9);
  Meter const meter;
  power = broadcast<1>(gains, cube) * magsq(cube);
  levels = 1 + sum_along<1>(power);
  CHECK(meter.read().kernel_launches == 1);
  check_each(values_of(levels), Values(36, 31));
  CHECK(power.get(3, 5, 8) == 10);
  CHECK(broadcast<2, 0>(levels.transpose() * 2, cube).get(3, 0, 8) == 62);
}

TEST_CASE("sliding sums are those of the definition, and a huge value spoils only its own")
{
  ON_EACH_BACKEND;
  auto const rows = make_matrix<float>(3, 1500, Striding::reversed);
  randomise(rows, 0, 1);
  rows.put(1, 700, 1e20F);
  auto const check = [&](auto const& sums, std::size_t axis, std::size_t length) {
    CAPTURE(axis, length);
    check_each(values_of(sums),
               each_line(values_of(rows), {3, 1500}, axis,
                         [&](Values const& line) {
                           return tabulate(line.size() - length + 1, [&](std::size_t i) {
                             return std::accumulate(&line[i], &line[i] + length, Value());
                           });
                         }),
               1e-6);
  };
  for (length_type const length : {1, 15, 16, 1023, 1500})
    check(sliding_sum(rows, length), 1, length);
  check(sliding_sum<0>(rows, 2), 0, 2);
}

TEST_CASE("a transform along any axis pads a short input and crops a short output")
{
  ON_EACH_BACKEND;
  Extents const sizes{6, 11, 20};
  Tensor<Cfloat> const cube(6, 11, 20);
  auto const x = randomise(cube);
  auto const check = [&](auto const& actual, Values const& input, std::size_t axis,
                         std::size_t length, int sign) {
    CAPTURE(axis, length);
    CHECK(relative_error(values_of(actual), each_line(input, sizes, axis, [&](Values const& line) {
                           return padded_dft(line, length, sign, actual.size(axis));
                         })) < 3e-6);
  };
  check(Fft_along<const_Tensor, Cfloat, Cfloat, 0>({6, 11, 20}, 1)(cube), x, 0, 6, -1);
  check(Fft_along<const_Tensor, Cfloat, Cfloat, 1, fft_inv>({6, 37, 20}, 1)(cube), x, 1, 37, 1);

  check(Fft_along<const_Tensor, Cfloat, Cfloat, 2>({6, 11, 20}, 1)(cube), x, 2, 20, -1);

  Tensor<Cfloat> const columns(6, 5, 20);
  Fft_along<const_Tensor, Cfloat, Cfloat, 1, fft_fwd, by_reference>({6, 16, 20}, 1)(cube, columns);
  check(columns, x, 1, 16, -1);

  Tensor<Cfloat> const bins(6, 11, 7);
  Fft_along<const_Tensor, float, Cfloat, 2, fft_fwd, by_reference>({6, 11, 32}, 1)(cube.real(),
                                                                                   bins);
  check(bins, values_of(cube.real()), 2, 32, -1);

  Fft_along<const_Tensor, Cfloat, Cfloat, 2, fft_fwd, by_reference>({6, 11, 64}, 1)(cube);
  check(cube, x, 2, 64, -1);

  // One cycle, from a spectrum of two bins.
  Vector<Cfloat> const tone = ramp(0.F, 0.5F, 2);
  check_each(values_of(Fft_along<const_Vector, Cfloat, float, 0, fft_inv>(12, 1)(tone)),
             tabulate(12, [](double n) { return std::cos(std::numbers::pi * n / 6); }), 1e-6);
}

TEST_CASE(
    "a real inverse transform pads a short spectrum, and makes the stores of the statement before")
{
  ON_EACH_BACKEND;
  length_type const length = GENERATE(21, 20'000);
  length_type const given = length / 3;
  Matrix<Cfloat> const input(2, given);
  Matrix<Cfloat> doubled(2, given);
  Matrix<float> signal(2, length);
  auto const x = randomise(input);

  doubled = 2.F * input;
  Fft_along<const_Matrix, Cfloat, float, 1, fft_inv, by_reference>({2, length}, 1)(doubled, signal);
  auto const expected = each_line(x, {2, given}, 1, [&](Values line) {
    line.front() /= 2;
    line = padded_dft(line, length, +1, length);
    return tabulate(length, [&](index_type i) { return 4 * line[i].real(); });
  });
  CHECK(relative_error(values_of(signal), expected) < 1e-6);
  check_each(values_of(doubled), scaled(x, 2));
}

TEST_CASE("a transform of a cropped or padded one sees just those values")
{
  ON_EACH_BACKEND;
  Vector<Cfloat> const input(24);
  Vector<Cfloat> const head(16);
  auto const x = randomise(input);
  Fft_along<const_Vector, Cfloat, Cfloat, 0, fft_fwd, by_reference>(24, 1)(input, head);
  Fft_along<const_Vector, Cfloat, Cfloat, 0> const same_length(16, 1);
  Fft_along<const_Vector, Cfloat, Cfloat, 0> const longer(24, 1);
  auto const result = longer(same_length(head));
  CHECK(relative_error(values_of(result),
                       padded_dft(padded_dft(padded_dft(x, 24, -1, 16), 16, -1, 16), 24, -1, 24)) <
        1e-6);
}

TEST_CASE("interpolation is linear between samples, and a sinc restores a band-limited signal")
{
  ON_EACH_BACKEND;
  auto const nan = poison<float>();
  auto const line = make_vector<float>(4, Striding::reversed);
  set_values(line, {2, 4, nan, 8});
  Matrix<float> const wanted(2, 5);
  set_values(wanted, {0, 0.25, 1, 3, 3.5, -0.5, -1e-12, -1e30,
                      std::numeric_limits<double>::infinity(), nan});
  check_each(values_of(interpolate_linear(line, wanted)), {2, 2.5, 4, 8, 4, 1, 2, 0, 0, nan});

  CHECK(std::abs(interpolate_linear(Vector<double>(2, 1.0), Vector<float>(1, -0.1F)).get(0) -
                 (1 - double{0.1F})) < 1e-15);

  auto const tone = [](std::size_t row, double t) {
    return std::polar(1.0, (0.5 + 0.6 * row) * t);
  };
  auto const rows = make_matrix<Cfloat>(3, 100, Striding::transposed);
  set_values(rows, tabulate(300, [&](std::size_t i) { return tone(i / 100, i % 100); }));
  Matrix<double> const places(3, 333);
  auto const t = randomise(places, 8, 91);
  check_each(values_of(interpolate_sinc(rows, places)),
             tabulate(999, [&](std::size_t i) { return tone(i / 333, t[i].real()); }), 5e-4);
}

TEST_CASE("sizes that do not fit are named")
{
  Matrix<float> const rows(3, 5, 0.F);
  CHECK_THROWS_WITH(broadcast<0>(Vector<float>(5), rows),
                    has_text("clvsip::broadcast: the sizes 5 and 3"));
  CHECK_THROWS_WITH(max_along<0>(rows, Vector<index_type>(3)), has_text("indices have size 3"));
  CHECK_THROWS_WITH(mean_along<1>(Matrix<float>(3, 0)), has_text("no values along dimension 1"));
  CHECK_THROWS_WITH(sliding_sum(rows, 6), has_text("from 1 to the view's 5"));
  CHECK_THROWS_WITH(interpolate_linear(rows, Matrix<float>(2, 5)), has_text("places 2 x 5"));
  CHECK_THROWS_WITH(interpolate_sinc(rows, rows, 1), has_text("radius is 1"));
  CHECK_THROWS_WITH((Fft_along<const_Matrix, float, Cfloat, 1>({3, 4}, 1)(rows)),
                    has_text("size 3 x 5"));
}
