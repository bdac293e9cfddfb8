#include "backends/opencl/staging.hpp"

#include "core/arrange.hpp"
#include "core/types.hpp"

namespace vsip::impl::opencl
{

Staged_task::Staged_task(Task const& task)
{
  auto const& fft = *task.core<Fft_core>();
  bytes_ = line_count(task.shape()) * fft.length * size_of(fft.type);

  for (auto pass : task.passes)
  {
    if (auto& first = pass.nodes.front(); first.op == Op::core_output)
    {
      first = {Op::load, first.type, 0, {static_cast<int>(pass.loads.size())}};
      pass.loads.push_back(packed_operand(&output, first.type, pass.shape));
    }
    if (auto const feed = std::exchange(pass.feed, std::nullopt))
      pass.stores.push_back({packed_operand(&input, pass.nodes[*feed].type, pass.shape), *feed});
    arrange(maps.emplace_back(Task{{std::move(pass)}}));
  }
}

void Staged_task::allocate(Buffer_pool& pool)
{
  input.device_memory = pool.borrow(bytes_);
  output.device_memory = pool.borrow(bytes_);
}

} // namespace vsip::impl::opencl
