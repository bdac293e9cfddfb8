// Batched eigensystems, singular values and inverses.

#include "linalg/batch.hpp"

#include <numbers>

using namespace test;
using namespace vsip;

namespace
{

/// The values of each matrix of a batch.
using Spectra = std::vector<std::vector<double>>;
using Failures = std::vector<std::size_t>;

template <typename T>
using Real = impl::Real_of<T>;

template <typename T>
constexpr double epsilon = std::numeric_limits<Real<T>>::epsilon();

/// The bound of docs/linalg.md.
template <typename T>
double bound(std::size_t order)
{
  return 8 * std::sqrt(order) * epsilon<T>;
}

constexpr double infinity = std::numeric_limits<double>::infinity();

Matrices one_of(Matrices const& batch, std::size_t m)
{
  auto const size = batch.rows * batch.columns;
  auto const start = batch.values.begin() + static_cast<std::ptrdiff_t>(m * size);
  return {1, batch.rows, batch.columns, Values(start, start + static_cast<std::ptrdiff_t>(size))};
}

Matrices diagonal(Spectra const& spectra, std::size_t rows, std::size_t columns)
{
  Matrices d{spectra.size(), rows, columns};
  d.for_each([&](auto m, auto i, auto j) { d(m, i, j) = i == j ? spectra[m][i] : 0; });
  return d;
}

Matrices identity(std::size_t n) { return diagonal({std::vector(n, 1.0)}, n, n); }

/// Infinite if there is a NaN.
double largest_difference(Matrices const& a, Matrices const& b)
{
  double largest = 0;
  for (std::size_t n = 0; n != a.values.size(); ++n)
  {
    auto const size = std::abs(a.values[n] - b.values.at(n));
    largest = std::isnan(size) ? infinity : std::max(largest, size);
  }
  return largest;
}

/// Multiplies each matrix from the left by a reflection for each column of its normals.
Matrices mixed(Matrices a, Matrices const& normals)
{
  for (std::size_t m = 0; m != a.count; ++m)
    for (std::size_t k = 0; k != normals.columns; ++k)
      for (std::size_t j = 0; j != a.columns; ++j)
      {
        Value product = 0;
        double square = 0;
        for (std::size_t i = 0; i != a.rows; ++i)
        {
          product += std::conj(normals(m, i, k)) * a(m, i, j);
          square += std::norm(normals(m, i, k));
        }
        for (std::size_t i = 0; i != a.rows; ++i)
          a(m, i, j) -= 2. * product / square * normals(m, i, k);
      }
  return a;
}

constexpr std::size_t reflections = 4;

template <typename T>
Matrices with_eigenvalues(Spectra const& spectra)
{
  auto const n = spectra[0].size();
  auto const normals = random_matrices<T>(spectra.size(), n, reflections);
  return mixed(adjoint(mixed(diagonal(spectra, n, n), normals)), normals);
}

template <typename T>
Matrices with_singular_values(Spectra const& spectra, std::size_t rows, std::size_t columns)
{
  auto const count = spectra.size();
  auto const half =
      mixed(diagonal(spectra, columns, rows), random_matrices<T>(count, columns, reflections));
  return mixed(adjoint(half), random_matrices<T>(count, rows, reflections));
}

Spectra random_spectra(std::size_t count, std::size_t n, double low)
{
  Spectra spectra(count);
  for (auto& spectrum : spectra)
    for (auto const value : random_values(n, false, low, 1))
      spectrum.push_back(value.real());
  return spectra;
}

/// Zero, repeated, of rank one, clustered, graded, and very small and large. None is negative.
template <typename T>
Spectra hard_spectra(std::size_t n)
{
  auto const far = is_single<T> ? 1e30 : 1e300;
  Spectra spectra(9);
  for (std::size_t i = 0; i != n; ++i)
  {
    auto const x = static_cast<double>(i);
    std::array const values{0.,
                            3.,
                            static_cast<double>(i % 3),
                            i == 1 ? 5. : 0.,
                            1 + x * epsilon<T>,
                            std::pow(0.1, x),
                            i < 2 ? 1e6 * (x + 1) : 1,
                            (x + 1) / far,
                            (x + 1) * far};
    for (std::size_t m = 0; m != spectra.size(); ++m)
      spectra[m].push_back(values.at(m));
  }
  return spectra;
}

/// Checks the flag of matrix m, and that a failure's outputs are zero. Returns whether it must
/// pass.
bool check_flag(Vector<bool> const& flags, Failures const& failures, std::size_t m,
                Matrices const& outputs)
{
  bool const fails = std::ranges::count(failures, m) != 0;
  CHECK(flags.get(m) == !fails);
  if (fails)
    check_each(one_of(outputs, m).values, Values(outputs.rows * outputs.columns));
  return !fails;
}

double norm_of(std::vector<double> const& spectrum)
{
  return std::abs(std::ranges::max(spectrum, {}, [](double x) { return std::abs(x); }));
}

template <typename T>
void check_values(Vector<bool> const& flags, Matrices const& values, Spectra expected,
                  Failures const& failures, auto const& order, std::size_t longer_side)
{
  REQUIRE(flags.size() == expected.size());
  for (std::size_t m = 0; m != expected.size(); ++m)
  {
    CAPTURE(m);
    if (!check_flag(flags, failures, m, values))
      continue;
    auto const actual = one_of(values, m);
    std::ranges::sort(expected[m], order);
    CHECK(std::ranges::is_sorted(actual.values, order, [](Value x) { return x.real(); }));
    CHECK(
        largest_difference(actual, {1, values.rows, 1, {expected[m].begin(), expected[m].end()}}) <=
        bound<T>(longer_side) * norm_of(expected[m]));
  }
}

/// With vectors and without. Only the lower triangle and the real part of the diagonal are given.
template <typename T>
void check_eigen(Matrices const& a, Spectra const& expected, Failures const& failures = {},
                 Striding layout = Striding::dense)
{
  auto const n = a.rows;
  CAPTURE(n);
  auto lower = a;
  lower.for_each([&](auto m, auto i, auto j) {
    if (i <= j)
      lower(m, i, j) = {i == j ? a(m, i, j).real() : std::nan(""), std::nan("")};
  });
  auto const input = tensor_of<T>(lower, layout);

  auto const alone = make_matrix<Real<T>>(a.count, n, layout);
  auto const flags_alone = clvsip::batch_hermitian_eigen(input, alone);
  check_values<T>(flags_alone, matrices_of(alone), expected, failures, std::less(), n);

  auto const values = make_matrix<Real<T>>(a.count, n, layout);
  auto const vectors = make_tensor<T>(a.count, n, n, layout);
  auto const flags = clvsip::batch_hermitian_eigen(input, values, vectors);
  auto const all_values = matrices_of(values);
  auto const all_vectors = matrices_of(vectors);
  check_values<T>(flags, all_values, expected, failures, std::less(), n);
  for (std::size_t m = 0; m != a.count; ++m)
  {
    CAPTURE(m);
    if (!check_flag(flags, failures, m, all_vectors))
      continue;
    auto const v = one_of(all_vectors, m);
    auto stretched = v;
    v.for_each([&](auto, auto i, auto j) { stretched(0, i, j) *= all_values(m, j, 0); });
    CHECK(largest_difference(one_of(a, m) * v, stretched) <= bound<T>(n) * norm_of(expected[m]));
    CHECK(largest_difference(adjoint(v) * v, identity(n)) <= bound<T>(n));
  }
}

template <typename T>
void check_eigen(Spectra const& spectra, Striding layout = Striding::dense)
{
  check_eigen<T>(with_eigenvalues<T>(spectra), spectra, {}, layout);
}

template <typename T>
void check_singular(Matrices const& a, Spectra const& expected, Failures const& failures = {},
                    Striding layout = Striding::dense)
{
  CAPTURE(a.rows, a.columns);
  auto const values = make_matrix<Real<T>>(a.count, std::min(a.rows, a.columns), layout);
  auto const flags = clvsip::batch_singular_values(tensor_of<T>(a, layout), values);
  auto const actual = matrices_of(values);
  check_values<T>(flags, actual, expected, failures, std::greater(), std::max(a.rows, a.columns));
  CHECK(std::ranges::none_of(actual.values, [](Value x) { return std::signbit(x.real()); }));
}

template <typename T>
void check_singular(std::size_t count, std::size_t rows, std::size_t columns,
                    Striding layout = Striding::dense)
{
  auto const spectra = random_spectra(count, std::min(rows, columns), 0);
  check_singular<T>(with_singular_values<T>(spectra, rows, columns), spectra, {}, layout);
}

template <typename T>
void check_inverse(Matrices const& a, double condition, Failures const& failures = {},
                   Striding layout = Striding::dense)
{
  CAPTURE(a.rows);
  auto const x = make_tensor<T>(a.count, a.rows, a.rows, layout);
  auto const flags = clvsip::batch_inverse(tensor_of<T>(a, layout), x);
  REQUIRE(flags.size() == a.count);
  auto const inverses = matrices_of(x);
  for (std::size_t m = 0; m != a.count; ++m)
  {
    CAPTURE(m);
    if (check_flag(flags, failures, m, inverses))
      CHECK(largest_difference(one_of(inverses, m) * one_of(a, m), identity(a.rows)) <=
            condition * bound<T>(a.rows));
  }
}

/// With condition numbers below 4, and rows in an order that needs pivoting.
template <typename T>
Matrices regular(std::size_t count, std::size_t n)
{
  auto const a = with_singular_values<T>(random_spectra(count, n, 0.25), n, n);
  auto turned = a;
  a.for_each([&](auto m, auto i, auto j) { turned(m, (i + m + 1) % n, j) = a(m, i, j); });
  return turned;
}

template <typename T>
void check_all(std::size_t count, std::size_t n, Striding layout = Striding::dense)
{
  check_eigen<T>(random_spectra(count, n, -1), layout);
  check_singular<T>(count, n, n, layout);
  check_inverse<T>(regular<T>(count, n), 4, {}, layout);
}

/// Gives matrices 0, 2 and 4 an entry of the lower triangle that is not finite.
Failures spoil(Matrices& a)
{
  a(0, 3, 1) = std::nan("");
  a(2, 4, 4) = infinity;
  a(4, 4, 0) = {0, -infinity};
  return {0, 2, 4};
}

} // namespace

TEST_CASE("batched decompositions are right for each type, in groups that are partly empty",
          "[decomposition_shapes]")
{
  ON_EACH_BACKEND;
  check_all<float>(70, 1);
  check_all<Cdouble>(37, 2);
  check_all<Cfloat>(19, 8);
  check_all<double>(5, 21);
}

TEST_CASE("batched decompositions are right up to the largest order")
{
  ON_EACH_BACKEND;
  check_all<Cfloat>(3, 64);
}

TEST_CASE("singular values are right for tall and wide matrices", "[decomposition_shapes]")
{
  ON_EACH_BACKEND;
  check_singular<float>(3, 300, 2);
  check_singular<Cfloat>(11, 5, 70, Striding::transposed);
  check_singular<double>(11, 1, 3);
}

TEST_CASE("batched decompositions take any strides")
{
  ON_EACH_BACKEND;
  auto const layout = GENERATE(Striding::strided, Striding::reversed, Striding::transposed);
  CAPTURE(layout);
  check_all<Cfloat>(11, 8, layout);
}

TEST_CASE("spectra are right if they are zero, repeated, graded, tiny or huge")
{
  ON_EACH_BACKEND;
  auto const check = []<typename T>(T, std::size_t n) {
    auto const spectra = hard_spectra<T>(n);
    check_eigen<T>(spectra);
    check_eigen<T>(diagonal(spectra, n, n), spectra);
    check_singular<T>(with_singular_values<T>(spectra, n, n), spectra);
    check_singular<T>(diagonal(spectra, n, n), spectra);
  };
  check(Cfloat(), 8);
  check(double(), 21);
  check(Cfloat(), 64);
}

TEST_CASE("the eigenvalues of a second difference, a cycle and a matrix of ones are the known ones")
{
  ON_EACH_BACKEND;
  constexpr std::size_t n = 21;
  Matrices a{3, n, n};
  a.for_each([&](auto m, auto i, auto j) {
    auto const apart = std::max(i, j) - std::min(i, j);
    std::array const entries{2 * (apart == 0) - (apart == 1), int(apart == 1 || apart == n - 1), 1};
    a(m, i, j) = entries.at(m);
  });
  Spectra spectra(3);
  for (std::size_t k = 1; k <= n; ++k)
  {
    auto const angle = std::numbers::pi * static_cast<double>(k);
    spectra[0].push_back(2 - 2 * std::cos(angle / (n + 1)));
    spectra[1].push_back(2 * std::cos(2 * angle / n));
    spectra[2].push_back(k == n ? n : 0);
  }
  check_eigen<double>(a, spectra);
}

TEST_CASE("a spectrum that is not finite gives false and zeros, and spares its neighbours")
{
  ON_EACH_BACKEND;
  auto const spectra = random_spectra(19, 8, 0);
  auto a = with_eigenvalues<Cfloat>(spectra);
  auto failures = spoil(a);
  a.for_each([&](auto m, auto i, auto j) {
    if (m == 18)
      a(m, i, j) = 1e38; // a value overflows
  });
  failures.push_back(18);
  check_eigen<Cfloat>(a, spectra, failures);
  check_singular<Cfloat>(a, spectra, failures);
}

TEST_CASE("an inverse that fails gives false and zeros, and spares its neighbours")
{
  ON_EACH_BACKEND;
  auto const full_rank = regular<Cfloat>(19, 8);
  auto a = full_rank;
  auto failures = spoil(a);
  a.for_each([&](auto m, auto i, auto j) {
    if (m == 6 || (m == 8 && i == 3) || (m == 10 && j == 3))
      a(m, i, j) = 0;
    if (m == 12)
      a(m, i, j) = full_rank(m, i, j == 4 ? 1 : j);
    if (m == 18)
      a(m, i, j) *= 1e-40; // the inverse overflows
  });
  failures.insert(failures.end(), {6, 8, 10, 12, 18});
  check_inverse<Cfloat>(a, 4, failures);
}

TEST_CASE("an inverse fails if rounding alone keeps the matrix from being singular")
{
  ON_EACH_BACKEND;
  auto const check = []<typename T>(T, std::size_t count, std::size_t n) {
    auto const a = random_matrices<T>(count, n, n - 1) * random_matrices<T>(count, n - 1, n);
    auto const flags = clvsip::batch_inverse(tensor_of<T>(a), make_tensor<T>(count, n, n));
    CHECK(values_of(flags) == Values(count));

    auto spectra = random_spectra(count, n, 0.5);
    auto const condition = 1e-3 / epsilon<T>;
    for (auto& spectrum : spectra)
      spectrum[0] = 1 / condition;
    check_inverse<T>(with_singular_values<T>(spectra, n, n), condition);
  };
  check(Cdouble(), 500, 2);
  check(Cfloat(), 200, 8);
  check(double(), 30, 21);
}

TEST_CASE("neither an inverse nor its flag depends on the units of the rows or the columns")
{
  ON_EACH_BACKEND;
  auto const plain = regular<Cfloat>(4, 8);
  auto const unit = [](std::size_t n) { return n == 1 ? 1e30 : n == 5 ? 1e-30 : 1; };
  auto const factor = [&](std::size_t m, std::size_t i, std::size_t j) {
    return std::array{1e-30, 1e30, unit(i), unit(j)}.at(m);
  };
  auto a = plain;
  a.for_each([&](auto m, auto i, auto j) { a(m, i, j) *= factor(m, i, j); });
  auto const x = make_tensor<Cfloat>(4, 8, 8);
  CHECK(values_of(clvsip::batch_inverse(tensor_of<Cfloat>(a), x)) == Values(4, 1));
  auto inverses = matrices_of(x);
  inverses.for_each([&](auto m, auto i, auto j) { inverses(m, i, j) *= factor(m, j, i); });
  for (std::size_t m = 0; m != 4; ++m)
    CHECK(largest_difference(one_of(inverses * plain, m), identity(8)) < 4 * bound<float>(8));
}

TEST_CASE("a decomposition takes an expression, and a later statement joins its kernel")
{
  ON_EACH_BACKEND;
  Spectra const spectra(40, {1, 2, 4});
  auto const a = tensor_of<float>(with_eigenvalues<float>(spectra));
  auto const each = [](Values const& values) {
    return tabulate(120, [&](std::size_t n) { return values[n % 3]; });
  };
  Matrix<float> const values(40, 3);
  Tensor<float> const vectors(40, 3, 3);
  Tensor<float> powers(40, 3, 3);
  Matrix<double> const wide(40, 3);
  Matrix<double> squares(40, 3);

  Meter const meter;
  clvsip::batch_hermitian_eigen(-a, values, vectors);
  powers = sq(vectors);
  clvsip::batch_singular_values(a + a, wide);
  squares = sq(wide);
  CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? 2 : 0));
  check_each(values_of(values), each({-4, -2, -1}), 1e-5);
  check_each(values_of(squares), each({64, 16, 4}), 1e-5);
  check_each((Matrices{40, 1, 3, Values(120, 1)} * matrices_of(powers)).values, Values(120, 1),
             1e-5);
}

TEST_CASE("the outputs of a decomposition may overwrite its input")
{
  ON_EACH_BACKEND;
  Spectra const spectra(40, {1, 2, 4});
  auto const matrices = with_eigenvalues<float>(spectra);
  auto a = tensor_of<float>(matrices);
  auto backwards = a(Domain<3>(Domain<1>(39, -1, 40), 3, 3));
  Matrix<float> const values(40, 3);
  Tensor<float> const vectors(40, 3, 3);

  SECTION("inverses")
  {
    clvsip::batch_inverse(a, backwards);
    check_each((matrices_of(backwards) * matrices).values,
               diagonal(Spectra(40, {1, 1, 1}), 3, 3).values, 1e-5);
  }
  SECTION("vectors")
  {
    clvsip::batch_hermitian_eigen(a, values, backwards);
    auto const v = matrices_of(backwards);
    check_each((v * diagonal(spectra, 3, 3) * adjoint(v)).values, matrices.values, 1e-5);
  }
  SECTION("values")
  {
    auto const last_rows = backwards(whole_domain, 2, whole_domain);
    clvsip::batch_hermitian_eigen(a, last_rows, vectors);
    check_each(values_of(last_rows), tabulate(120, [](std::size_t n) { return 1 << n % 3; }), 1e-5);
  }
}

TEST_CASE("a repeated eigensystem puts its values where each call says, and nowhere else")
{
  ON_EACH_BACKEND;
  auto const a = tensor_of<float>(with_eigenvalues<float>(Spectra(5, {1, 2, 4})));
  Tensor<float> values(5, 3, 6);
  auto const before = randomise(values);
  Tensor<float> const vectors(5, 3, 3);
  for (index_type frame = 1; frame != 6; ++frame)
  {
    auto const own = values(whole_domain, whole_domain, frame);
    clvsip::batch_hermitian_eigen(static_cast<float>(frame) * a, own, vectors);
    CHECK(std::abs(sumval(own) - 35.F * static_cast<float>(frame)) < 1e-3);
  }
  auto const expected = [&](std::size_t n) {
    return n % 6 == 0 ? before[n] : static_cast<double>(n % 6 << n / 6 % 3);
  };
  check_each(values_of(values), tabulate(90, expected), 1e-5);
}

TEST_CASE("a matrix too large for local memory is decomposed on the CPU")
{
  ON_EACH_BACKEND;
  forced.expect_fallbacks();
  check_singular<Cdouble>(1, 200'000, 1);
}

TEST_CASE("a decomposition takes an empty batch, and refuses sizes that it cannot work with")
{
  auto const tensor = [](length_type count, length_type rows, length_type columns) {
    return make_tensor<float>(count, rows, columns);
  };
  auto const matrix = [](length_type count, length_type n) { return make_matrix<float>(count, n); };
  using namespace clvsip;
  CHECK(batch_inverse(tensor(0, 3, 3), tensor(0, 3, 3)).size() == 0);
  CHECK(batch_singular_values(tensor(0, 3, 4), matrix(0, 3)).size() == 0);
  CHECK(batch_hermitian_eigen(tensor(0, 3, 3), matrix(0, 3), tensor(0, 3, 3)).size() == 0);

  CHECK_THROWS_WITH(batch_inverse(tensor(2, 65, 65), tensor(2, 65, 65)),
                    has_text("clvsip::batch_inverse") && has_text("order 65, but the limit is 64"));
  CHECK_THROWS_WITH(batch_singular_values(tensor(1, 65, 70), matrix(1, 65)), has_text("vsip::svd"));
  CHECK_THROWS_WITH(batch_hermitian_eigen(tensor(1, 65, 65), matrix(1, 65)),
                    has_text("the limit is 64"));
  CHECK_THROWS_WITH(batch_inverse(tensor(2, 3, 4), tensor(2, 3, 4)), has_text("must be square"));
  CHECK_THROWS_WITH(batch_hermitian_eigen(tensor(2, 3, 4), matrix(2, 3)), has_text("be square"));
  CHECK_THROWS_WITH(batch_inverse(tensor(2, 3, 3), tensor(1, 3, 3)), has_text("size 2 x 3 x 3"));
  CHECK_THROWS_WITH(batch_singular_values(tensor(2, 5, 3), matrix(2, 5)), has_text("size 2 x 3"));
  CHECK_THROWS_WITH(batch_hermitian_eigen(tensor(2, 3, 3), matrix(2, 3), tensor(2, 3, 2)),
                    has_text("size 2 x 3 x 3"));
  CHECK_THROWS_AS(batch_hermitian_eigen(tensor(2, 3, 3), matrix(3, 3), tensor(2, 3, 3)),
                  std::invalid_argument);
  CHECK_THROWS_AS(batch_singular_values(tensor(2, 0, 3), matrix(2, 0)), std::invalid_argument);
}
