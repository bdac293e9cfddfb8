#include "support/settings.hpp"
#include "support/test.hpp"

#include <clvsip/linalg.hpp>
#include <vsip/math.hpp>

using namespace vsip;
using namespace test;

namespace
{

struct Plain
{
  Values values;
  std::size_t rows;
  std::size_t columns;

  Value operator()(std::size_t i, std::size_t j) const { return values[i * columns + j]; }
};

Plain plain(std::size_t rows, std::size_t columns, auto const& element)
{
  return {
      tabulate(rows * columns, [&](std::size_t n) { return element(n / columns, n % columns); }),
      rows, columns};
}

Plain transposed(Plain const& a)
{
  return plain(a.columns, a.rows, [&](std::size_t i, std::size_t j) { return a(j, i); });
}

Plain conjugated(Plain const& a)
{
  return plain(a.rows, a.columns, [&](std::size_t i, std::size_t j) { return std::conj(a(i, j)); });
}

Plain times(Plain const& a, Plain const& b)
{
  return plain(a.rows, b.columns, [&](std::size_t i, std::size_t j) {
    Value sum;
    for (std::size_t k = 0; k != a.columns; ++k)
      sum += a(i, k) * b(k, j);
    return sum;
  });
}

/// A random matrix, and its plain twin.
template <typename T>
struct Operand
{
  decltype(make_matrix<T>(0, 0)) view;
  Plain twin;

  Operand(length_type rows, length_type columns, Striding layout = Striding::dense)
    : view(make_matrix<T>(rows, columns, layout)), twin{randomise(view, -3, 9), rows, columns}
  {}
};

template <typename View>
void check(View const& result, Plain const& expected)
{
  using T = typename View::value_type;
  if constexpr (View::dim == 2)
    CHECK(result.size(0) == expected.rows);
  CHECK(relative_error(values_of(result), expected.values) <=
        (impl::Inexact<T> ? tolerance<T>(1e-6) : 0));
}

struct Size
{
  length_type m;
  length_type k;
  length_type n;
};

template <typename T>
void check_products(Size size, Striding layout)
{
  CAPTURE(size.m, size.k, size.n);
  Operand<T> const a(size.m, size.k, layout);
  Operand<T> const b(size.k, size.n, layout);
  auto const expected = times(a.twin, b.twin);
  auto c = make_matrix<T>(size.m, size.n, layout);
  c = prod(a.view, b.view);
  check(c, expected);
  check(prod(a.view, b.view.col(0)), plain(size.m, 1, expected));
  check(prod(a.view.row(0), b.view), plain(1, size.n, expected));
  check_each({to_value(dot(a.view.row(0), b.view.col(0)))}, {expected(0, 0)}, tolerance<T>(1e-5));
}

} // namespace

TEST_CASE("products of any size, in any layout")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  check_products<float>(
      GENERATE(Size{1, 1, 1}, Size{3, 5, 7}, Size{37, 131, 41}, Size{2, 20'011, 3}), layout);
}

TEMPLATE_TEST_CASE("products of each value type", "", double, Cfloat, Cdouble, int, cscalar_i)
{
  ON_EACH_BACKEND;
  check_products<TestType>({37, 31, 41}, Striding::dense);
}

TEMPLATE_TEST_CASE("large products", "", float, Cfloat)
{
  using T = TestType;
  ON_EACH_BACKEND;
  Operand<T> const a(263, 257, Striding::reversed);
  Operand<T> const b(257, 251, Striding::transposed);
  Operand<T> c(263, 251, Striding::transposed);
  auto const product = times(a.twin, b.twin);
  Meter const meter;
  gemp<mat_ntrans, mat_ntrans>(2, a.view, b.view, -3, c.view);
  // CLBlast's kernel, a map after it, and at least one before it to pack the reversed factor.
  // A device with small work-groups or little local memory does without CLBlast.
  auto const& caps = impl::settings().limits;
  if (backend == Backend::opencl && caps.work_group >= 256 && caps.local_memory >= 32'768)
    CHECK(meter.read().kernel_launches >= 3);
  check(c.view,
        plain(263, 251, [&](auto i, auto j) { return 2.0 * product(i, j) - 3.0 * c.twin(i, j); }));
}

TEMPLATE_TEST_CASE("large products of submatrices leave their surroundings alone", "", float,
                   Cfloat)
{
  using T = TestType;
  ON_EACH_BACKEND;
  auto const layout = GENERATE(Striding::dense, Striding::transposed);
  CAPTURE(layout);
  Operand<T> const a(266, 262, layout);
  Operand<T> const b(260, 256, layout);
  Operand<T> c(266, 256, layout);
  auto const part = [](length_type rows, length_type columns) {
    return Domain<2>(Domain<1>(2, 1, rows), Domain<1>(3, 1, columns));
  };
  c.view(part(263, 251)) = prod(a.view(part(263, 257)), b.view(part(257, 251)));
  check(c.view, plain(266, 256, [&](std::size_t i, std::size_t j) {
          if (i < 2 || i >= 265 || j < 3 || j >= 254)
            return c.twin(i, j);
          Value sum;
          for (std::size_t k = 0; k != 257; ++k)
            sum += a.twin(i, k + 3) * b.twin(k + 2, j);
          return sum;
        }));
}

TEMPLATE_TEST_CASE("products large enough for whole tiles are padded to them", "", float, Cfloat)
{
  using T = TestType;
  ON_EACH_BACKEND;
  auto const size = impl::Complex<T> ? GENERATE(Size{1024, 512, 640}, Size{1021, 509, 643})
                                     : GENERATE(Size{1024, 1024, 1024}, Size{1021, 1019, 1027});
  CAPTURE(size.m, size.k, size.n);
  Operand<T> const a(size.m, size.k);
  Operand<T> const b(size.k, size.n);
  Operand<T> const probe(size.n, 1);
  // This leaves NaN in the buffers that the next product's padding comes from.
  Matrix<T> c = prod(make_matrix<T>(size.m + 3, size.k + 3),
                     make_matrix<T>(size.k + 3, size.n))(Domain<2>(size.m, size.n));
  Meter const meter;
  c = prod(a.view, b.view);
  // Whole tiles need no copy of the result, nor of a real right factor.
  if (size.m == 1024)
    CHECK(meter.read().kernel_launches <= (impl::Complex<T> ? 3 : 2));
  // Any wrong element of c shows in c times a random vector.
  CHECK(relative_error(times({values_of(c), size.m, size.n}, probe.twin).values,
                       times(a.twin, times(b.twin, probe.twin)).values) <= 1e-6);
}

TEST_CASE("large products take conjugated factors")
{
  ON_EACH_BACKEND;
  Operand<Cfloat> const a(131, 137);
  Operand<Cfloat> const b(139, 131);
  check(prodh(herm(a.view), b.view), conjugated(transposed(times(b.twin, a.twin))));
}

TEMPLATE_TEST_CASE("thin products of every aspect take one kernel, or two for a long sum", "",
                   float, Cfloat)
{
  using T = TestType;
  ON_EACH_BACKEND;
  auto const size = GENERATE(Size{70, 33, 1031}, Size{5, 3, 20'011}, Size{20'011, 6, 3},
                             Size{33, 5003, 35}, Size{3, 100'003, 4}, Size{401, 2, 409});
  auto const layout = size.k == 33 || size.k == 5003
                          ? GENERATE(Striding::dense, Striding::transposed)
                          : Striding::dense;
  CAPTURE(size.m, size.k, size.n, layout);
  Operand<T> const a(size.m, size.k, layout);
  Operand<T> const b(size.k, size.n, layout);
  Operand<T> c(size.m, size.n, layout);
  auto const product = times(a.twin, b.twin);
  Meter const meter;
  gemp<mat_ntrans, mat_ntrans>(2, a.view, b.view, -3, c.view);
  CHECK(meter.read().kernel_launches <= (size.k > 1000 ? 2 : 1));
  check(c.view, plain(size.m, size.n,
                      [&](auto i, auto j) { return 2.0 * product(i, j) - 3.0 * c.twin(i, j); }));
}

TEMPLATE_TEST_CASE("a matrix times its own transpose, and times a neighbour's", "", float, Cfloat)
{
  using T = TestType;
  ON_EACH_BACKEND;
  auto const rows = GENERATE(as<length_type>(), 13, 27, 100);
  CAPTURE(rows);
  length_type const terms = 1601;
  Operand<T> const a(rows + 1, terms);
  auto const part = [&](index_type first) {
    return std::pair(a.view(Domain<2>(Domain<1>(first, 1, rows), terms)),
                     plain(rows, terms, [&](auto i, auto k) { return a.twin(first + i, k); }));
  };
  auto const [x, twin] = part(0);
  auto const [y, neighbour] = part(1);
  check(prodt(x, x), times(twin, transposed(twin)));
  check(prodt(x, y), times(twin, transposed(neighbour)));
  if constexpr (impl::Complex<T>)
  {
    check(prodh(x, x), times(twin, conjugated(transposed(twin))));
    check(prodt(conj(x), x), times(conjugated(twin), transposed(twin)));
  }
}

TEST_CASE("a thin product converts, weights and conjugates its long factor on the way in")
{
  ON_EACH_BACKEND;
  auto const layout = GENERATE(Striding::dense, Striding::transposed);
  CAPTURE(layout);
  Operand<Cfloat> const weights(13, 9);
  Operand<std::complex<short>> const samples(9, 3001, layout);
  Operand<float> const taper(1, 3001);
  auto const tapered = plain(
      9, 3001, [&](auto i, auto j) { return taper.twin(0, j) * std::conj(samples.twin(i, j)); });
  Matrix<float> power(13, 3001);
  Meter const meter;
  power = magsq(prodj(weights.view, vmmul<row>(taper.view.row(0), samples.view)));
  CHECK(meter.read().kernel_launches == (is_on_device() ? 1 : 0));
  auto const beams = times(weights.twin, tapered);
  check(power, plain(13, 3001, [&](auto i, auto j) { return std::norm(beams(i, j)); }));
}

TEST_CASE("an infinity in a thin product reaches only its own row and column")
{
  ON_EACH_BACKEND;
  Matrix<float> a(19, 1001, 1.F);
  a.put(18, 1000, std::numeric_limits<float>::infinity());
  check_each(values_of(is_nan(prodt(a, a))), Values(19UL * 19, 0));
  check_each(values_of(prodt(a, a)(Domain<2>(18, 18))), Values(18UL * 18, 1001));
}

TEST_CASE("a long product of equal terms does not stall")
{
  ON_EACH_BACKEND;
  constexpr length_type length = 1 << 22;
  Matrix<float> const a(4, length, 0.1F);
  check_each(values_of(prodt(a, a)), Values(16, length * std::pow(double{0.1F}, 2)), 1e-5);
}

TEST_CASE("batches of products go by tiles, wherever the batch lies in memory")
{
  ON_EACH_BACKEND;
  // With two matrices, the groups share the terms too.
  auto const count = GENERATE(as<length_type>(), 37, 2);
  auto const batch_is_inside = GENERATE(false, true);
  CAPTURE(count, batch_is_inside);
  length_type const channels = 19;
  length_type const snapshots = count == 2 ? 5003 : 70;
  Tensor<Cfloat> const x(count, channels, snapshots);
  auto const values = randomise(x);
  Tensor<Cfloat> memory(batch_is_inside ? channels : count, batch_is_inside ? count : channels,
                        channels, poison<Cfloat>());
  auto const r = batch_is_inside ? memory.transpose<1, 0, 2>() : memory.transpose<0, 1, 2>();
  clvsip::batch_covariance(x, r);
  for (index_type m = 0; m != count; ++m)
  {
    auto const own = plain(channels, snapshots, [&](auto i, auto k) {
      return values[(m * channels + i) * snapshots + k] / std::sqrt(snapshots);
    });
    check(r(m, whole_domain, whole_domain), times(own, conjugated(transposed(own))));
  }
}

TEST_CASE("long sums with few outputs, along memory and across it")
{
  ON_EACH_BACKEND;
  using Case = std::pair<length_type, length_type>;
  auto const [outputs, length] = GENERATE(Case{3, 300'007}, Case{45, 5003}, Case{1031, 100});
  auto const layout = GENERATE(Striding::dense, Striding::transposed);
  CAPTURE(outputs, length, layout);
  Operand<float> const m(outputs, length, layout);
  Operand<float> const v(1, length);
  auto const expected = times(m.twin, transposed(v.twin)).values;
  Vector<float> y(outputs, 1.F);
  y += 2.F * prod(m.view, v.view.row(0));
  check_each(values_of(y),
             tabulate(outputs, [&](std::size_t i) { return 1.0 + 2.0 * expected[i]; }), 4e-7);

  auto const first = values_of(prod(m.view, v.view.row(0)));
  CHECK(values_of(prod(m.view, v.view.row(0))) == first);
}

TEST_CASE("products transform and conjugate the right operands")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const n = GENERATE(as<length_type>(), 1, 23);
  Operand<Cfloat> const a(n, n + 2, layout);
  Operand<Cfloat> const b(n + 4, n + 2, layout);
  Operand<float> const real(n + 2, n);
  auto const b_herm = conjugated(transposed(b.twin));

  check(Matrix<Cfloat>(trans(b.view)), transposed(b.twin));
  check(Matrix<Cfloat>(herm(b.view)), b_herm);
  check(prodt(a.view, b.view), times(a.twin, transposed(b.twin)));
  check(prodh(a.view, b.view), times(a.twin, b_herm));
  check(prodj(a.view, b.view.transpose()), times(a.twin, b_herm));
  check(prod(a.view, real.view), times(a.twin, real.twin));
  check_each({cvjdot(a.view.row(0), b.view.row(0))}, {times(a.twin, b_herm)(0, 0)}, 1e-5);

  // The output is NaN, which a beta of zero must not read.
  auto c = make_matrix<Cfloat>(n + 4, n, layout);
  gemp<mat_conj, mat_herm>(1.F, b.view, a.view, 0.F, c);
  check(c, conjugated(times(b.twin, transposed(a.twin))));
  gemp<mat_ntrans, mat_trans>(Cfloat(0, 1), b.view, a.view, 0.F, c);
  check(c, {scaled(times(b.twin, transposed(a.twin)).values, Value(0, 1)), n + 4, n});

  auto d = make_matrix<Cfloat>(n + 2, n + 4, layout);
  gems<mat_herm>(2.F, b.view, 0.F, d);
  gems<mat_trans>(1.F, b.view, 0.5F, d);
  check(d, plain(n + 2, n + 4, [&](auto i, auto j) { return 2 * b.twin(j, i).real(); }));
}

TEST_CASE("prod3 and prod4")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const n = GENERATE(as<length_type>(), 1, 1031);
  Operand<float> const a3(3, 3, layout);
  Operand<float> const b3(3, n, layout);
  Operand<float> const a4(4, 4, layout);
  Operand<float> const b4(4, n, layout);
  check(prod3(a3.view, b3.view), times(a3.twin, b3.twin));
  check(prod3(a3.view, b3.view.col(0)), plain(3, 1, times(a3.twin, b3.twin)));
  check(prod4(a4.view, b4.view), times(a4.twin, b4.twin));
  check(prod4(a4.view, b4.view.col(0)), plain(4, 1, times(a4.twin, b4.twin)));
  CHECK_THROWS_WITH(prod3(a4.view, b4.view),
                    has_text("vsip::prod3: the first matrix has size 4 x 4"));
}

TEMPLATE_TEST_CASE("outer and Kronecker products", "", float, Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  auto const layout = is_single<T> ? GENERATE(from_range(layouts)) : Striding::dense;
  auto const n = GENERATE(as<length_type>(), 1, 131);
  Operand<T> const a(3, n, layout);
  Operand<T> const b(5, 7, layout);
  auto const v = a.view.row(0);
  auto const w = b.view.row(0);
  check(Matrix<T>(outer(2, v, w)),
        plain(n, 7, [&](auto i, auto j) { return 2.0 * a.twin(0, i) * std::conj(b.twin(0, j)); }));
  check(Matrix<T>(kron(2, v, w)),
        plain(7, n, [&](auto i, auto j) { return 2.0 * a.twin(0, j) * b.twin(0, i); }));
  check(kron(2, a.view, b.view), plain(15, 7 * n, [&](auto i, auto j) {
          return 2.0 * a.twin(i / 5, j / 7) * b.twin(i % 5, j % 7);
        }));
}

TEST_CASE("a product may be assigned to its own factor")
{
  ON_EACH_BACKEND;
  auto const n = GENERATE(as<length_type>(), 3, 41);
  Operand<float> a(n, n);
  a.view = prod(a.view, a.view);
  check(a.view, times(a.twin, a.twin));
}

TEST_CASE("an outer product reads its vectors at the call, and scales before it multiplies")
{
  Vector<float> v(2, 1e20F);
  auto const small = outer(1e-20F, v, v);
  auto const wide = kron(1.0, v, v);
  v = 0.F;
  check_each({small.get(1, 1), wide.get(1, 1)}, {1e20, 1e40}, 1e-6);
}

TEST_CASE("a product's block type can be allocated")
{
  using Block = decltype(prod(Matrix<float>(2, 2), Vector<float>(2)))::block_type;
  Vector<float, Block> filled(3, 2.F);
  filled += Vector<float, Block>(3) = 1.F;
  check_each(values_of(filled), {3, 3, 3});
}

TEST_CASE("products of nothing are zero, and of the wrong sizes are refused")
{
  Matrix<float> const a(2, 0);
  check_each(values_of(prod(a, a.transpose())), Values(4, 0));
  CHECK_THROWS_WITH(
      prod(a, a), "vsip::prod: cannot multiply size 2 x 0 by size 2 x 0: the inner sizes differ.");
  CHECK_THROWS_WITH(dot(Vector<float>(2), Vector<float>(3)),
                    "vsip::dot: the sizes 2 and 3 differ.");
  CHECK_THROWS_WITH((gemp<mat_ntrans, mat_trans>(1, a, a, 0, Matrix<float>(2, 3))),
                    has_text("vsip::gemp: the sizes 2 x 3 and 2 x 2"));
}
