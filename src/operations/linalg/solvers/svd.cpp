// svd: the stored factors, and products with them.

#include "operations/linalg/solvers/scaling.hpp"
#include "operations/linalg/solvers/singular_system.hpp"

#include <vsip/impl/solvers/svd.hpp>

namespace vsip::impl
{

using namespace solvers;

/// U and V, each empty unless it is stored.
template <typename W>
struct Svd<W>::Factors : std::array<Mat<W>, 2>
{};

template <typename W>
Svd<W>::Svd(Sizes<2> const& sizes, storage_type u_storage, storage_type v_storage)
  : sizes_(sizes), storage_{u_storage, v_storage}
{
  require_positive("svd", sizes);
  for (auto const storage : storage_)
    if (storage != svd_uvnos && storage != svd_uvpart && storage != svd_uvfull)
      reject("svd", "each storage must be svd_uvnos, svd_uvpart or svd_uvfull.");
  require_lapack();
}

template <typename W>
Solution<1, double> Svd<W>::decompose(Host_matrix<W> const& a)
{
  constexpr auto call = "svd::decompose";
  require_sizes(call, a.sizes, sizes_);
  factors_.reset();
  // A wide matrix is decomposed as its adjoint, which swaps U and V.
  bool const is_wide = sizes_[0] < sizes_[1];
  auto const matrix = is_wide ? adjoint_of(a) : to_mat(a);
  double largest = 0;
  for (std::int64_t j = 0; j != matrix.columns; ++j)
    largest = std::max(largest, largest_part(matrix.column(j)));
  auto const scale = unit_scale(largest);
  for (std::int64_t j = 0; j != matrix.columns; ++j)
    if (!std::isfinite(scale_values(matrix.column(j), scale)))
      return {call, std::nullopt, "the matrix holds a NaN or an infinity."};

  auto const left = is_wide ? v : u;
  auto const right = is_wide ? u : v;
  auto const system = singular_system(matrix, stored_columns(left), stored_columns(right));
  if (!system)
    return {call, std::nullopt, "the iteration did not converge."};
  auto const factors = std::make_shared<Factors>();
  if (stored_columns(left) != 0)
    (*factors)[left] = system->u;
  if (stored_columns(right) != 0)
    (*factors)[right] = system->v;
  factors_ = factors;

  Packed<1, double> const values({system->values.size()});
  std::ranges::transform(system->values, values.values().begin(),
                         [&](double value) { return std::abs(value) / scale; });
  return {call, values};
}

template <typename W>
length_type Svd<W>::stored_columns(Factor factor) const
{
  if (storage_[factor] == svd_uvnos)
    return 0;
  return storage_[factor] == svd_uvfull ? sizes_[factor] : std::min(sizes_[0], sizes_[1]);
}

template <typename W>
Sizes<2> Svd<W>::stored_sizes(char const* call, Factor factor) const
{
  if (storage_[factor] == svd_uvnos)
    reject(call, std::string(factor == u ? "U" : "V") +
                     " is not stored with svd_uvnos. Use svd_uvpart or svd_uvfull.");
  return {sizes_[factor], stored_columns(factor)};
}

template <typename W>
Solution<2, W> Svd<W>::multiply_by(Factor factor, mat_op_type op, product_side_type side,
                                   Host_matrix<W> const& m) const
{
  auto const* const call = factor == u ? "svd::produ" : "svd::prodv";
  require_product(call, stored_sizes(call, factor), op, side, m.sizes);
  if (!factors_)
    return {call, std::nullopt};
  auto const& f = (*factors_)[factor];
  return {call,
          product(op, side, m, [&](bool adjoint, Mat<W>& x) { x = product_of(adjoint, f, x); })};
}

template <typename W>
Solution<2, W> Svd<W>::columns_of(Factor factor, index_type low, index_type high) const
{
  auto const* const call = factor == u ? "svd::u" : "svd::v";
  auto const stored = stored_sizes(call, factor)[1];
  if (low > high || high >= stored)
    reject(call, "columns " + std::to_string(low) + " to " + std::to_string(high) +
                     " are not among those stored, 0 to " + std::to_string(stored - 1) + ".");
  if (!factors_)
    return {call, std::nullopt};
  auto const& f = (*factors_)[factor];
  return {call, f.shared(f.some_columns(low, high - low + 1))};
}

template class Svd<double>;
template class Svd<complex<double>>;

} // namespace vsip::impl
