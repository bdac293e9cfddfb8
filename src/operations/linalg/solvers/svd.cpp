// svd: the stored factors, and products with them.

#include "operations/linalg/solvers/golub_kahan.hpp"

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
}

template <typename W>
Solution<1, double> Svd<W>::decompose(Packed<2, W> const& a)
{
  constexpr auto call = "svd::decompose";
  require_sizes(call, a.sizes(), sizes_);
  factors_.reset();
  auto matrix = to_eigen(a);
  if (!matrix.allFinite())
    return {call, std::nullopt, "the matrix holds a NaN or an infinity."};

  auto system = singular_system(std::move(matrix), stored_columns(u), stored_columns(v));
  if (!system)
    return {call, std::nullopt, "the iteration did not converge."};
  factors_ = std::make_shared<Factors>(Factors{{std::move(system->u), std::move(system->v)}});

  Packed<1, double> const values({std::min(sizes_[0], sizes_[1])});
  as_eigen(values) = system->values;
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
                                   Packed<2, W> const& m) const
{
  auto const* const call = factor == u ? "svd::produ" : "svd::prodv";
  require_product(call, stored_sizes(call, factor), op, side, m.sizes());
  if (!factors_)
    return {call, std::nullopt};
  auto const& f = (*factors_)[factor];
  return {call, product(op, side, m, [&](bool adjoint, Mat<W>& x) {
            x = adjoint ? Mat<W>(f.adjoint() * x) : Mat<W>(f * x);
          })};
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
  return {call, from_eigen<W>((*factors_)[factor].middleCols(low, high - low + 1))};
}

template class Svd<double>;
template class Svd<complex<double>>;

} // namespace vsip::impl
