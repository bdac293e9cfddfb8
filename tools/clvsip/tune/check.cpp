// clvsip tune --check

#include "commands.hpp"
#include "console.hpp"
#include "measure/library_job.hpp"
#include "measure/text.hpp"
#include "tune/parts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tool
{
namespace
{

using clvsip::Backend;
using measure::Operation;
using measure::rounded;

constexpr std::size_t first_size = 16;
constexpr double turn_seconds = 2e-4;

/// Where a call finds its inputs.
enum class Place : std::uint8_t { host, device, left };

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

/// On one set of buffers, since placement goes by where the last call left them.
measure::Job job_under(Backend backend, measure::Problem const& problem, Place place)
{
  clvsip::Scoped_backend const made_on_host(Backend::cpu);
  auto const runs = measure::library_runs(problem);
  auto job = measure::rotating(1, [&] { return runs.resident; });
  job.batch = [=, batch = job.batch](int calls) {
    clvsip::Scoped_backend const scope(backend);
    if (place == Place::left)
      return batch(calls);
    double seconds = 0;
    for (int i = 0; i != calls; ++i)
    {
      runs.rewrite_inputs(place == Place::host ? Backend::cpu : Backend::opencl);
      seconds += batch(1) + (place == Place::host ? measure::seconds_of(runs.fetch) : 0);
    }
    return seconds;
  };
  return job;
}

/// For cpu, opencl and auto. Each runs the same program, on blocks of its own.
std::vector<double> time_backends(measure::Problem const& problem, measure::Answer const& answer,
                                  Place place)
{
  std::vector<measure::Job> jobs;
  for (auto const backend : {Backend::cpu, Backend::opencl, Backend::automatic})
    jobs.emplace_back(job_under(backend, problem, place)).batch(place == Place::left ? 16 : 2);
  // Rewriting is not timed, and may take far longer than the call.
  auto times =
      seconds_per_call_in_turns(jobs, place == Place::left ? turn_seconds : turn_seconds / 10);
  clvsip::Scoped_backend const read_on_host(Backend::cpu);
  for (auto const& job : jobs)
    answer.check(job);
  return times;
}

} // namespace

void check_placement(std::size_t max_size)
{
  print(tuning_text() +
        "\nMicroseconds for one call, and auto's time over the better of the other two.\n"
        "  host      the inputs are new on the host, and the result is wanted there\n"
        "  device    the inputs are new on the device\n"
        "  repeated  the data stays where the last call left it\n");
  measure::start_device();

  std::vector<double> ratios;
  for (auto const& sweep : sweeps_up_to(max_size))
  {
    std::vector<measure::Words> rows{{"size"}};
    for (std::string const place : {"host", "device", "repeated"})
      rows[0].insert(rows[0].end(), {place + ": cpu", "opencl", "auto", "ratio"});
    for (auto const size : sweep.sizes)
    {
      auto& row = rows.emplace_back(1, measure::size_text(size));
      Status_line const status(fmt::format("{}, {}", sweep.name, row[0]));
      auto const problem = measure::pose(sweep.work(size));
      measure::Answer const answer(problem);
      for (auto const place : {Place::host, Place::device, Place::left})
      {
        auto const times = time_backends(problem, answer, place);
        for (auto const seconds : times)
          row.push_back(rounded(1e6 * seconds));
        row.push_back(rounded(ratios.emplace_back(times[2] / std::min(times[0], times[1]))));
      }
    }
    print(fmt::format("\n{}\n\n{}", sweep.title, measure::table(rows)));
  }
  print(fmt::format("\nThe worst of {} ratios is {}.\n", ratios.size(),
                    rounded(std::ranges::max(ratios))));
}

} // namespace tool
