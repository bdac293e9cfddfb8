// Matrices of many panels, and how the solvers live with LAPACK's threads.

#include "solvers/algebra.hpp"
#include "support/process.hpp"

using namespace vsip;
using namespace test;

namespace
{

/// Runs programs/solver_probe.cpp.
std::string solver_probe(std::string const& scenario, std::vector<std::string> variables)
{
  variables.emplace_back("CLVSIP_BACKEND=cpu");
  auto const outcome = run_program({"solver_probe", scenario}, variables);
  CHECK(outcome.status == 0);
  CHECK(outcome.err.empty());
  return outcome.out;
}

/// Checks A X = B on a random combination of the columns, which takes only quadratic time.
template <typename T>
void check_combination(Table const& a, Matrix<T> const& x, Table const& b)
{
  auto const mix = random_table<T>(b.columns, 1);
  check_close<T>(a * (table_of(x) * mix), b * mix, 1e-2);
}

} // namespace

TEMPLATE_TEST_CASE("large systems are solved for many right-hand sides", "", double, Cdouble)
{
  using T = TestType;
  auto const n = GENERATE(as<length_type>(), 128, 257, 531);
  CAPTURE(n);
  auto const a = random_table<T>(n, n);
  auto view = computed<T>(a);
  auto const b = random_table<T>(n, 131);
  auto const right = computed<T>(b);

  lud<T> lu(n);
  REQUIRE(lu.decompose(view));
  check_combination(a, lu.template solve<mat_ntrans>(right), b);
  check_combination(adjoint(a), lu.template solve<mat_herm>(right), b);

  qrd<T> qr(n, n, qrd_saveq);
  REQUIRE(qr.decompose(view));
  check_combination(a, qr.lsqsol(right), b);
  auto const projected = qr.template prodq<mat_herm, mat_lside>(right);
  check_close<T>(table_of(qr.template prodq<mat_ntrans, mat_lside>(projected)), b);

  auto const definite = make_table(n, n, [&](auto i, auto j) {
    return a(i, j) + std::conj(a(j, i)) + (i == j ? 4 * std::sqrt(double(n)) : 0);
  });
  auto hermitian = computed<T>(definite);
  for (auto const half : {lower, upper})
  {
    chold<T> cholesky(half, n);
    REQUIRE(cholesky.decompose(hermitian));
    check_combination(definite, cholesky.solve(right), b);
  }

  // Only the last panel can tell.
  hermitian.put(n - 1, n - 1, T(1e-3));
  CHECK_FALSE(chold<T>(lower, n).decompose(hermitian));
  view.col(n - 1) = view.col(0);
  CHECK_FALSE(lu.decompose(view));
  CHECK_FALSE(qr.decompose(view));
}

TEMPLATE_TEST_CASE("svd gives the same factors whichever of them are stored", "", double, Cdouble)
{
  using T = TestType;
  auto const shape = GENERATE(Domain<2>(150, 40), Domain<2>(40, 150), Domain<2>(45, 40));
  auto const m = shape[0].size();
  auto const n = shape[1].size();
  length_type const p = 40;
  auto const a = computed<T>(random_table<T>(m, n));
  svd<T> full(m, n, svd_uvfull, svd_uvfull);
  auto const s = values_of(full.decompose(a));
  auto const u = table_of(full.u(0, m - 1));
  auto const diagonal = make_table(m, n, [&](auto i, auto j) { return i == j ? s[i] : 0; });
  check_close<T>(adjoint(u) * u, unit_table(m));
  check_close<T>(u * table_of(full.template prodv<mat_herm, mat_rside>(computed<T>(diagonal))),
                 table_of(a));

  for (auto const for_u : {svd_uvnos, svd_uvpart, svd_uvfull})
    for (auto const for_v : {svd_uvnos, svd_uvpart, svd_uvfull})
    {
      CAPTURE(m, n, for_u, for_v);
      svd<T> some(m, n, for_u, for_v);
      check_each(values_of(some.decompose(a)), s, 1e-12);
      if (for_u != svd_uvnos)
        check_close<T>(table_of(mag(some.u(0, p - 1))), table_of(mag(full.u(0, p - 1))), 1e-3);
      if (for_v != svd_uvnos)
        check_close<T>(table_of(mag(some.v(0, p - 1))), table_of(mag(full.v(0, p - 1))), 1e-3);
    }
}

TEST_CASE("the solvers' results do not depend on the number of threads")
{
  auto const alone = solver_probe("digest", {"CLVSIP_THREADS=1"});
  CHECK(solver_probe("digest", {"CLVSIP_THREADS=5"}) == alone);
  CHECK(solver_probe("digest", {"CLVSIP_THREADS=2", "OPENBLAS_NUM_THREADS=2"}) == alone);
}

TEST_CASE("LAPACK is loaded by the first solver, and starts no threads")
{
  if (TEST_LAPACK_IS_LINKED)
    return skip("LAPACK is linked");
  CHECK(solver_probe("load", {"CLVSIP_THREADS=1"}) ==
        "loaded, with the same cores and 0 more threads\n");
  // With a sequential OpenBLAS, our own threads do not start either.
  if (solver_probe("application", {}) != "absent\n")
    CHECK(solver_probe("load", {"CLVSIP_THREADS=3"}) ==
          "loaded, with the same cores and 2 more threads\n");
}

TEST_CASE("an application keeps its own number of OpenBLAS threads")
{
  auto const out = solver_probe("application", {"CLVSIP_THREADS=2"});
  if (out == "absent\n")
    return skip("there is no threaded OpenBLAS");
  CHECK(out == "threads=3, same results\n");
}

TEST_CASE("solvers work on many threads at once, and in children of fork()")
{
  CHECK(solver_probe("crowd", {"CLVSIP_THREADS=3"}) == "failures=0\n");
}
