#include "runtime/workload.hpp"

#include "core/arrange.hpp"
#include "core/chirp.hpp"
#include "core/team.hpp"
#include "core/types.hpp"
#include "cpu/fft/line_transform.hpp"

#include <algorithm>
#include <cmath>

namespace vsip::impl
{
namespace
{

using enum Yardstick;

// The yardsticks' own sizes.
constexpr double add_bytes = 12;
constexpr double fft_stages = 10;
constexpr double fir_taps = 64;
constexpr double iir_sections = 4;
/// Both backends filter by transforms instead, at about the cost of this many taps.
constexpr double most_direct_taps = 160;

/// In elements of the FFT yardstick: one transform of 32,768 points.
constexpr double heavy_elements = 49'152;

/// A launch, and enough beyond it that the gain is worth compiling a kernel for.
constexpr double least_nanoseconds_for_device = 12'000;
/// For sleeping threads to join in, and for the data to reach their caches.
constexpr double team_nanoseconds = 60'000;
/// Ordinary memory crosses at half its full rate until the staging buffers overlap.
constexpr double unstaged_bytes = 1 << 20;

/// Each further thread adds less than the one before.
double speedup_of(double threads) { return std::pow(threads, 0.7); }

double precision_of(Type type) { return is_double(type) ? 2 : 1; }

/// The cost of a multiply-add, against a real one in single precision.
double weight_of(Type type) { return precision_of(type) * (is_complex(type) ? 4 : 1); }

/// A broadcast operand is read once.
double bytes_of(Access const& access)
{
  auto bytes = static_cast<double>(size_of(access.operand.type));
  for (int d = 0; d != access.shape.rank; ++d)
    if (access.operand.stride[d] != 0)
      bytes *= static_cast<double>(access.shape.size[d]);
  return bytes;
}

class Estimate
{
public:
  explicit Estimate(Task const& task)
    : shape_(task.shape()), inputs_(static_cast<double>(task.shape().count())),
      outputs_(static_cast<double>(task.passes.back().shape.count()))
  {
    for_each_access(task, [&](Access const& access) { count(add, bytes_of(access) / add_bytes); });
    for (auto const& pass : task.passes)
      for (auto const& node : pass.nodes)
        if (is_costly(node.op))
          count(sin, static_cast<double>(pass.shape.count()) * weight_of(node.type));
    for (auto const& core : task.cores)
      std::visit([&](auto const& kind) { include(kind); }, core);
  }

  Workload work;

private:
  void count(Yardstick kind, double elements) { work.elements.of(kind) += elements; }

  void include(Fft_core const& core)
  {
    auto const length = static_cast<double>(core.length);
    auto const points = inputs_ / static_cast<double>(shape_.size[core.axis]) * length;
    // A large prime factor takes two transforms of twice the length.
    auto const factor = (has_factor_above(core.length, 13) ? 4 : 1) * (core.is_real() ? 0.5 : 1);
    count(fft, points * std::log2(length) / fft_stages * factor * precision_of(core.type));
    work.max_threads = std::max<double>(
        points / length,
        cpu::threads_for_line(cpu::nanoseconds_per_transform(core.type, core.length)));
  }

  void include(Fir_core const& core)
  {
    auto const terms = ceil_div(core.length, core.interpolation);
    auto const direct = outputs_ * static_cast<double>(terms) * weight_of(core.type);
    auto const by_transforms =
        inputs_ * most_direct_taps * precision_of(core.type) * (is_complex(core.type) ? 2 : 1);
    count(fir, (core.may_use_transforms() ? std::min(direct, by_transforms) : direct) / fir_taps);
  }

  void include(Stencil_core const& core)
  {
    auto const& [down, across] = core.axes;
    auto const taps = core.separable ? down.length + across.length * down.decimation
                                     : down.length * across.length;
    count(fir, outputs_ * static_cast<double>(taps) * weight_of(core.type) / fir_taps);
  }

  void include(Iir_core const& core)
  {
    count(iir, inputs_ * static_cast<double>(core.sections) / iir_sections);
    work.max_threads = static_cast<double>(line_count(shape_));
  }

  void include(Sum_core const& core) { count(product, inputs_ * weight_of(core.type)); }
  void include(Reduce_core const&) {}
  void include(Maximum_core const&) {}

  void include(Sort_core const&) { count(iir, inputs_); }

  void include(Interpolation_core const& core)
  {
    count(sin, outputs_ * static_cast<double>(2 * core.radius));
  }

  void include(Bilinear_core const&) { count(sin, 8 * outputs_); }

  void include(Cfar_core const& core)
  {
    auto const terms = core.rule == Cfar_core::Rule::ranked
                           ? core.training_cells()
                           : 2 * (core.window[0].reach + core.window[1].reach + 1);
    count(fir, inputs_ * static_cast<double>(terms) * precision_of(core.type) / fir_taps);
  }

  void include(Solve_core const& core)
  {
    auto const& sides = core.right_sides.shape.size;
    auto const columns = inputs_ / static_cast<double>(sides[0] * sides[1]);
    count(fir, inputs_ * (columns + 2 * sides[2]) * weight_of(core.type) / fir_taps);
    work.max_threads = static_cast<double>(sides[0]);
  }

  /// The others take one element at a time.
  void include(auto const&) { count(sin, inputs_); }

  Shape shape_;
  double inputs_;
  double outputs_;
};

} // namespace

Workload workload_of(Task const& task)
{
  // The same rates everywhere: which programs start a device does not depend on the machine.
  static auto const speeds = default_rates(1, false).speeds;
  auto work = Estimate(task).work;
  auto const time_of = [&](auto... kinds) {
    return (... + (work.elements.of(kinds) * speeds.of(kinds).one_thread));
  };
  auto const arithmetic = time_of(fft, fir, iir, product);
  work.is_heavy = arithmetic >= heavy_elements * speeds.of(fft).one_thread;
  work.outlasts_a_launch = std::max(arithmetic, time_of(add, sin)) >= least_nanoseconds_for_device;

  auto const& elementwise = task.core<Sum_core>() ? task.passes.back() : task.passes.front();
  work.is_small = !work.is_heavy && elementwise.shape.count() < small_elements &&
                  work.elements.of(add) < 4 * small_elements;
  return work;
}

double Rates::of_transfer(std::size_t bytes, bool is_pinned) const
{
  auto const size = static_cast<double>(bytes);
  return transfer +
         (is_pinned ? size * pinned_byte : (size + std::min(size, unstaged_bytes)) * pageable_byte);
}

// Each yardstick includes its own traffic with memory, so the slowest part sets the pace.

double Rates::on_host(Workload const& work) const
{
  auto const team = std::min<double>(threads, work.max_threads);
  double alone = 0;
  double together = 0;
  for (std::size_t kind = 0; kind != speeds.size(); ++kind)
  {
    alone = std::max(alone, work.elements[kind] * speeds[kind].one_thread);
    together = std::max(together, work.elements[kind] * speeds[kind].all_threads);
  }
  auto const in_cache = std::min(alone, team_nanoseconds + alone / speedup_of(team));
  return work.elements.of(add) < small_elements ? in_cache : std::max(in_cache, together);
}

double Rates::on_device(Workload const& work) const
{
  double time = 0;
  for (std::size_t kind = 0; kind != speeds.size(); ++kind)
    time = std::max(time, work.elements[kind] * speeds[kind].device);
  return launch + time;
}

Rates default_rates(int threads, bool shares_memory)
{
  auto const team = speedup_of(threads);
  // A GPU in the processor has the same memory, and a fraction of a card's arithmetic.
  auto const gpu = shares_memory ? 10 : 1;
  auto const speed = [&](double host, double bytes, double device) {
    // A few threads saturate the memory.
    auto const traffic = bytes * std::max(0.065 / team, 0.01);
    return Rates::Speed{host, std::max(host / team, traffic), device * gpu};
  };
  return {.speeds = {{{speed(0.15, add_bytes, shares_memory ? 0.03 : 0.01),
                       speed(0.4, 8, 0.01),
                       speed(1.2, 32, 0.015),
                       speed(1.6, 16, 0.01),
                       {10, 10, 0.03 * gpu},
                       speed(0.025, 0, 0.0001)}}},
          .launch = 7'000,
          .transfer = 11'000,
          .pageable_byte = shares_memory ? 0 : std::max(0.11 / team, 0.045),
          .pinned_byte = shares_memory ? 0 : 0.02,
          .threads = threads};
}

} // namespace vsip::impl
