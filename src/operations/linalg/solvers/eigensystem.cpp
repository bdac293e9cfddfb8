// hermitian_eigen.

#include "operations/linalg/solvers/algebra.hpp"
#include "operations/linalg/solvers/scaling.hpp"

#include <vsip/impl/solvers/eigensystem.hpp>

#include <fmt/format.h>

namespace vsip::impl
{

using namespace solvers;

template <typename W>
Eigensystem<W>::Eigensystem(Sizes<2> const& matrix_sizes, length_type value_count,
                            Sizes<2> const& vector_sizes)
  : values({value_count}), vectors(vector_sizes)
{
  char const* const call = "clvsip::hermitian_eigen";
  auto const n = matrix_sizes[0];
  if (n == 0 || matrix_sizes[1] != n)
    reject(call, fmt::format("the matrix is {}, but must be square and not empty.",
                             to_string(shape_of(matrix_sizes))));
  if (value_count != n || vector_sizes != matrix_sizes)
    reject(call, fmt::format("the values have size {0} and the vectors {1}, but "
                             "must have {2} and {2} x {2}.",
                             value_count, to_string(shape_of(vector_sizes)), n));
}

template <typename W>
bool Eigensystem<W>::decompose(Packed<2, W> const& a)
{
  auto const lower = to_mat(host_matrix(a));
  auto const n = lower.rows;
  double largest = 0;
  for (std::int64_t j = 0; j != n; ++j)
  {
    lower(j, j) = std::real(lower(j, j));
    auto const size = largest_part(lower.column(j).subspan(j));
    if (!std::isfinite(size))
      return false;
    largest = std::max(largest, size);
  }
  // LAPACK's own scaling would round.
  auto const scale = unit_scale(largest);
  for (std::int64_t j = 0; j != n; ++j)
    scale_values(lower.column(j).subspan(j), scale);

  // LAPACK counts a workspace of this order in its own integers, for either type.
  auto const reals = lapack_int(1 + 6 * n + 2 * n * n);
  Mat<double> const real_work(Complex<W> ? reals : 0, 1);
  std::vector<int> integer_work(3 + 5 * n);
  auto const call = [&](W* work, int length, int* status) {
    auto const with = [&](auto... more) {
      lapack<W>(Routine::heevd, 'V', 'L', n, lower, values.values().data(), work, length, more...,
                integer_work.data(), std::ssize(integer_work), status);
    };
    if constexpr (Complex<W>)
      with(real_work.data, reals);
    else
      with();
  };
  Lapack_session const session;
  if (!lapack_with_workspace<W>(n, call))
    return false;
  for (auto& value : values.values())
    value /= scale;
  read_values(transpose_of(lower.to_read()), Submatrix<W>{vectors.values().data(), n, n, n});
  return true;
}

template struct Eigensystem<double>;
template struct Eigensystem<complex<double>>;

} // namespace vsip::impl
