#include "bench/sweep.hpp"

#include "bench/scalar_fir.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "measure/library_job.hpp"
#include "measure/text.hpp"

#include <clvsip/control.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace tool
{
namespace
{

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

measure::Job scalar_fir_job(measure::Problem const& problem)
{
  auto const output = std::make_shared<std::vector<float>>(problem.output_size);
  auto const call = [=, inputs = problem.inputs, taps = problem.work.order] {
    scalar_fir({inputs[1].as<float>(), taps}, inputs[0].as<float>(), *output);
  };
  return {measure::batch_of(call, [] {}), [=](measure::Positions const& positions) {
            measure::Values values;
            for (auto const position : positions)
              values.emplace_back((*output)[position]);
            return values;
          }};
}

class Trial
{
public:
  explicit Trial(measure::Work const& work) : problem_(measure::pose(work)), answer_(problem_) {}

  double worst_error() const { return worst_error_; }

  double on_cpu()
  {
    clvsip::Scoped_backend const scope(clvsip::Backend::cpu);
    auto const job = measure::library_job(problem_).resident;
    job.batch(1);
    return timed(job);
  }

  double by_scalar_loop() { return timed(scalar_fir_job(problem_)); }

  std::optional<Device_times> on_device()
  try
  {
    clvsip::Scoped_backend const scope(clvsip::Backend::opencl);
    Device_times times{};
    measure::Library_job job;
    auto const compiled_before = clvsip::stats().program_builds;
    times.first_call = measure::seconds_of([&] {
      job = measure::library_job(problem_);
      job.with_transfer.batch(1);
    });
    times.programs_compiled = clvsip::stats().program_builds - compiled_before;
    check(job.with_transfer);
    times.with_transfer = timed(job.with_transfer);
    times.resident = timed(job.resident);
    return times;
  }
  catch (measure::Fallback const&)
  {
    return std::nullopt;
  }

private:
  void check(measure::Job const& job) { worst_error_ = std::max(worst_error_, answer_.check(job)); }

  double timed(measure::Job const& job)
  {
    auto const seconds = measure::seconds_per_call(job.batch, batch_seconds);
    check(job);
    return seconds;
  }

  measure::Problem problem_;
  measure::Answer answer_;
  double worst_error_ = 0;
};

Point measure_point(Sweep const& sweep, std::size_t size, bool has_device)
{
  char const* place = "on the CPU backend";
  try
  {
    Trial trial(sweep.work(size));
    Point point{size, trial.on_cpu()};
    place = "by the scalar loop";
    if (sweep.operation == Operation::fir)
      point.scalar_loop = trial.by_scalar_loop();
    place = "on the device";
    if (has_device)
      point.device = trial.on_device();
    point.relative_error = trial.worst_error();
    return point;
  }
  catch (std::runtime_error const& error)
  {
    throw std::runtime_error(
        fmt::format("{} of size {} {}: {}", sweep.name, size, place, error.what()));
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

void measure_sweeps(std::span<Sweep> sweeps, bool has_device,
                    std::function<void(Sweep const&)> const& finished)
{
  if (has_device)
  {
    Status_line const status("starting the device");
    measure::start_device();
  }

  std::size_t total = 0;
  for (auto const& sweep : sweeps)
    total += sweep.sizes.size();
  for (std::size_t started = 0; auto& sweep : sweeps)
  {
    for (auto const size : sweep.sizes)
    {
      Status_line const status(
          fmt::format("[{}/{}] {}, {}", ++started, total, sweep.name, measure::size_text(size)));
      sweep.points.push_back(measure_point(sweep, size, has_device));
    }
    finished(sweep);
  }
}

} // namespace tool
