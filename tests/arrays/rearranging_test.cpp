// Views in other shapes, and the functions that move elements. The meanings are NumPy's.

#include "arrays/lines.hpp"

#include <clvsip/arrays.hpp>
#include <vsip/selgen.hpp>

#include <numbers>
#include <numeric>

using namespace vsip;
using namespace test;
using namespace clvsip;

namespace
{

template <typename T>
Vector<T> vector_of(std::vector<T> const& values)
{
  Vector<T> vector(values.size());
  for (index_type i = 0; i != values.size(); ++i)
    vector.put(i, values[i]);
  return vector;
}

/// Whether the elements, in row-major order, lie evenly along each of those sizes.
bool has_strides(Values const& places, Extents const& sizes)
{
  std::size_t step = 1;
  for (auto d = sizes.size(); d-- != 0; step *= sizes[d])
    for (std::size_t n = 0; n != places.size(); ++n)
      if (n / step % sizes[d] != 0 && places[n] - places[n - step] != places[step] - places[0])
        return false;
  return true;
}

Values unwrapped(Values line, double period)
{
  auto const own = line;
  double correction = 0;
  for (std::size_t i = 1; i != line.size(); ++i)
  {
    auto const jump = (own[i] - own[i - 1]).real();
    correction += std::remainder(jump, period) - jump;
    line[i] += correction;
  }
  return line;
}

} // namespace

TEST_CASE("a reshaped view shares its elements, and takes no kernel")
{
  ON_EACH_BACKEND;
  Tensor<float> cube(4, 30, 50);
  auto const values = randomise(cube);
  Meter const meter;
  auto lines = reshape(cube, -1, 50);
  CHECK(lines.size(0) == 120);
  flatten(lines) *= 2.F;
  CHECK(meter.read().kernel_launches == (is_on_device() ? 1 : 0));
  check_each(values_of(cube), scaled(values, 2));
  check_each(values_of(reshape(cube + cube, 60, 2, 50)), scaled(values, 4));
  STATIC_REQUIRE(!impl::Writable<decltype(flatten(const_Tensor<float>(cube))), 1, float>);
}

TEST_CASE("reshape succeeds exactly where the elements are evenly spaced")
{
  Tensor<int> whole(8, 6, 12);
  flatten(whole) = ramp(0, 1, whole.size());
  auto const part = GENERATE(Domain<3>(4, 6, 12), Domain<3>({7, -1, 8}, {5, -1, 6}, {10, -2, 6}),
                             Domain<3>({0, 2, 4}, 6, 12), Domain<3>(8, 3, 12), Domain<3>(8, 6, 6),
                             Domain<3>(6, 1, 12), Domain<3>(8, 6, 1));
  for (auto const& view : {whole(part).transpose<0, 1, 2>(), whole(part).transpose<1, 0, 2>()})
  {
    auto const places = values_of(view);
    for (std::size_t a = 1; a <= view.size(); ++a)
      for (std::size_t b = 1; a * b <= view.size(); ++b)
        if (Extents const sizes{a, b, view.size() / (a * b)}; view.size() % (a * b) != 0)
          continue;
        else if (has_strides(places, sizes))
          REQUIRE(values_of(reshape(view, a, b, sizes[2])) == places);
        else
          REQUIRE_THROWS_WITH(reshape(view, a, b, sizes[2]), has_text("Copy it to a new view"));
  }
}

TEST_CASE("reshape names sizes that do not agree")
{
  Matrix<float> const m(3, 4, 0.F);
  CHECK_THROWS_WITH(reshape(m, 5, -1), "clvsip::reshape: a view of size 3 x 4 has 12 elements, "
                                       "which cannot be arranged as 5 x -1.");
  CHECK_THROWS_WITH(reshape(m, -1, -1), has_text("only one may be negative"));
  CHECK_THROWS_WITH(reshape(m, 0, -1), has_text("cannot be arranged"));
  CHECK_THROWS_WITH(reshape(m, 12, 1 + (1LL << 62)), has_text("cannot be arranged"));
  CHECK(reshape(Matrix<float>(0, 4), 2, -1, 7).size(1) == 0);
}

TEST_CASE("sliding windows overlap, and feed other work with no copy")
{
  ON_EACH_BACKEND;
  Matrix<float> const x(41, 1003);
  auto const values = randomise(x);
  Meter const meter;
  Matrix<float> const sums = sum_along<2>(sliding_window(2.F * x, 5, 3));
  CHECK(meter.read().kernel_launches == (is_on_device() ? 1 : 0));
  check_each(values_of(sums),
             each_line(values, {41, 1003}, 1,
                       [](Values const& line) {
                         return tabulate(333, [&](std::size_t i) {
                           return 2.0 * std::accumulate(&line[3 * i], &line[3 * i + 5], Value());
                         });
                       }),
             1e-6);

  auto const down = sliding_window<0>(x, 40);
  CHECK(down.impl_sizes() == impl::Sizes<3>{2, 1003, 40});
  CHECK(down.get(1, 7, 39) == x.get(40, 7));
  CHECK_THROWS_WITH(sliding_window(x, 1004),
                    has_text("clvsip::sliding_window: the length is 1004"));
  CHECK_THROWS_WITH(sliding_window(x, 4, 0), has_text("step is 0"));
}

TEST_CASE("take picks along any dimension, and counts negative indices from the end")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT_ON_THE_HOST;
  auto const x = make_tensor<Cfloat>(7, 31, 11, layout);
  auto const values = randomise(x);
  std::vector const wanted{6, -7, 0, 3, 3, -1};
  auto const indices = vector_of(wanted);
  auto const taken = [&](std::size_t axis) {
    return each_line(values, {7, 31, 11}, axis, [&](Values const& line) {
      return tabulate(6,
                      [&](std::size_t n) { return line[(wanted[n] + line.size()) % line.size()]; });
    });
  };
  check_each(values_of(take(x, indices)), taken(0));
  check_each(values_of(take<1>(x, indices)), taken(1));
  check_each(values_of(take<2>(x, indices)), taken(2));

  auto const blocks = take<0>(x(whole_domain, whole_domain, 0), reshape(indices, 2, 3));
  CHECK(blocks.impl_sizes() == impl::Sizes<3>{2, 3, 31});
  check_each(values_of(blocks), values_of(take(x, indices)(whole_domain, whole_domain, 0)));
}

TEST_CASE("take refuses, wraps or clips an index outside the view")
{
  ON_EACH_BACKEND;
  Vector<float> const x = ramp(0.F, 1.F, 5);
  constexpr auto huge = std::numeric_limits<index_type>::max();
  auto const far = vector_of<std::int64_t>({-11, -6, 5, 12, INT64_MIN});
  auto const unsigned_far = vector_of<index_type>({2, huge - 1});
  for (auto const index : {-6, 5})
    CHECK_THROWS_AS(take(x, vector_of<int>({0, index})), std::out_of_range);
  CHECK_THROWS_WITH(take(x, unsigned_far), "clvsip::take: element 1 of the indices lies outside "
                                           "dimension 0, whose size is 5.");
  CHECK_THROWS_AS(take(Vector<float>(0), far, Out_of_range::wrap), std::out_of_range);
  CHECK(take(x, Vector<int>(0)).size() == 0);

  check_each(values_of(take(x, far, Out_of_range::wrap)), {4, 4, 0, 2, 2});
  check_each(values_of(take(x, unsigned_far, Out_of_range::wrap)), {2, 4});
  check_each(values_of(take(x, unsigned_far, Out_of_range::clip)), {2, 4});
  Meter const meter;
  Vector<float> const doubled = 2.F * take(x, far, Out_of_range::clip);
  auto const used = meter.read();
  CHECK(used.kernel_launches == (is_on_device() ? 1 : 0));
  CHECK(used.bytes_to_host == 0);
  check_each(values_of(doubled), {0, 0, 8, 8, 0});
}

TEST_CASE("fftshift and its inverse go along one dimension or all")
{
  ON_EACH_BACKEND;
  auto const columns = GENERATE(as<length_type>(), 1, 4, 1001);
  Matrix<float> const x(5, columns);
  auto const values = randomise(x);
  auto const rolled = [&](Values const& from, std::size_t axis, bool back) {
    return each_line(from, {5, columns}, axis, [&](Values line) {
      auto const half = std::ssize(line) / 2;
      std::ranges::rotate(line, back ? line.begin() + half : line.end() - half);
      return line;
    });
  };
  check_each(values_of(fftshift<0>(x)), rolled(values, 0, false));
  check_each(values_of(ifftshift<1>(x)), rolled(values, 1, true));
  check_each(values_of(fftshift(x)), rolled(rolled(values, 0, false), 1, false));
  check_each(values_of(ifftshift(fftshift(x))), values);
}

TEST_CASE("min_along skips NaN, gives the first place, and takes every integer")
{
  ON_EACH_BACKEND;
  constexpr auto nan = std::numeric_limits<float>::quiet_NaN();
  Vector<index_type> const places(3);
  auto const reals = vector_of<float>({nan, 2, -1, -1, nan, nan, nan, nan, 5, 4, 3, 9});
  check_each(values_of(min_along<1>(reshape(reals, 3, 4), places)), {-1, nan, 3});
  check_each(values_of(places), {2, 0, 2});
  check_each(values_of(min_along<0>(reshape(vector_of<int>({INT_MIN, INT_MAX, 0, INT_MAX}), 2, 2))),
             {INT_MIN, INT_MAX});
  check_each(values_of(min_along<0>(reshape(vector_of<std::uint8_t>({0, 255, 1, 254}), 2, 2))),
             {0, 254});
}

TEST_CASE("unwrap restores a phase along either dimension")
{
  ON_EACH_BACKEND;
  constexpr auto turn = 2 * std::numbers::pi;
  Matrix<double> const phase(37, 5003);
  auto const values = randomise(phase, -20, 20);
  check_each(values_of(unwrap(phase)),
             each_line(values, {37, 5003}, 1, [](Values const& x) { return unwrapped(x, turn); }),
             1e-11);
  check_each(values_of(unwrap<0>(phase, 3)),
             each_line(values, {37, 5003}, 0, [](Values const& x) { return unwrapped(x, 3); }),
             1e-11);

  // These are NumPy's, for jumps of half a period and of one and a half.
  check_each(values_of(unwrap(vector_of<float>({0, 180, 0, 540, 0}), 360)), {0, 180, 0, 180, 0});
  check_each(values_of(unwrap(Vector<float>(1, 9.F))), {9});
  CHECK_THROWS_WITH(unwrap(phase, 0), has_text("clvsip::unwrap: the period is 0"));
}

TEST_CASE("round, abs and log2 are NumPy's")
{
  ON_EACH_BACKEND;
  auto const copies = GENERATE(as<length_type>(), 1, 300);
  auto const repeated = [&](auto const& row) {
    return broadcast<1>(row, Domain<2>(copies, row.size()));
  };
  auto const check_rows = [](auto const& result, Values const& expected) {
    check_each(values_of(Matrix<Cdouble>(result).row(result.size(0) - 1)), expected, 1e-6);
  };
  auto const x = repeated(vector_of<float>({0.5, 1.5, 2.5, -3.5, 0.49999997F, 8'388'609}));
  check_rows(round(x), {0, 2, 2, -4, 0, 8'388'609});
  check_rows(log2(abs(x)),
             tabulate(6, [&](auto i) { return std::log2(std::abs(double{x.get(0, i)})); }));
  auto const z = repeated(vector_of<Cfloat>({{2.5, -1.5}, {0, 8}}));
  check_rows(round(z), {{2, -2}, {0, 8}});
  check_rows(abs(z), {std::sqrt(8.5), 8});
  check_rows(log2(z), {std::log(Value(2.5, -1.5)) / std::log(2.0),
                       {3, std::numbers::pi / 2 / std::log(2.0)}});
  check_rows(round(abs(repeated(vector_of<std::int8_t>({-128, 7})))), {128, 7});
}
