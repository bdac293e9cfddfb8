// The search for launch shapes. Each candidate is a child process, because a process keeps its
// shapes, and so that a driver's crash costs only that candidate.
//
// For each piece of work, a child builds and checks it and says "ready". It times it when it gets a
// line, and goes on after another. So the children compile together, but are timed one by one.

#include "console.hpp"
#include "measure/library_job.hpp"
#include "measure/process.hpp"
#include "support/launch_shapes.hpp"
#include "tune/parts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <list>
#include <set>

namespace tool
{
namespace
{

using clvsip::Launch_shapes;
using measure::Process;
using vsip::impl::Knob;
using Clock = std::chrono::steady_clock;

/// With the speeds that are measured afterwards, the command takes at most five minutes.
constexpr std::chrono::seconds search_time(200);
/// A smaller gain may be noise.
constexpr double least_gain = 1.02;

std::string_view kernels_of(Knob const& knob) { return knob.name.substr(0, knob.name.find('.')); }

std::vector<measure::Work> trial_work(std::string_view kernels, std::size_t most)
{
  using enum measure::Operation;
  auto const size = std::bit_floor(most);
  auto const side = std::size_t{1} << (std::bit_width(size) - 1) / 2;
  auto const rows = [&](measure::Operation operation, std::size_t length) {
    return measure::Work{operation, std::max<std::size_t>(size / length, 1), length};
  };
  if (kernels == "fft")
    return {rows(fft, 1024),
            rows(fft, 16384),
            rows(fft, 1 << 20),
            {column_fft, side, side},
            rows(pulse_compression, 4096),
            rows(pulse_compression, 16384)};
  if (kernels == "fir")
    return {{fir, 1, size, 16}, {complex_fir, 1, size, 16}};
  if (kernels == "iir")
    return {{iir, 1, size, 4}};
  if (kernels == "stencil")
    return {{convolution, side, side, 7}, {gaussian, side, side, 2}};
  if (kernels == "map")
    return {{add, 1, size}, {complex_multiply_add, 1, size}};
  if (kernels == "transpose")
    return {{transpose, side, side}};
  if (kernels == "sliding")
    return {{heat_step, side, side}};
  if (kernels == "reduce")
    return {{sum, 1, size}, {maxval, 1, size}};
  if (kernels == "scan")
    return {{cumsum, 1, size}};
  throw std::invalid_argument(fmt::format("there are no launch shapes for {}", kernels));
}

/// The incumbent, and then every combination of the knobs' values.
std::vector<Launch_shapes> candidates_from(Launch_shapes const& incumbent,
                                           std::span<Knob const> step)
{
  std::set combinations{incumbent};
  for (auto const& knob : step)
    for (auto shapes : std::exchange(combinations, {}))
      for (auto const value : knob.values)
      {
        shapes[std::string(knob.name)] = value;
        combinations.insert(shapes);
      }
  std::vector all{incumbent};
  all.insert(all.end(), combinations.begin(), combinations.end());
  return all;
}

class Trials
{
public:
  Trials(std::string_view kernels, std::size_t max_size, Clock::time_point deadline)
    : kernels_(kernels), max_size_(max_size), deadline_(deadline)
  {}

  /// For each, the geometric mean of its times. That is infinite if it fails, or time runs out.
  std::vector<double> times(std::span<Launch_shapes const> candidates) const
  {
    std::list<Process> children;
    for (auto const& shapes : candidates)
      children.emplace_back(tune_with(shapes, max_size_, {"--trial", std::string(kernels_)}),
                            deadline_);
    std::vector<double> means(candidates.size(), 1);
    auto const for_each_child = [&](auto const& action) {
      for (auto mean = means.begin(); auto& child : children)
      {
        try
        {
          if (std::isfinite(*mean))
            action(child, *mean);
        }
        catch (std::exception const&)
        {
          *mean = HUGE_VAL;
        }
        ++mean;
      }
    };

    auto const count = trial_work(kernels_, max_size_).size();
    for (std::size_t n = 0; n != count; ++n)
    {
      for_each_child([](Process& child, double&) { child.read_line(); });
      for_each_child([&](Process& child, double& mean) {
        child.write("time\n");
        mean *= std::pow(std::stod(child.read_line()), 1.0 / static_cast<double>(count));
      });
      for_each_child([](Process& child, double&) { child.write("next\n"); });
    }
    return means;
  }

private:
  std::string_view kernels_;
  std::size_t max_size_;
  Clock::time_point deadline_;
};

/// Each child compiles on a core, and has a few buffers of the largest size on both sides.
std::size_t children_at_once(measure::Machine const& machine, std::size_t max_size)
{
  constexpr std::size_t bytes_per_element = 128;
  constexpr std::size_t most = 10;
  auto const room = machine.device.value().memory_bytes / (max_size * bytes_per_element);
  return std::clamp<std::size_t>(std::min<std::size_t>(machine.threads, room), 1, most);
}

} // namespace

std::string text_of(Launch_shapes const& shapes)
{
  measure::Words entries;
  for (auto const& [name, value] : shapes)
    entries.push_back(fmt::format("{}={}", name, value));
  return shapes.empty() ? "default" : fmt::to_string(fmt::join(entries, ","));
}

measure::Words tune_with(Launch_shapes const& shapes, std::size_t max_size,
                         measure::Words const& options)
{
  measure::Words command{"env",
                         "CLVSIP_SHAPES=" + text_of(shapes),
                         measure::this_program(),
                         "tune",
                         "--max-size",
                         std::to_string(max_size)};
  command.insert(command.end(), options.begin(), options.end());
  return command;
}

void run_trial(std::string const& kernels, std::size_t max_size)
{
  clvsip::Scoped_backend const on_device(clvsip::Backend::opencl);
  measure::Machine const machine;
  for (std::string order; auto const& work : trial_work(kernels, max_size))
  {
    auto const problem = measure::pose(work);
    auto const job = measure::library_job(problem, std::min(machine.buffer_sets(problem), 2));
    job.batch(2);
    measure::Answer(problem).check(job);
    print("ready\n");
    if (!std::getline(std::cin, order))
      return;
    print(fmt::format("{}\n", measure::seconds_per_call(job.batch, 2e-3)));
    std::getline(std::cin, order);
  }
}

Launch_shapes search_launch_shapes(measure::Machine const& machine, std::size_t max_size)
{
  auto const end = Clock::now() + search_time;
  auto const at_once = children_at_once(machine, max_size);
  auto const weight_of = [&](std::span<Knob const> some) {
    long weight = 0;
    for (auto const& knob : some)
      weight += 1 + std::ssize(trial_work(kernels_of(knob), max_size));
    return weight;
  };

  Launch_shapes best;
  for (std::span<Knob const> left = vsip::impl::knobs; !left.empty();)
  {
    auto const step = left.first(left.size() > 1 && left[1].is_coupled ? 2 : 1);
    // A step may take twice its share, so that a slow device still finishes some.
    auto const remaining = end - Clock::now();
    Trials const trials(kernels_of(step[0]), max_size,
                        Clock::now() +
                            std::min(remaining, remaining * 2 * weight_of(step) / weight_of(left)));
    left = left.subspan(step.size());

    auto const candidates = candidates_from(best, step);
    std::vector<double> times;
    for (std::span rest = candidates; !rest.empty();
         rest = rest.subspan(std::min(at_once, rest.size())))
      std::ranges::copy(trials.times(rest.first(std::min(at_once, rest.size()))),
                        std::back_inserter(times));

    auto const fastest = std::ranges::min_element(times);
    auto const gain = times[0] / *fastest;
    std::string outcome = std::isfinite(times[0]) ? "the default stays" : "it could not be timed";
    if (std::isfinite(times[0]) && gain > least_gain)
    {
      best = candidates[fastest - times.begin()];
      Launch_shapes changed;
      for (auto const& knob : step)
        changed.insert(*best.find(knob.name));
      outcome = fmt::format("{:.2f} times as fast with {}", gain, text_of(changed));
    }
    print(fmt::format("[{:2}/{}] {}: {} of {} candidates ran; {}\n",
                      vsip::impl::knobs.size() - left.size(), vsip::impl::knobs.size(),
                      kernels_of(step[0]),
                      std::ranges::count_if(times, [](double time) { return std::isfinite(time); }),
                      times.size(), outcome));
  }
  return best;
}

} // namespace tool
