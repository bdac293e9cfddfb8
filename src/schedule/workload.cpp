#include "schedule/workload.hpp"

#include "ir/overlap.hpp"
#include "support/fork_guard.hpp"

#include <algorithm>
#include <cmath>

namespace vsip::impl
{
namespace
{

using enum Cost_class;

/// For each element of the class `add`.
constexpr double add_bytes = 12;

/// In elements of the class `sin`: a step of plain arithmetic, and an access across the lines.
constexpr double plain_step = 0.2;
constexpr double strided_access = 0.6;

/// In elements of the FFT cost class: one transform of 32,768 points.
constexpr double heavy_elements = 49'152;

/// A launch, and enough beyond it that the gain is worth compiling a kernel for.
constexpr double least_nanoseconds_for_device = 9'000;
/// On one core. Building a kernel takes a hundred times as long.
constexpr double brief_nanoseconds = 1e6;
/// For sleeping threads to join in, and for the data to reach their caches.
constexpr double pool_nanoseconds = 60'000;
/// Ordinary memory crosses at half its full rate until the staging buffers overlap.
constexpr double unstaged_bytes = 1 << 20;

/// Each further thread adds less than the one before.
double speedup_of(double threads) { return std::pow(threads, 0.7); }

Workload estimate(Task const& task)
{
  Workload work;
  for (auto const& primitive : task.primitives)
  {
    auto const cost = std::visit(
        [&](auto const& kind) { return kind.cost(task.shape(), task.stages.back().shape); },
        primitive);
    work.elements.of(cost.kind) += cost.elements;
    work.max_threads = cost.max_threads;
    work.launches = cost.launches;
    work.latency = cost.latency;
  }
  for_each_access(task, [&](Access const& access) {
    auto const bytes = static_cast<double>(bytes_in({access.operand, access.shape}));
    work.elements.of(add) += bytes / add_bytes;
    if (auto const last = access.shape.rank - 1;
        last >= 0 && std::abs(access.operand.stride[last]) > 1)
      work.elements.of(sin) +=
          strided_access * bytes / static_cast<double>(size_of(access.operand.type));
  });
  for (auto const& stage : task.stages)
  {
    bool const is_counted = work.elements.of(product) > 0 && &stage == &task.stages.front();
    for (auto const& node : stage.nodes)
      if (is_costly(node.op))
        work.elements.of(sin) += elements(stage.shape) * weight_of(node.type);
      else if (node.arity != 0 && !is_counted)
        work.elements.of(sin) += elements(stage.shape) * plain_step;
  }
  return work;
}

} // namespace

Workload workload_of(Task const& task)
{
  // The same rates everywhere: which programs start a device does not depend on the machine.
  auto const& usual = once([] { return default_rates(1, false); });
  auto const& speeds = usual.speeds;
  auto work = estimate(task);
  auto const time_of = [&](auto... kinds) {
    return (... + (work.elements.of(kinds) * speeds.of(kinds).one_thread));
  };
  auto const arithmetic = time_of(fft, fir, iir, product);
  work.is_heavy = arithmetic >= heavy_elements * speeds.of(fft).one_thread;
  work.outlasts_a_launch = std::max(arithmetic, time_of(add, sin)) >= least_nanoseconds_for_device;

  // The input of a fold that has arithmetic of its own is already counted as that.
  auto const& elementwise =
      task.axes().folds && arithmetic > 0 ? task.stages.back() : task.stages.front();
  bool const has_few_elements =
      elementwise.shape.count() < small_elements && work.elements.of(add) < 4 * small_elements;
  work.nanoseconds_on_a_core = usual.on_host(work);
  work.nanoseconds_on_a_card = usual.on_device(work);
  work.is_small = has_few_elements && !work.is_heavy;
  work.is_brief = has_few_elements && work.nanoseconds_on_a_core < brief_nanoseconds;
  return work;
}

double Rates::of_transfer(std::int64_t bytes, bool is_pinned) const
{
  auto const size = static_cast<double>(bytes);
  return transfer +
         (is_pinned ? size * pinned_byte : (size + std::min(size, unstaged_bytes)) * pageable_byte);
}

// Each cost class includes its own traffic with memory, so the slowest part sets the pace.

double Rates::on_host(Workload const& work) const
{
  auto const sharing = std::min<double>(threads, work.max_threads);
  double alone = 0;
  double together = 0;
  for (std::size_t kind = 0; kind != speeds.size(); ++kind)
  {
    alone = std::max(alone, work.elements[kind] * speeds[kind].one_thread);
    together = std::max(together, work.elements[kind] * speeds[kind].all_threads);
  }
  auto const in_cache = std::min(alone, pool_nanoseconds + alone / speedup_of(sharing));
  return work.elements.of(add) < small_elements ? in_cache : std::max(in_cache, together);
}

double Rates::on_device(Workload const& work) const
{
  double time = work.latency;
  for (std::size_t kind = 0; kind != speeds.size(); ++kind)
    time = std::max(time, work.elements[kind] * speeds[kind].device);
  return work.launches * launch + time;
}

Rates default_rates(int threads, bool shares_memory)
{
  auto const sharing = speedup_of(threads);
  // A GPU in the processor has the same memory, and a fraction of a card's arithmetic.
  auto const gpu = shares_memory ? 10 : 1;
  auto const speed = [&](double host, double bytes, double device) {
    // A few threads saturate the memory.
    auto const traffic = bytes * std::max(0.065 / sharing, 0.01);
    return Rates::Speed{host, std::max(host / sharing, traffic), device * gpu};
  };
  return {.speeds = {{{speed(0.15, add_bytes, shares_memory ? 0.03 : 0.01),
                       speed(0.4, 8, 0.01),
                       speed(1.2, 32, 0.015),
                       speed(1.6, 16, 0.01),
                       {10, 10, 0.03 * gpu},
                       speed(0.025, 0, 0.0001)}}},
          .launch = 5'500,
          .transfer = 11'000,
          .pageable_byte = shares_memory ? 0 : std::max(0.11 / sharing, 0.045),
          .pinned_byte = shares_memory ? 0 : 0.02,
          .threads = threads};
}

} // namespace vsip::impl
