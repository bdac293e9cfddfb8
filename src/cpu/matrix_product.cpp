#include "cpu/matrix_product.hpp"

#include "core/types.hpp"
#include "cpu/tile.hpp"

#include <Eigen/Core>

namespace vsip::impl::cpu
{
namespace
{

template <typename T>
using Packed = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// One layout means one Eigen kernel for each type. The copy is small beside the product.
template <typename T>
Packed<T> packed(Region const& factor)
{
  auto const& [operand, shape] = factor;
  Packed<T> matrix(shape.size[0], shape.size[1]);
  copy_tile({reinterpret_cast<std::byte*>(matrix.data()), matrix.cols()},
            {operand.storage->host() + operand.offset * size_of(operand.type), operand.stride[0],
             operand.stride[1]},
            {{}, matrix.rows(), 0, matrix.cols()}, sizeof(T));
  return matrix;
}

} // namespace

void multiply_matrices(Matrix_product const& product, std::byte* result)
{
  visit_type(product.left.operand.type, [&]<typename T>() {
    if constexpr (Inexact<T>)
    {
      auto const left = packed<T>(product.left);
      auto const right = packed<T>(product.right);
      Eigen::Map<Packed<T>>(reinterpret_cast<T*>(result), left.rows(), right.cols()).noalias() =
          left * right;
    }
  });
}

} // namespace vsip::impl::cpu
