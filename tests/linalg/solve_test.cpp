// The batched solvers.

#include "linalg/batch.hpp"

using namespace test;
using namespace vsip;

namespace
{

enum class Method : std::uint8_t { cholesky, qr };

Vector<bool> solve(Method method, auto const& a, auto const& b, auto const& x)
{
  return method == Method::qr ? clvsip::batch_qr_solve(a, b, x)
                              : clvsip::batch_cholesky_solve(a, b, x);
}

/// By Gauss-Jordan elimination, for a positive definite `a`.
Matrices eliminate(Matrices a, Matrices b)
{
  for (std::size_t m = 0; m != a.count; ++m)
    for (std::size_t k = 0; k != a.rows; ++k)
      for (std::size_t i = 0; i != a.rows; ++i)
      {
        auto const factor = i == k ? 0 : a(m, i, k) / a(m, k, k);
        for (auto j = k; j != a.columns; ++j)
          a(m, i, j) -= factor * a(m, k, j);
        for (std::size_t j = 0; j != b.columns; ++j)
          b(m, i, j) -= factor * b(m, k, j);
      }
  b.for_each([&](auto m, auto i, auto j) { b(m, i, j) /= a(m, i, i); });
  return b;
}

struct System_sizes
{
  std::size_t count;
  std::size_t rows;
  std::size_t columns;
  std::size_t sides;
};

/// Well-conditioned systems that are exact in float, and their solutions.
struct Systems
{
  Method method;
  Matrices a;
  Matrices b;
  Matrices x;
};

template <typename T>
Systems pose(Method method, System_sizes const& sizes)
{
  auto a = random_matrices<T>(sizes.count, sizes.rows, sizes.columns);
  auto const b = random_matrices<T>(sizes.count, sizes.rows, sizes.sides);
  a.for_each([&](auto m, auto i, auto j) {
    if (i == j)
      a(m, i, j) = static_cast<float>(a(m, i, j).real() + 3 * std::sqrt(sizes.rows));
    else if (i < j && method == Method::cholesky)
      a(m, i, j) = std::conj(a(m, j, i));
  });
  return {method, a, b,
          method == Method::qr ? eliminate(adjoint(a) * a, adjoint(a) * b) : eliminate(a, b)};
}

/// The systems in `failures` must give false and zeros, and all others their solution.
template <typename T>
void check(Systems const& systems, std::vector<std::size_t> const& failures = {},
           Striding layout = Striding::dense, double in_float = 2e-6)
{
  auto const& [method, a, b, expected] = systems;
  CAPTURE(method, a.rows, a.columns, b.columns);
  auto const x = make_tensor<T>(a.count, a.columns, b.columns, layout);
  auto const solved = solve(method, tensor_of<T>(a, layout), tensor_of<T>(b, layout), x);
  REQUIRE(solved.size() == a.count);
  auto const actual = values_of(x);
  for (std::size_t m = 0; m != a.count; ++m)
  {
    CAPTURE(m);
    auto const part = [&, size = x.size() / x.size(0)](Values const& all) {
      return Values(all.begin() + m * size, all.begin() + (m + 1) * size);
    };
    bool const fails = std::ranges::count(failures, m) != 0;
    CHECK(solved.get(m) == !fails);
    if (fails)
      check_each(part(actual), Values(part(actual).size()));
    else
      CHECK(relative_error(part(actual), part(expected.values)) < tolerance<T>(in_float));
  }
}

System_sizes small_sizes(Method method, std::size_t count)
{
  return {count, method == Method::qr ? 9U : 5U, 5, 2};
}

} // namespace

#define BY_EACH_METHOD auto const method = GENERATE(Method::cholesky, Method::qr)

TEST_CASE("batched solves are right from one unknown to systems that outgrow local memory",
          "[launch_shapes]")
{
  ON_EACH_BACKEND;
  using enum Method;
  check<float>(pose<float>(cholesky, {70, 1, 1, 1}));
  check<Cfloat>(pose<Cfloat>(cholesky, {5, 32, 32, 1}));
  check<Cdouble>(pose<Cdouble>(cholesky, {19, 37, 37, 3}));
  check<double>(pose<double>(qr, {33, 3, 3, 7}));
  check<float>(pose<float>(qr, {3, 700, 2, 1}));
  check<Cfloat>(pose<Cfloat>(qr, {2, 128, 64, 1}));
}

TEST_CASE("batched solves take any strides")
{
  ON_EACH_BACKEND;
  BY_EACH_METHOD;
  auto const layout = GENERATE(Striding::strided, Striding::reversed, Striding::transposed);
  CAPTURE(layout);
  check<Cfloat>(pose<Cfloat>(method, small_sizes(method, 11)), {}, layout);
}

TEST_CASE("a system that fails gives false and zeros, and spares its neighbours")
{
  ON_EACH_BACKEND;
  BY_EACH_METHOD;
  auto systems = pose<Cfloat>(method, small_sizes(method, 19));
  auto& a = systems.a;
  auto const infinity = std::numeric_limits<double>::infinity();
  a(0, 3, 1) = std::nan("");
  a(2, 4, 4) = infinity;
  a(4, 4, 0) = {0, -infinity};
  systems.b(6, 2, 1) = std::nan("");
  systems.b(8, 4, 0) = infinity;
  auto const full_rank = a;
  a.for_each([&](auto m, auto i, auto j) {
    if (m == 10)
      a(m, i, j) = 0;
    if (m == 12) // a repeated column, which for a Hermitian matrix is a repeated row too
      a(m, i, j) = full_rank(m, i == 4 && method == Method::cholesky ? 1 : i, j == 4 ? 1 : j);
    if (m == 14)
      a(m, i, j) *= 1e-30;
  });
  systems.b(14, 0, 0) = 1e30; // the solution overflows
  std::vector<std::size_t> failures{0, 2, 4, 6, 8, 10, 12, 14};
  if (method == Method::cholesky)
  {
    a(18, 2, 2) *= -1;
    failures.push_back(18);
  }
  check<Cfloat>(systems, failures);
}

TEST_CASE("Cholesky's method reads neither the upper triangle nor an imaginary diagonal")
{
  ON_EACH_BACKEND;
  auto systems = pose<Cfloat>(Method::cholesky, small_sizes(Method::cholesky, 3));
  systems.a.for_each([&](auto m, auto i, auto j) {
    if (auto& entry = systems.a(m, i, j); i <= j)
      entry = {i == j ? entry.real() : std::nan(""), std::nan("")};
  });
  check<Cfloat>(systems);
}

TEST_CASE("neither the solutions nor the flags depend on the scale of the data")
{
  ON_EACH_BACKEND;
  BY_EACH_METHOD;
  auto systems = pose<Cfloat>(method, small_sizes(method, 3));
  auto& a = systems.a;
  // The first system is tiny, the second huge, and the third has a huge and a tiny unknown.
  auto const whole = [](std::size_t m) { return m == 0 ? 0x1p-90 : m == 1 ? 0x1p100 : 1; };
  auto const column = [](std::size_t m, std::size_t j) {
    return m != 2 || j > 1 ? 1 : j == 0 ? 0x1p40 : 0x1p-40;
  };
  auto const row = [&](auto m, auto i) { return method == Method::qr ? 1 : column(m, i); };
  a.for_each([&](auto m, auto i, auto j) { a(m, i, j) *= whole(m) * row(m, i) * column(m, j); });
  systems.b.for_each([&](auto m, auto i, auto j) { systems.b(m, i, j) *= whole(m) * row(m, i); });
  systems.x.for_each([&](auto m, auto i, auto j) { systems.x(m, i, j) /= column(m, i); });
  check<Cfloat>(systems);
}

TEST_CASE("QR does not square the condition number")
{
  ON_EACH_BACKEND;
  // Columns that agree to 1 part in 4096, in sums that are exact in float.
  auto systems = pose<Cfloat>(Method::qr, small_sizes(Method::qr, 4));
  systems.a.for_each(
      [&](auto m, auto i, auto j) { systems.a(m, i, j) = Value(1 + (i == j ? 0x1p-12 : 0), 1); });
  systems.x.for_each([&](auto m, auto i, auto j) { systems.x(m, i, j) = Value(i + j, m); });
  systems.b = systems.a * systems.x;
  check<Cfloat>(systems, {}, Striding::dense, 1e-2);
}

TEST_CASE("a solve takes expressions and vectors, and a later statement joins its kernel")
{
  ON_EACH_BACKEND;
  auto const systems = pose<float>(Method::cholesky, {300, 4, 4, 1});
  auto const a = tensor_of<float>(systems.a);
  Matrix<float> b(300, 4);
  set_values(b, systems.b.values);

  Matrix<float> const x(300, 4);
  Matrix<float> doubled(300, 4);
  Meter const meter;
  auto const solved = clvsip::batch_cholesky_solve(4.F * a, b, x);
  doubled = 2.F * x;
  CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? 1 : 0));
  CHECK(relative_error(values_of(doubled), scaled(systems.x.values, 0.5)) < 2e-6);

  Matrix<double> wide(300, 4);
  clvsip::batch_cholesky_solve(a, -b, wide);
  CHECK(relative_error(values_of(wide), scaled(systems.x.values, -1)) < 1e-14);
  CHECK(values_of(solved) == Values(300, 1));
}

TEST_CASE("a solution may overwrite the right sides or the matrices")
{
  ON_EACH_BACKEND;
  auto const systems = pose<Cfloat>(Method::cholesky, small_sizes(Method::cholesky, 40));
  auto a = tensor_of<Cfloat>(systems.a);
  auto const b = tensor_of<Cfloat>(systems.b);
  auto const x = GENERATE(true, false) ? b : a(Domain<3>(Domain<1>(39, -1, 40), 5, 2));
  clvsip::batch_cholesky_solve(a, b, x);
  CHECK(relative_error(values_of(x), systems.x.values) < 2e-6);
}

TEST_CASE("a system too large for the device is solved on the CPU")
{
  ON_EACH_BACKEND;
  forced.expect_fallbacks();
  check<float>(pose<float>(Method::qr, {1, 70'000, 1, 1}));
}

TEST_CASE("a solve takes an empty batch, and refuses sizes that do not agree")
{
  auto const solve_sized = [](Method method, System_sizes const& a, length_type b_rows,
                              length_type x_rows) {
    return solve(method, make_tensor<float>(a.count, a.rows, a.columns),
                 make_tensor<float>(a.count, b_rows, a.sides),
                 make_tensor<float>(a.count, x_rows, a.sides));
  };
  using enum Method;
  CHECK(solve_sized(qr, {0, 4, 3, 1}, 4, 3).size() == 0);
  CHECK_THROWS_WITH(solve_sized(cholesky, {2, 4, 3, 1}, 4, 3),
                    has_text("clvsip::batch_cholesky_solve") && has_text("2 x 4 x 3"));
  CHECK_THROWS_WITH(solve_sized(qr, {2, 3, 4, 1}, 3, 4), has_text("as many rows as columns"));
  CHECK_THROWS_WITH(solve_sized(qr, {2, 4, 3, 1}, 3, 3), has_text("must start with 2 x 4"));
  CHECK_THROWS_WITH(solve_sized(qr, {2, 4, 3, 1}, 4, 4), has_text("result has size 2 x 3 x 1"));
  CHECK_THROWS_AS(solve_sized(qr, {2, 4, 3, 0}, 4, 3), std::invalid_argument);
  CHECK_THROWS_AS(solve_sized(cholesky, {2, 0, 0, 1}, 0, 0), std::invalid_argument);
}
