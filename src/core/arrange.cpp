#include "core/arrange.hpp"

#include <boost/container/static_vector.hpp>

#include <algorithm>

namespace vsip::impl
{
namespace
{

using Dimensions = boost::container::static_vector<int, max_rank>;

/// Scattered writes cost more than scattered reads, so the stores decide first.
std::pair<std::int64_t, std::int64_t> width_of(Task const& task, int d)
{
  std::pair<std::int64_t, std::int64_t> width;
  for_each_access(task, [&](Access const& access) {
    (access.writes ? width.first : width.second) += std::abs(access.operand.stride[d]);
  });
  return width;
}

Dimensions free_dimensions(Task const& task)
{
  Dimensions order;
  for (int d = 0; d != task.shape().rank; ++d)
    if (d != core_axis(task) && task.shape().size[d] != 1)
    {
      auto const narrower = [&](int e) { return width_of(task, e) < width_of(task, d); };
      order.insert(std::ranges::find_if(order, narrower), d);
    }
  return order;
}

bool continues(Task const& task, int outer, int inner)
{
  bool all = true;
  for_each_operand(task, [&](Operand const& operand) {
    all &= operand.stride[outer] == operand.stride[inner] * task.shape().size[inner];
  });
  return all;
}

} // namespace

void arrange(Task& task)
{
  auto const axis = core_axis(task);

  // Each new dimension takes its strides from the innermost old one that it is made of.
  Dimensions innermost;
  Shape shape;
  for (int const d : free_dimensions(task))
  {
    auto const size = task.shape().size[d];
    if (!innermost.empty() && continues(task, innermost.back(), d))
    {
      innermost.back() = d;
      shape.size[innermost.size() - 1] *= size;
    }
    else
    {
      shape.size[innermost.size()] = size;
      innermost.push_back(d);
    }
  }
  bool const has_own_last = axis || innermost.empty();
  if (has_own_last)
    innermost.push_back(axis.value_or(0));
  shape.rank = static_cast<int>(innermost.size());

  for_each_operand(task, [&](Operand& operand) {
    auto const old = std::exchange(operand.stride, {});
    for (int d = 0; d != shape.rank; ++d)
      operand.stride[d] = old[innermost[d]];
  });
  for (auto& pass : task.passes)
  {
    if (has_own_last)
      shape.size[shape.rank - 1] = pass.shape.size[innermost.back()];
    pass.shape = shape;
  }
  for (auto& core : task.cores)
    if (auto* fft = std::get_if<Fft_core>(&core))
      fft->axis = shape.rank - 1;
}

} // namespace vsip::impl
