#include "ir/matrix_product.hpp"

namespace vsip::impl
{

std::optional<Matrix_product> as_matrix_product(Task const& task)
{
  auto const* sum = task.first_as<primitive::Sum>();
  auto const& stage = task.stages.front();
  if (!sum || sum->summed != 1 || !is_inexact(sum->type) || stage.shape.rank != 3 ||
      stage.loads.size() != 2 || stage.nodes.size() != 3 || stage.nodes.back().op != Op::mul ||
      !stage.wraps.empty() || !stage.stores.empty())
    return std::nullopt;

  auto left = stage.loads[0];
  auto right = stage.loads[1];
  if (left.stride[1] != 0)
    std::swap(left, right);
  if (left.stride[1] != 0 || right.stride[0] != 0)
    return std::nullopt;
  left.stride = {left.stride[0], left.stride[2]};
  right.stride = {right.stride[2], right.stride[1]};
  auto const& size = stage.shape.size;
  return Matrix_product{{left, {2, {size[0], size[2]}}}, {right, {2, {size[2], size[1]}}}};
}

} // namespace vsip::impl
