#include "bench/sweep.hpp"

#include "commands.hpp"
#include "console.hpp"
#include "measure/library_job.hpp"
#include "measure/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tool
{
namespace
{

using measure::Library_runs;
using measure::Operation;

constexpr double batch_seconds = 2e-3;

std::vector<Sweep> all_sweeps()
{
  using enum Operation;
  std::vector<Sweep> sweeps{
      {"vector", "add", "y = a + b", add},
      {"vector", "multiply-add", "y = a * b + c, complex", complex_multiply_add},
      {"vector", "sin", "y = sin(x)", sine},
      {"matrix", "transpose", "y = x.transpose(), square", transpose},
      {"matrix", "prod", "y = prod(a, b), square", product},
      {"reduction", "sumval", "sumval(x)", sum},
      {"reduction", "maxval", "maxval(x, index)", maxval}};
  for (std::size_t const taps : {16, 64, 256, 1024})
    sweeps.push_back(
        {"fir", fmt::format("fir-{}", taps), fmt::format("Fir, {} taps", taps), fir, taps});
  sweeps.push_back({"fft", "fft", "Fft of one complex vector", fft});
  sweeps.push_back(
      {"fft", "pulse-compression", "Pulse compression, rows of 256", pulse_compression, 0, 256});
  return sweeps;
}

/// Work that has many terms for each element stops where one call would keep the host for seconds.
bool is_affordable(measure::Work const& work)
{
  if (work.operation == Operation::product)
    return work.rows <= 2048;
  return work.size() * work.order <= std::size_t{1} << 32;
}

class Trial
{
public:
  Trial(measure::Work const& work, measure::Machine const& machine)
    : problem_(measure::pose(work)), answer_(problem_),
      point_{work.size(), machine.buffer_sets(problem_)}
  {}

  Point const& point() const { return point_; }

  void on_cpu()
  {
    clvsip::Scoped_backend const scope(clvsip::Backend::cpu);
    point_.cpu = of_library(&Library_runs::resident);
  }

  void by_scalar_loop()
  {
    point_.scalar_loop =
        timed(measure::rotating(point_.buffer_sets, [&] { return scalar_fir(problem_); }));
  }

  void on_device()
  try
  {
    clvsip::Scoped_backend const scope(clvsip::Backend::opencl);
    auto times = first_call();
    times.with_transfer = of_library(&Library_runs::with_transfer);
    times.resident = of_library(&Library_runs::resident);
    point_.device = times;
  }
  catch (measure::Fallback const&)
  {
    point_.device.reset();
  }

private:
  Device_times first_call()
  {
    Device_times times{};
    measure::Job job;
    auto const compiled_before = clvsip::stats().program_builds;
    times.first_call = measure::seconds_of([&] {
      job = library_job(problem_, 1, &Library_runs::with_transfer);
      job.batch(1);
    });
    times.programs_compiled = clvsip::stats().program_builds - compiled_before;
    check(job);
    return times;
  }

  double of_library(measure::Run Library_runs::* mode)
  {
    auto const job = library_job(problem_, point_.buffer_sets, mode);
    job.batch(point_.buffer_sets);
    return timed(job);
  }

  double timed(measure::Job const& job)
  {
    auto const seconds = measure::seconds_per_call(job.batch, batch_seconds);
    check(job);
    return seconds;
  }

  void check(measure::Job const& job)
  {
    point_.relative_error = std::max(point_.relative_error, answer_.check(job));
  }

  measure::Problem problem_;
  measure::Answer answer_;
  Point point_;
};

Point measure_point(Sweep const& sweep, std::size_t size, measure::Machine const& machine)
{
  char const* place = "on the CPU backend";
  try
  {
    Trial trial(sweep.work(size), machine);
    trial.on_cpu();
    place = "by the scalar loop";
    if (sweep.operation == Operation::fir)
      trial.by_scalar_loop();
    place = "on the device";
    if (machine.device)
      trial.on_device();
    return trial.point();
  }
  catch (std::runtime_error const& error)
  {
    fail("{} of size {} {}: {}", sweep.name, size, place, error.what());
  }
}

} // namespace

measure::Work Sweep::work(std::size_t size) const
{
  auto columns = row_length != 0 ? row_length : size;
  if (kind == "matrix")
    columns = static_cast<std::size_t>(std::sqrt(size));
  return {operation, size / columns, columns, taps};
}

void Sweep::span(std::size_t least, std::size_t most, std::size_t step)
{
  for (auto size = least; size <= most && is_affordable(work(size)); size *= step)
    if (size >= row_length)
      sizes.push_back(size);
}

std::optional<std::size_t> Sweep::crossover(Device_time time) const
{
  std::optional<std::size_t> size;
  for (auto const& point : points)
    if (!point.device || (*point.device).*time >= point.cpu)
      size.reset();
    else if (!size)
      size = point.size;
  return size;
}

std::vector<Sweep> plan_sweeps(std::span<std::string const> kinds, std::size_t max_size)
{
  auto sweeps = all_sweeps();
  std::erase_if(sweeps, [&](Sweep const& sweep) {
    return !kinds.empty() && std::ranges::find(kinds, sweep.kind) == kinds.end();
  });
  for (auto& sweep : sweeps)
    sweep.span(least_size, max_size, 4);
  return sweeps;
}

void measure_sweep(Sweep& sweep, measure::Machine const& machine)
{
  if (machine.device)
    measure::start_device();
  for (auto const size : sweep.sizes)
  {
    Status_line const status(fmt::format("{}, {}", sweep.name, measure::size_text(size)));
    sweep.points.push_back(measure_point(sweep, size, machine));
  }
}

} // namespace tool
