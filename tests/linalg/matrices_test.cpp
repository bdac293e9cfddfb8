// Batched products and covariances, and the eigensolver.

#include "linalg/batch.hpp"

using namespace test;
using namespace vsip;

TEST_CASE("batch_prod multiplies matrices and vectors of any strides")
{
  ON_EACH_BACKEND;
  auto const layout = GENERATE(Striding::dense, Striding::reversed, Striding::transposed);
  CAPTURE(layout);
  auto const a = random_matrices<Cfloat>(7, 3, 37);
  auto const b = random_matrices<Cfloat>(7, 37, 20);
  auto const c = make_tensor<Cfloat>(7, 3, 20, layout);
  clvsip::batch_prod(tensor_of<Cfloat>(a, layout), tensor_of<Cfloat>(b, layout), c);
  CHECK(relative_error(values_of(c), (a * b).values) < 1e-6);

  auto const v = make_matrix<Cfloat>(7, 37, layout);
  auto const w = make_matrix<Cfloat>(7, 3, layout);
  randomise(v);
  clvsip::batch_prod(tensor_of<Cfloat>(a, layout), v, w);
  CHECK(relative_error(values_of(w), (a * matrices_of(v)).values) < 1e-6);
}

TEST_CASE("an adjoint factor and a later statement cost batch_prod no kernel")
{
  ON_EACH_BACKEND;
  auto const a = random_matrices<Cdouble>(50, 4, 3);
  auto const b = random_matrices<Cdouble>(50, 4, 1);
  auto const left = tensor_of<Cdouble>(a);
  Matrix<Cdouble> right(50, 4);
  set_values(right, b.values);
  Matrix<Cdouble> c(50, 3);
  Meter const meter;
  clvsip::batch_prod(conj(left.transpose<0, 2, 1>()), right, c);
  c *= 3;
  CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? 1 : 0));
  CHECK(relative_error(values_of(c), scaled((adjoint(a) * b).values, 3)) < 1e-14);
}

TEST_CASE("batch_prod converts expressions to the output's type, and may overwrite a factor")
{
  ON_EACH_BACKEND;
  auto const a = random_matrices<float>(GENERATE(1, 6), 4, 4);
  auto const b = random_matrices<Cfloat>(a.count, 4, 4);
  auto const c = tensor_of<Cfloat>(b);
  clvsip::batch_prod(2.F * tensor_of<float>(a), c, c);
  CHECK(relative_error(values_of(c), scaled((a * b).values, 2)) < 1e-6);
}

TEST_CASE("batch_prod takes one factor for the whole batch, on either side")
{
  ON_EACH_BACKEND;
  auto each = tensor_of<float>(random_matrices<float>(9, 5, 5));
  auto one = tensor_of<float>(random_matrices<float>(1, 5, 5));
  auto const shared = one(Domain<3>(Domain<1>(0, 0, 9), 5, 5));
  auto const c = make_tensor<float>(9, 5, 5);
  for (auto const& [a, b] : {std::pair(each, shared), std::pair(shared, each)})
  {
    clvsip::batch_prod(a, b, c);
    CHECK(relative_error(values_of(c), (matrices_of(a) * matrices_of(b)).values) < 1e-6);
  }
}

TEMPLATE_TEST_CASE("batch_covariance averages the snapshots' outer products", "", double, Cfloat)
{
  ON_EACH_BACKEND;
  auto const x = random_matrices<TestType>(5, 6, 150);
  auto const r = make_tensor<TestType>(5, 6, 6);
  auto const expected = Matrices{5, 6, 6, scaled((x * adjoint(x)).values, 1 / 150.0)};
  clvsip::batch_covariance(tensor_of<TestType>(x), r);
  CHECK(relative_error(values_of(r), expected.values) < tolerance<TestType>(1e-6));

  clvsip::batch_covariance(conj(tensor_of<TestType>(x)), r);
  CHECK(relative_error(values_of(r.template transpose<0, 2, 1>()), expected.values) <
        tolerance<TestType>(1e-6));
}

TEST_CASE("batched products take empty sizes, and refuse those that do not agree")
{
  auto const sized = [](length_type z, length_type y, length_type x) {
    return make_tensor<float>(z, y, x);
  };
  auto const c = sized(2, 3, 4);
  clvsip::batch_prod(sized(2, 3, 0), sized(2, 0, 4), c);
  check_each(values_of(c), Values(24));
  CHECK_NOTHROW(clvsip::batch_prod(sized(0, 3, 5), sized(0, 5, 4), sized(0, 3, 4)));

  CHECK_THROWS_WITH(clvsip::batch_prod(sized(2, 3, 5), sized(3, 5, 4), c),
                    has_text("clvsip::batch_prod") && has_text("must start with 2 x 5"));
  CHECK_THROWS_AS(clvsip::batch_prod(sized(2, 3, 5), sized(2, 6, 4), c), std::invalid_argument);
  CHECK_THROWS_WITH(clvsip::batch_prod(sized(2, 3, 5), sized(2, 5, 5), c), has_text("2 x 3 x 5"));
  CHECK_THROWS_WITH(clvsip::batch_covariance(sized(2, 3, 4), c), has_text("2 x 3 x 3"));
  CHECK_THROWS_WITH(clvsip::batch_covariance(sized(2, 3, 0), c), has_text("no snapshots"));
}

TEMPLATE_TEST_CASE("hermitian_eigen gives rising values and orthonormal vectors at any scale", "",
                   float, Cdouble)
{
  using Real = impl::Real_of<TestType>;
  length_type const n = GENERATE(1, 2, 23);
  auto const huge = is_single<TestType> ? 0x1p100 : 0x1p900;
  auto const scale = GENERATE_COPY(1.0, huge, 1 / huge);
  CAPTURE(n, scale);
  auto a = random_matrices<TestType>(1, n, n);
  auto given = a;
  Matrices identity{1, n, n};
  a.for_each([&](auto m, auto i, auto j) {
    a(m, i, j) = i == j ? a(m, i, j).real() : i < j ? std::conj(a(m, j, i)) : a(m, i, j);
    given(m, i, j) = i < j ? std::nan("") : given(m, i, j) * scale;
    identity(m, i, j) = i == j;
  });

  // The vectors replace the matrix.
  auto const vectors = make_matrix<TestType>(n, n, Striding::strided);
  auto const values = make_vector<Real>(n, Striding::reversed);
  set_values(vectors, given.values);
  REQUIRE(clvsip::hermitian_eigen(vectors, values, vectors));

  Matrices const v{1, n, n, values_of(vectors)};
  auto stretched = v;
  v.for_each([&](auto m, auto i, auto j) { stretched(m, i, j) *= values.get(j) / scale; });
  CHECK(relative_error((a * v).values, stretched.values) < tolerance<TestType>(1e-6));
  CHECK(relative_error((adjoint(v) * v).values, identity.values) < tolerance<TestType>(1e-6));
  CHECK(std::ranges::is_sorted(values_of(values), {}, [](Value x) { return x.real(); }));
}

TEST_CASE("hermitian_eigen takes a zero matrix, fails on a NaN, and refuses wrong sizes")
{
  Matrix<float> a(3, 3, 0.F);
  Vector<float> const values(3, 7.F);
  Matrix<float> const vectors(3, 3);
  a.put(2, 0, std::nanf(""));
  CHECK(!clvsip::hermitian_eigen(a, values, vectors));
  check_each(values_of(values), Values(3, 7));
  a.put(2, 0, 0);
  CHECK(clvsip::hermitian_eigen(a, values, vectors));
  check_each(values_of(values), Values(3));

  CHECK_THROWS_WITH(clvsip::hermitian_eigen(Matrix<float>(3, 2, 0.F), values, vectors),
                    has_text("3 x 2") && has_text("square"));
  CHECK_THROWS_WITH(clvsip::hermitian_eigen(a, Vector<float>(2), vectors),
                    has_text("must have 3 and 3 x 3"));
}
