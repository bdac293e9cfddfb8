#include "backends/opencl/staging.hpp"

#include "core/arrange.hpp"
#include "core/types.hpp"

namespace vsip::impl::opencl
{
namespace
{

Operand packed_in(Staged_task::Scratch& scratch, Type type, Shape const& shape)
{
  scratch.needed_bytes = shape.count() * size_of(type);
  return packed_operand(&scratch, type, shape);
}

} // namespace

void Staged_task::add_map(Pass pass, Scratch& fed)
{
  if (auto& first = pass.nodes.front(); first.op == Op::core_output)
  {
    first = {Op::load, first.type, 0, {static_cast<int>(pass.loads.size())}};
    pass.loads.push_back(packed_in(output, first.type, pass.shape));
  }
  if (auto const feed = std::exchange(pass.feed, std::nullopt))
    pass.stores.push_back({packed_in(fed, pass.nodes[*feed].type, pass.shape), *feed});
  arrange(maps.emplace_back(Task{{std::move(pass)}}));
}

Staged_task::Staged_task(Task const& task, Fft_core const& fft)
{
  for (auto const& pass : task.passes)
    add_map(pass, input);
  // clFFT may use either buffer for whole complex lines on the way.
  input.needed_bytes = output.needed_bytes =
      line_count(task.shape()) * fft.length * size_of(fft.type);
}

Staged_task::Staged_task(Task const& task, Matrix_product const& product)
{
  for (auto const& [factor, scratch] :
       {std::pair(product.left, &input), std::pair(product.right, &second_input)})
  {
    auto const load = Token::of(factor.operand);
    add_map(input_pass({factor.shape, {&load, 1}}), *scratch);
  }
  add_map(task.passes.back(), input);
}

void Staged_task::allocate(Buffer_pool& pool)
{
  for (auto* scratch : {&input, &second_input, &output})
    if (scratch->needed_bytes != 0)
      scratch->device_memory = pool.borrow(scratch->needed_bytes);
}

} // namespace vsip::impl::opencl
