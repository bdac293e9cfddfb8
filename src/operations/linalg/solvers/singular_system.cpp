#include "operations/linalg/solvers/singular_system.hpp"

#include "operations/linalg/solvers/householder.hpp"

namespace vsip::impl::solvers
{
namespace
{

/// `routine` is gesdd or gesvd. `job` is 'N' for no vectors, 'S' for a thin U and 'A' for all of
/// it.
template <typename W>
std::optional<Singular_system<W>> call_driver(Routine routine, char job, Submatrix<W> const& matrix)
{
  auto const a = to_mat(matrix.to_read());
  auto const m = a.rows;
  auto const n = a.columns;
  bool const has_vectors = job != 'N';
  Singular_system<W> system{has_vectors ? Mat<W>(m, job == 'A' ? m : n) : Mat<W>(1, 1),
                            std::vector<double>(n), has_vectors ? Mat<W>(n, n) : Mat<W>(1, 1)};
  auto const reals = has_vectors ? n * std::max(5 * n + 7, 2 * m + 2 * n + 1) : 7 * n;
  Mat<double> const real_work(Complex<W> ? lapack_int(reals) : 0, 1);
  std::vector<int> integer_work(8 * n);

  auto const call = [&](W* work, int length, int* status) {
    auto const with = [&](auto const& jobs, auto... rest) {
      std::apply(
          [&](auto... letters) {
            lapack<W>(routine, letters..., m, n, a, system.values.data(), system.u, system.v, work,
                      length, rest..., status);
          },
          jobs);
    };
    auto const with_reals = [&](auto const& jobs, auto... rest) {
      if constexpr (Complex<W>)
        with(jobs, real_work.data, rest...);
      else
        with(jobs, rest...);
    };
    if (routine == Routine::gesdd)
      with_reals(std::tuple(job), integer_work.data());
    else
      with_reals(std::tuple(job, job));
  };
  if (!lapack_with_workspace<W>(m, call))
    return std::nullopt;
  system.v = adjoint_of(system.v.to_read());
  return system;
}

template <typename W>
std::optional<Singular_system<W>> by_lapack(char job, Submatrix<W> const& a)
{
  // Divide and conquer is the faster, but on rare matrices it does not converge.
  auto system = call_driver(Routine::gesdd, job, a);
  return system ? system : call_driver(Routine::gesvd, job, a);
}

} // namespace

template <typename W>
std::optional<Singular_system<W>> singular_system(Mat<W> const& a, std::int64_t u_columns,
                                                  std::int64_t v_columns)
{
  auto const m = a.rows;
  auto const n = a.columns;
  char const job = u_columns + v_columns == 0 ? 'N' : 'S';
  Lapack_session const session;
  if (2 * m < 3 * n)
    return by_lapack(u_columns > n ? 'A' : job, a);

  // LAPACK would reduce a tall matrix to a triangle too, but on one thread, and would always form
  // U.
  Householder<W> const qr(a);
  auto const r = to_mat(qr.r().to_read());
  for (std::int64_t j = 0; j != n; ++j)
    std::ranges::fill(r.column(j).subspan(j + 1), W());
  auto system = by_lapack(job, r);
  if (system && u_columns != 0)
  {
    auto const u = identity<W>(m, u_columns);
    copy_values(system->u, u);
    qr.apply_q(false, u);
    system->u = u;
  }
  return system;
}

template std::optional<Singular_system<double>> singular_system(Mat<double> const&, std::int64_t,
                                                                std::int64_t);
template std::optional<Singular_system<complex<double>>>
singular_system(Mat<complex<double>> const&, std::int64_t, std::int64_t);

} // namespace vsip::impl::solvers
