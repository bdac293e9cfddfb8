// The measurements in a tuning file. docs/dev/runtime.md has its format.

#include "commands.hpp"
#include "tune/parts.hpp"

#include <clvsip/streaming.hpp>
#include <vsip/vector.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace tool
{
namespace
{

using measure::Json;
using measure::Operation;

constexpr int format_version = 1;
/// Large enough to hide a statement's fixed cost, and small enough for one thread and its cache.
constexpr std::size_t cached_size = 1 << 14;
constexpr std::size_t cached_product_size = std::size_t{64} * 64;
/// An addition moves two inputs and a result.
constexpr double transfers_per_addition = 3;

double nanoseconds(double seconds) { return std::max(0.0, 1e9 * seconds); }

/// A product's are its terms.
double elements_in(Sweep const& sweep, Point const& point)
{
  auto const work = sweep.work(point.size);
  return static_cast<double>(work.size() * (work.operation == Operation::product ? work.rows : 1));
}

Device_times const& device_times(Sweep const& sweep, Point const& point)
{
  if (!point.device)
    throw std::runtime_error(
        fmt::format("the device could not run {} of size {}", sweep.name, point.size));
  return *point.device;
}

/// The largest that the device ran, since a small one has no room for them all; else the last.
Point const& largest_point(Sweep const& sweep)
{
  auto const ran = std::find_if(sweep.points.rbegin(), sweep.points.rend(),
                                [](Point const& point) { return point.device.has_value(); });
  return ran == sweep.points.rend() ? sweep.points.back() : *ran;
}

Json speeds_of(Sweep const& sweep, double launch_seconds)
{
  auto const size = sweep.operation == Operation::product ? cached_product_size : cached_size;
  auto const& cached = *std::ranges::find(sweep.points, size, &Point::size);
  auto const& largest = largest_point(sweep);
  // Work that the device refuses, such as an Iir with no double precision, takes the CPU's time.
  auto const on_device = largest.device ? largest.device->resident - launch_seconds : largest.cpu;
  return {{"one_thread", nanoseconds(cached.cpu) / elements_in(sweep, cached)},
          {"all_threads", nanoseconds(largest.cpu) / elements_in(sweep, largest)},
          {"device", nanoseconds(on_device) / elements_in(sweep, largest)}};
}

double seconds_per_transfer(Sweep const& additions, Point const& point)
{
  auto const& times = device_times(additions, point);
  return (times.with_transfer - times.resident) / transfers_per_addition;
}

double seconds_per_pinned_transfer(std::size_t size)
{
  clvsip::Scoped_backend const on_device(clvsip::Backend::opencl);
  clvsip::Pinned_buffer<float> memory(size);
  vsip::Dense<1, float> block(size, memory.data());
  vsip::Vector<float> values(block);
  auto const there_and_back = [&] {
    block.admit();
    values += 1.F; // a small part of the time
    block.release();
  };
  auto const job = measure::rotating(
      1, [&] { return measure::Run{measure::repeated(there_and_back), {}, clvsip::sync}; });
  job.batch(1);
  return measure::seconds_per_call(job.batch, 2e-3) / 2;
}

} // namespace

std::vector<Sweep> cost_classes(std::size_t max_size)
{
  std::vector<Sweep> sweeps{{"vector", "add", "a + b", Operation::add},
                            {"vector", "sin", "sin(x)", Operation::sine},
                            {"fft", "fft", "Fftm, rows of 1024", Operation::fft, 0, 1024},
                            {"fir", "fir", "Fir, 64 taps", Operation::fir, 64},
                            {"iir", "iir", "Iir, 4 sections", Operation::iir, 4},
                            {"matrix", "product", "prod(a, b), square", Operation::product}};
  for (auto& sweep : sweeps)
    sweep.span(least_size, max_size, 4);
  return sweeps;
}

Json tuning_of(std::span<Sweep const> sweeps, measure::Machine const& machine)
{
  auto const& additions = sweeps.front();
  auto const& smallest = additions.points.front();
  auto const& largest = largest_point(additions);
  auto const launch = device_times(additions, smallest).resident;
  auto const transfer = seconds_per_transfer(additions, smallest);
  auto const per_byte = [&](double seconds) {
    return nanoseconds(seconds - transfer) / static_cast<double>(largest.size * sizeof(float));
  };

  Json times{{"launch", nanoseconds(launch)},
             {"transfer", nanoseconds(transfer)},
             {"pageable_byte", per_byte(seconds_per_transfer(additions, largest))},
             {"pinned_byte", per_byte(seconds_per_pinned_transfer(largest.size))}};
  Json crossovers;
  for (auto const& sweep : sweeps)
  {
    times[sweep.name] = speeds_of(sweep, launch);
    crossovers[sweep.name] = {
        {"resident", measure::or_null(sweep.crossover(&Device_times::resident))},
        {"with_transfer", measure::or_null(sweep.crossover(&Device_times::with_transfer))}};
  }
  return {{"format", "clvsip-tuning"},
          {"format_version", format_version},
          {"device", machine.device.value().name},
          {"threads", machine.threads},
          {"launch_shapes", clvsip::tuning_status().launch_shapes},
          {"nanoseconds", times},
          {"crossovers", crossovers}};
}

} // namespace tool
