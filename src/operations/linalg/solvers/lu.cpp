// lud: elimination on the transpose, which is the matrix as LAPACK reads it.

#include "operations/linalg/solvers/square_system.hpp"

#include <vsip/impl/solvers/lu.hpp>

namespace vsip::impl
{

using namespace solvers;

template <typename W>
struct Lu<W>::Factors : Square_system<W>
{};

template <typename W>
Lu<W>::Lu(length_type length) : length_(length)
{
  require_positive("lud", {length, length});
  require_lapack();
}

template <typename W>
bool Lu<W>::decompose(Host_matrix<W> const& a, double precision)
{
  require_sizes("lud::decompose", a.sizes, {length_, length_});
  factors_.reset();
  if (auto factors = std::make_shared<Factors>(); factors->decompose(transpose_of(a), precision))
    factors_ = std::move(factors);
  return factors_ != nullptr;
}

template <typename W>
Solution<2, W> Lu<W>::solve(mat_op_type op, Host_matrix<W> const& b) const
{
  constexpr auto call = "lud::solve";
  require_rows(call, b.sizes, length_);
  if (!factors_)
    return {call, std::nullopt};
  auto const of_transpose = op == mat_ntrans  ? mat_trans
                            : op == mat_trans ? mat_ntrans
                            : op == mat_herm  ? mat_conj
                                              : mat_herm;
  bool solved = false;
  auto solution = product(of_transpose, mat_lside, b,
                          [&](bool adjoint, Mat<W>& x) { solved = factors_->solve(adjoint, x); });
  if (!solved)
    return {call, std::nullopt, no_accurate_solution};
  return {call, std::move(solution)};
}

template class Lu<double>;
template class Lu<complex<double>>;

} // namespace vsip::impl
