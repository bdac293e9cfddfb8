#include "arrays/lines.hpp"

#include <clvsip/arrays.hpp>

#include <numeric>

using namespace vsip;
using namespace test;

namespace
{

/// The stable order, with NaN last.
Values order_of(Values const& line)
{
  std::vector<std::size_t> order(line.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    auto const value = line[i].real();
    return std::isnan(value) ? std::pair(1, 0.0) : std::pair(0, value);
  });
  return tabulate(order.size(), [&](std::size_t i) { return static_cast<double>(order[i]); });
}

Values sorted(Values const& line)
{
  auto const order = order_of(line);
  return tabulate(line.size(),
                  [&](std::size_t i) { return line[static_cast<std::size_t>(order[i].real())]; });
}

/// In place, along the rows. Half of the values are repeated.
template <typename T>
void check_with_indices(length_type rows, length_type columns, double extent,
                        Striding layout = Striding::dense)
{
  CAPTURE(rows, columns);
  auto const view = make_matrix<T>(rows, columns, layout);
  auto x = random_values(view.size(), false, std::is_signed_v<T> ? -extent : 0, extent);
  for (std::size_t i = 0; i < x.size(); i += 2)
    x[i] = x[i / 16];
  if constexpr (std::is_floating_point_v<T>)
  {
    x[x.size() / 2] = x[0] = -poison<double>();
    x[x.size() / 3] = -std::numeric_limits<double>::infinity();
  }
  set_values(view, x);
  x = values_of(view);

  auto const indices = make_matrix<index_type>(rows, columns);
  clvsip::sort(view, view, indices);
  check_each(values_of(view), each_line(x, {rows, columns}, 1, sorted));
  check_each(values_of(indices), each_line(x, {rows, columns}, 1, order_of));
}

Values middle_of(Values line)
{
  line = sorted(line);
  return {(line[(line.size() - 1) / 2] + line[line.size() / 2]) / 2.};
}

} // namespace

TEST_CASE("many short rows are sorted stably, with their indices")
{
  ON_EACH_BACKEND;
  check_with_indices<float>(3, 1, 1);
  check_with_indices<float>(301, 33, 1, Striding::transposed);
  check_with_indices<double>(5, 256, 1e200);
  check_with_indices<short>(2, 1000, 30'000, Striding::reversed);
}

TEST_CASE("long lines are sorted stably, with their indices")
{
  ON_EACH_BACKEND;
  check_with_indices<float>(1, 70'001, 1);
  check_with_indices<double>(3, 4097, 1e200);
  check_with_indices<unsigned char>(2, 7680, 255);
}

TEST_CASE("a sort joins the statements on both sides of it")
{
  ON_EACH_BACKEND;
  auto const length = GENERATE(as<length_type>(), 50, 20'000);
  Matrix<int> columns(length, 3);
  Matrix<int> result(length, 3);
  auto const x = randomise(columns, -1e9, 1e9);
  Meter const meter;
  columns = -columns;
  clvsip::sort<0>(columns, result);
  result = -result;
  // The radix sort has four kernels for each byte.
  CHECK(meter.read().kernel_launches == (backend == Backend::cpu ? 0U : length == 50 ? 1U : 16U));
  check_each(values_of(columns), scaled(x, -1));
  check_each(values_of(result), scaled(each_line(scaled(x, -1), {length, 3}, 0, sorted), -1));
}

TEST_CASE("a median is the middle value, or the mean of the middle two")
{
  ON_EACH_BACKEND;
  Tensor<float> const cube(9, 20, 50);
  auto const x = randomise(cube);
  check_each(values_of(clvsip::median_along<0>(cube)), each_line(x, {9, 20, 50}, 0, middle_of));
  check_each(values_of(clvsip::median_along<1>(cube)), each_line(x, {9, 20, 50}, 1, middle_of),
             1e-7);
  check_each({clvsip::median(cube)}, middle_of(x), 1e-7);
  CHECK(clvsip::median(Vector<float>(2, 3e38F)) == 3e38F);
}

TEST_CASE("a median skips NaN")
{
  ON_EACH_BACKEND;
  length_type const length = GENERATE(1, 50, 5001);
  length_type const lines = 5;
  auto x = random_values(lines * length, false);
  // From no NaN in the first line, to nothing else in the last.
  for (index_type line = 1; line != lines; ++line)
    for (index_type i = 0; i < length; i += lines - line)
      x[line * length + i] = i % 2 ? NAN : -NAN;
  Matrix<float> const m(lines, length);
  set_values(m, x);
  auto const middle = [](Values line) {
    std::erase_if(line, [](Value value) { return std::isnan(value.real()); });
    return line.empty() ? Values{NAN} : middle_of(line);
  };
  check_each(values_of(clvsip::median_along<1>(m)), each_line(x, {lines, length}, 1, middle), 1e-7);
  check_each({clvsip::median(m)}, middle(x), 1e-7);
}

TEST_CASE("a sort that cannot work is refused, and an empty one does nothing")
{
  Vector<index_type> const numbers(4, 0);
  CHECK_THROWS_WITH(clvsip::sort(numbers, Vector<index_type>(3)), has_text("sizes 4 and 3"));
  CHECK_THROWS_WITH(clvsip::sort(numbers, numbers, numbers), has_text("overlap"));
  CHECK_THROWS_WITH(clvsip::median(Vector<float>(0)), has_text("no values"));
  CHECK_NOTHROW(clvsip::sort(Vector<float>(0), Vector<float>(0)));
}
