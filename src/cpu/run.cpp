#include "cpu/run.hpp"

#include "core/accumulator.hpp"
#include "cpu/evaluator.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// Runs a task that has one pass, and calls `after` when each tile is done.
void run_pass(Task const& task, auto const& after)
{
  Evaluator evaluator(task.passes.front());
  for_each_band(task.shape(), lines_per_tile(task), [&](Tile const& band) {
    for_each_tile(band, 0, band.count, [&](Tile const& tile) {
      evaluator.run(tile);
      after(evaluator, tile);
    });
  });
}

void run_reduction(Task const& task, Reduce_core const& reduce)
{
  auto const& pass = task.passes.front();
  auto const accumulator = Accumulator::create(reduce.kind, reduce.type);
  run_pass(task, [&](Evaluator const& evaluator, Tile const& tile) {
    auto const* positions = pass.position ? evaluator.values(*pass.position) : nullptr;
    accumulator->add(evaluator.values(pass.feed.value()),
                     reinterpret_cast<std::int64_t const*>(positions), tile.size());
  });
  *reduce.result = accumulator->result();
}

} // namespace

void run(Task const& task)
{
  if (task.core<Fft_core>())
    run_fft(task);
  else if (auto const* fir = task.core<Fir_core>())
    run_fir(task, *fir);
  else if (auto const* reduce = task.core<Reduce_core>())
    run_reduction(task, *reduce);
  else
    run_pass(task, [](Evaluator const&, Tile const&) {});
}

} // namespace vsip::impl::cpu
