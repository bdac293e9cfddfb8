#include "bench/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace tool
{
namespace
{

using measure::Figure;
using measure::Machine;

constexpr char const* fir_speedup = "fir-speedup";

/// One of the times that a point may have.
struct Time
{
  char const* name;
  std::optional<double> (*of)(Point const&);
};

template <Device_time Member>
std::optional<double> on_device(Point const& point)
{
  return point.device ? std::optional((*point.device).*Member) : std::nullopt;
}

constexpr Time cpu{"CPU backend", [](Point const& point) { return std::optional(point.cpu); }};
constexpr Time scalar_loop{"plain scalar loop",
                           [](Point const& point) { return point.scalar_loop; }};
constexpr Time resident{"device, resident", on_device<&Device_times::resident>};
constexpr Time with_transfer{"device, with transfer", on_device<&Device_times::with_transfer>};
constexpr Time first_call{"device, first call", on_device<&Device_times::first_call>};

std::vector<Sweep> of_kind(std::string const& kind, std::span<Sweep const> all)
{
  std::vector<Sweep> sweeps;
  std::ranges::copy_if(all, std::back_inserter(sweeps),
                       [&](Sweep const& sweep) { return sweep.kind == kind; });
  return sweeps;
}

Figure over_sizes(std::string title, std::string y_label, std::span<Sweep const> sweeps,
                  Machine const& machine)
{
  std::vector<std::string> ticks;
  for (auto const& sweep : sweeps)
    while (ticks.size() < sweep.sizes.size())
      ticks.push_back(fmt::format("2^{}", std::countr_zero(sweep.sizes[ticks.size()])));
  return {.style = Figure::Style::lines,
          .title = std::move(title),
          .notes = {machine.device_text(), machine.host_text()},
          .x_label = "Elements in each input",
          .y_label = std::move(y_label),
          .ticks = ticks,
          .legend = {}};
}

Figure times_plot(std::span<Sweep const> sweeps, Machine const& machine)
{
  std::vector times{cpu};
  if (machine.device)
    times.insert(times.end(), {resident, with_transfer, first_call});
  if (sweeps.front().taps != 0)
    times.push_back(scalar_loop);

  auto figure = over_sizes("Time for one call (lower is better)", "Microseconds", sweeps, machine);
  for (auto const& time : times)
    figure.legend.emplace_back(time.name);
  for (auto const& sweep : sweeps)
  {
    auto& panel = figure.panels.emplace_back(measure::Panel{sweep.title, {}});
    for (auto const& time : times)
      for (auto& series = panel.series.emplace_back(); auto const& point : sweep.points)
        series.emplace_back(1e6 * time.of(point).value_or(0));
  }
  return figure;
}

Figure fir_speedup_plot(std::span<Sweep const> sweeps, Machine const& machine)
{
  std::vector<std::pair<Time, Time>> comparisons{{cpu, scalar_loop}};
  if (machine.device)
    comparisons = {{resident, scalar_loop},
                   {resident, cpu},
                   {with_transfer, scalar_loop},
                   {with_transfer, cpu}};

  auto figure = over_sizes("FIR speed-up over size and tap count (above 1 is faster)",
                           "Speed-up, times", sweeps, machine);
  figure.notes.emplace_back(
      "The plain scalar loop has no vector instructions and one thread. The CPU backend is "
      "clVSIP's own code, with the threads above.");
  for (auto const& sweep : sweeps)
    figure.legend.push_back(fmt::format("{} taps", sweep.taps));
  for (auto const& [subject, baseline] : comparisons)
  {
    auto& panel = figure.panels.emplace_back(
        measure::Panel{fmt::format("{} against {}", subject.name, baseline.name), {}});
    for (auto const& sweep : sweeps)
      for (auto& series = panel.series.emplace_back(); auto const& point : sweep.points)
      {
        auto const seconds = subject.of(point);
        series.emplace_back(seconds ? baseline.of(point).value() / *seconds : 0);
      }
  }
  return figure;
}

} // namespace

std::vector<std::string> plot_names(std::span<Sweep const> sweeps)
{
  std::vector<std::string> names;
  for (auto const& sweep : sweeps)
    names.push_back(sweep.kind);
  if (!of_kind("fir", sweeps).empty())
    names.emplace_back(fir_speedup);
  return names;
}

Figure plot_of(std::string const& name, std::span<Sweep const> sweeps, Machine const& machine)
{
  return name == fir_speedup ? fir_speedup_plot(of_kind("fir", sweeps), machine)
                             : times_plot(of_kind(name, sweeps), machine);
}

} // namespace tool
