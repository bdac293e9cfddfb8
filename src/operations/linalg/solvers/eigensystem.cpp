// hermitian_eigen. A real matrix goes the complex way too: its reflections and rotations stay real.

#include "operations/linalg/solvers/algebra.hpp"

#include <vsip/impl/solvers/eigensystem.hpp>

#include <Eigen/Eigenvalues>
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
  using Value = complex<double>;
  auto const n = static_cast<Eigen::Index>(a.sizes()[0]);
  Mat<Value> lower = Mat<Value>::Zero(n, n);
  double largest = 0;
  for (Eigen::Index i = 0; i != n; ++i)
    for (Eigen::Index j = 0; j <= i; ++j)
    {
      Value const given = a.values()[i * n + j];
      auto const entry = lower(i, j) = i == j ? given.real() : given;
      if (!std::isfinite(entry.real()) || !std::isfinite(entry.imag()))
        return false;
      largest = std::max({largest, std::abs(entry.real()), std::abs(entry.imag())});
    }

  // Eigen scales too, but by a complex division that squares the divisor.
  auto const scale = unit_scale(largest);
  for (auto& entry : std::span(lower.data(), lower.size()))
    entry *= scale;
  Eigen::SelfAdjointEigenSolver<Mat<Value>> const solver(lower);
  if (solver.info() != Eigen::Success)
    return false;

  for (Eigen::Index j = 0; j != n; ++j)
  {
    values.values()[j] = solver.eigenvalues()(j) / scale;
    for (Eigen::Index i = 0; i != n; ++i)
      if constexpr (Complex<W>)
        vectors.values()[i * n + j] = solver.eigenvectors()(i, j);
      else
        vectors.values()[i * n + j] = solver.eigenvectors()(i, j).real();
  }
  return true;
}

template struct Eigensystem<double>;
template struct Eigensystem<complex<double>>;

} // namespace vsip::impl
