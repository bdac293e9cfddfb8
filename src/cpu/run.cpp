#include "cpu/run.hpp"

#include "core/accumulator.hpp"
#include "cpu/evaluator.hpp"

namespace vsip::impl::cpu
{

void run(Task const& task, Reduce_core const& reduce)
{
  auto const accumulator = Accumulator::create(reduce.kind, reduce.type);
  run_first_pass(task, [&](Evaluator const& pass, Tile const& tile) {
    accumulator->add(pass.fed_values<void>(), pass.positions(), tile.size());
  });
  *reduce.result = accumulator->result();
}

void run(Task const& task)
{
  if (task.cores.empty())
    run_first_pass(task, [](Evaluator const&, Tile const&) {});
  else
    std::visit([&](auto const& core) { run(task, core); }, task.cores.front());
}

} // namespace vsip::impl::cpu
