#include "ir/matrix_product.hpp"

namespace vsip::impl
{
namespace
{

using Loads = std::vector<Operand>;

Loads loads_behind(Node_id value, Stage const& stage)
{
  Loads loads;
  auto const is_used = nodes_behind(value, stage);
  for (Node_id id = 0; id <= value; ++id)
    if (is_used[id] && stage.nodes[id].op == Op::load)
      loads.push_back(stage.loads[stage.nodes[id].argument[0]]);
  return loads;
}

bool varies_along(int d, Loads const& loads)
{
  return std::ranges::any_of(loads, [&](Operand const& load) { return load.stride[d] != 0; });
}

Matrix_product::Factor factor_of(Node_id value, Matrix_product::Dimension lines, Stage const& stage)
{
  Matrix_product::Factor factor{value, lines};
  int const inner = stage.shape.rank - 1;
  int balance = 0;
  for (auto const& load : loads_behind(value, stage))
    if (load.storage && lines.stride_of(load) != 0 && load.stride[inner] != 0)
      balance += std::abs(load.stride[inner]) <= std::abs(lines.stride_of(load)) ? 1 : -1;
  factor.lies_along_inner = balance >= 0;

  bool const is_conjugated = stage.nodes[value].op == Op::conj;
  if (auto const& node = stage.nodes[is_conjugated ? stage.nodes[value].argument[0] : value];
      node.op == Op::load && stage.loads[node.argument[0]].storage)
  {
    factor.stored = stage.loads[node.argument[0]];
    factor.is_conjugated = is_conjugated && is_complex(node.type);
  }
  return factor;
}

} // namespace

bool Matrix_product::is_gram() const
{
  if (!left.stored || !right.stored || rows() != columns())
    return false;
  auto transpose = *left.stored;
  std::swap(transpose.stride[left.lines.number], transpose.stride[right.lines.number]);
  return transpose == *right.stored;
}

std::vector<bool> nodes_behind(Node_id value, Stage const& stage)
{
  std::vector<bool> is_used(stage.nodes.size());
  is_used[value] = true;
  for (auto id = value; id >= 0; --id)
    for (int n = 0; is_used[id] && n != stage.nodes[id].arity; ++n)
      is_used[stage.nodes[id].argument[n]] = true;
  return is_used;
}

std::optional<Matrix_product> as_matrix_product(Task const& task)
{
  auto const* sum = task.first_as<primitive::Sum>();
  auto const& stage = task.stages.front();
  if (!sum || sum->summed != 1 || !is_inexact(sum->type) || stage.shape.rank < 3 ||
      !stage.wraps.empty() || !stage.stores.empty())
    return std::nullopt;
  auto const& term = stage.nodes[stage.feed.value()];
  auto left = term.argument[0];
  auto right = term.argument[1];
  if (term.op != Op::mul || stage.nodes[left].type != sum->type ||
      stage.nodes[right].type != sum->type)
    return std::nullopt;

  // The columns are the last dimension that either factor skips. So a batch of matrices times
  // vectors becomes one of single rows times the transposed matrices.
  auto left_loads = loads_behind(left, stage);
  auto right_loads = loads_behind(right, stage);
  int const inner = stage.shape.rank - 1;
  int columns = inner - 1;
  while (columns >= 0 && varies_along(columns, left_loads) && varies_along(columns, right_loads))
    --columns;
  if (columns < 0)
    return std::nullopt;
  if (varies_along(columns, left_loads))
  {
    std::swap(left, right);
    std::swap(left_loads, right_loads);
  }

  auto const dimension = [&](int d) { return Matrix_product::Dimension{d, stage.shape.size[d]}; };
  Matrix_product::Dimension rows;
  Matrix_product::Dimension batch;
  for (int d = inner; d-- != 0;)
    if (d != columns)
    {
      auto& role = rows.size == 1 && !varies_along(d, right_loads) ? rows : batch;
      if (role.size != 1)
        return std::nullopt;
      role = dimension(d);
    }
  return Matrix_product{sum->type, batch, dimension(inner), factor_of(left, rows, stage),
                        factor_of(right, dimension(columns), stage)};
}

} // namespace vsip::impl
