#include "tune/check.hpp"

#include "bench/sweep.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "measure/library_job.hpp"
#include "measure/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tool
{
namespace
{

using clvsip::Backend;
using measure::Operation;
using measure::rounded;

constexpr std::size_t first_size = 16;
constexpr double batch_seconds = 2e-4;
/// What the library aims to stay within.
constexpr double tolerated_ratio = 1.3;

/// Where a call finds its inputs.
enum class Place : std::uint8_t { host, device, left };

struct Times
{
  double cpu;
  double device;
  double automatic;

  double ratio() const { return automatic / std::min(cpu, device); }
};

std::vector<Sweep> sweeps_up_to(std::size_t max_size)
{
  std::vector<Sweep> sweeps{{"vector", "add", "y = a + b", Operation::add},
                            {"vector", "sin", "y = sin(x)", Operation::sine},
                            {"reduction", "sumval", "sumval(x)", Operation::sum},
                            {"fir", "fir", "Fir, 32 taps", Operation::fir, 32},
                            {"fft", "fft", "Fft of one complex vector", Operation::fft},
                            {"fft", "pulse-compression", "Pulse compression, rows of 256",
                             Operation::pulse_compression, 0, 256},
                            {"matrix", "prod", "y = prod(a, b), square", Operation::product}};
  for (auto& sweep : sweeps)
    sweep.span(sweep.taps != 0 ? 4 * first_size : first_size, max_size, 4);
  return sweeps;
}

measure::Batch batch_under(Backend backend, measure::Library_job const& job, Place place)
{
  return [=](int calls) {
    clvsip::Scoped_backend const scope(backend);
    if (place == Place::left)
      return job.resident.batch(calls);
    double seconds = 0;
    for (int i = 0; i != calls; ++i)
    {
      job.rewrite_inputs(place == Place::host ? Backend::cpu : Backend::opencl);
      seconds += job.resident.batch(1);
      if (place == Place::host)
        seconds += measure::seconds_of(job.fetch);
    }
    return seconds;
  };
}

/// Each backend runs the same program, on blocks of its own.
Times time_backends(measure::Problem const& problem, measure::Answer const& answer, Place place)
{
  clvsip::Scoped_backend const made_on_host(Backend::cpu);
  std::vector<measure::Library_job> jobs;
  std::vector<measure::Batch> rivals;
  for (auto const backend : {Backend::cpu, Backend::opencl, Backend::automatic})
  {
    jobs.push_back(measure::library_job(problem));
    rivals.push_back(batch_under(backend, jobs.back(), place));
    rivals.back()(place == Place::left ? 16 : 2);
  }
  // Rewriting is not timed, and may take far longer than the call.
  auto const times = measure::seconds_per_call_in_turns(
      rivals, place == Place::left ? batch_seconds : batch_seconds / 10);
  for (auto const& job : jobs)
    answer.check(job.resident);
  return {times[0], times[1], times[2]};
}

} // namespace

void check_placement(std::size_t max_size)
{
  print(tuning_text() +
        "\nMicroseconds for one call, and auto's time over the better of the other two.\n"
        "  on the host    the inputs are new there, and the result is wanted there\n"
        "  on the device  the inputs are new there\n"
        "  repeated       the data stays where the last call left it\n");
  measure::start_device();

  std::vector<double> ratios;
  for (auto const& sweep : sweeps_up_to(max_size))
  {
    auto const columns = fmt::format("{:>11}{:>9}{:>9}{:>6}", "cpu", "opencl", "auto", "ratio");
    print(fmt::format("\n{}\n{:>6}{:>35}{:>35}{:>35}\n{:>6}{}{}{}\n", sweep.title, "",
                      "on the host", "on the device", "repeated", "size", columns, columns,
                      columns));
    for (auto const size : sweep.sizes)
    {
      auto const problem = measure::pose(sweep.work(size));
      measure::Answer const answer(problem);
      auto row = fmt::format("{:>6}", measure::size_text(size));
      for (auto const place : {Place::host, Place::device, Place::left})
      {
        auto const times = time_backends(problem, answer, place);
        row += fmt::format("{:>11}{:>9}{:>9}{:>6.2f}", rounded(1e6 * times.cpu),
                           rounded(1e6 * times.device), rounded(1e6 * times.automatic),
                           ratios.emplace_back(times.ratio()));
      }
      print(row + '\n');
    }
  }
  print(fmt::format("\n{} of {} ratios are at most {}. The worst is {:.2f}.\n",
                    std::ranges::count_if(ratios, [](double r) { return r <= tolerated_ratio; }),
                    ratios.size(), tolerated_ratio, std::ranges::max(ratios)));
}

} // namespace tool
