// clvsip tune --check

#include "commands.hpp"
#include "console.hpp"
#include "measure/library_job.hpp"
#include "measure/text.hpp"
#include "tune/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tool
{
namespace
{

using clvsip::Backend;
using measure::Operation;
using measure::rounded;

constexpr double turn_seconds = 2e-4;

/// Where a call finds its inputs.
enum class Place : std::uint8_t { host, device, left };

/// One operation at any number of elements.
struct Series
{
  char const* name;
  char const* title;
  Operation operation;
  /// The shape of that many elements, with no operation.
  measure::Work (*shape)(std::size_t);
  std::size_t least_size = 256;
  std::size_t order = 0;

  measure::Work work(std::size_t size) const
  {
    auto result = shape(size);
    result.operation = operation;
    result.order = order;
    return result;
  }
};

measure::Work vector(std::size_t size) { return {{}, 1, size}; }
measure::Work rows(std::size_t size) { return {{}, size / 256, 256}; }
measure::Work channels(std::size_t size) { return {{}, 16, size / 16}; }
measure::Work systems(std::size_t size) { return {{}, 16, 16, 0, size / 256}; }

measure::Work square(std::size_t size)
{
  auto const side = static_cast<std::size_t>(std::sqrt(size));
  return {{}, side, side};
}

measure::Work four_channels(std::size_t size)
{
  auto work = square(size / 4);
  work.batch = 4;
  return work;
}

using enum Operation;

constexpr std::array all_series{
    Series{"copy", "y = x", copy, vector, 16},
    Series{"add", "y = a + b", add, vector, 16},
    Series{"clipped-add", "y = min(a + b, s)", clipped_add, vector, 16},
    Series{"multiply-add", "y = a * b + c", multiply_add, vector, 16},
    Series{"complex-multiply-add", "y = a * b + c, complex", complex_multiply_add, vector, 16},
    Series{"sin", "y = sin(x)", sine, vector, 16},
    Series{"exp", "y = exp(x)", exponential, vector, 16},
    Series{"log", "y = log(x + 2)", logarithm, vector, 16},
    Series{"sumsqval", "sumsqval(x)", sum_of_squares, vector, 16},
    Series{"transpose", "y = x.transpose(), square", transpose, square},
    Series{"heat", "A step of the heat equation, square", heat_step, square},
    Series{"sumval", "sumval(x)", sum, vector, 16},
    Series{"maxval", "maxval(x, index)", maxval, vector, 16},
    Series{"cumsum", "cumsum(x, y)", cumsum, vector},
    Series{"histogram", "Histogram", histogram, vector},
    Series{"one-bin", "Histogram, all in one bin", one_bin_histogram, vector},
    Series{"sort", "Sort of a vector", sort, vector},
    Series{"sort-rows", "Sort, rows of 256", sort, rows},
    Series{"fir", "Fir, 32 taps", fir, vector, 64, 32},
    Series{"long-fir", "Fir, 1024 taps", fir, vector, 4096, 1024},
    Series{"complex-fir", "Fir, 32 taps, complex", complex_fir, vector, 64, 32},
    Series{"iir", "Iir, 4 sections", iir, vector, 256, 4},
    Series{"convolution", "Convolution, 7 x 7, square", convolution, square, 256, 7},
    Series{"separable", "Convolution, 7 x 7, separable", separable_convolution, square, 256, 7},
    Series{"gaussian", "Gaussian blur, sigma 2, square", gaussian, square, 1024, 2},
    Series{"fft", "Fft of one complex vector", fft, vector, 16},
    Series{"fft-rows", "Fftm, rows of 256", fft, rows},
    Series{"fft-double", "Fftm, rows of 256, double", double_fft, rows},
    Series{"fft-real", "Fftm, rows of 256, real", real_fft, rows},
    Series{"fft-columns", "Fftm of columns, square", column_fft, square},
    Series{"fft-2d", "Fft of a square", fft_2d, square},
    Series{"pulse-compression", "Pulse compression, rows of 256", pulse_compression, rows},
    Series{"radar", "Pulse compression to CFAR, 4 channels", radar_chain, four_channels, 1024},
    Series{"prod", "y = prod(a, b), square", product, square, 16},
    Series{"complex-prod", "y = prod(a, b), square, complex", complex_product, square, 16},
    Series{"beams", "y = prod(w, x), complex, 16 beams of 16 channels", beams, channels, 256, 16},
    Series{"covariance", "r = prodh(x, x) / n, complex, 16 channels", covariance, channels},
    Series{"cholesky", "Cholesky and solve, complex, 16 x 16", cholesky_solve, systems},
    Series{"eigen", "Eigensystems, complex, 16 x 16", hermitian_eigen, systems},
    Series{"singular", "Singular values, complex, 16 x 16", singular_values, systems},
    Series{"inverse", "Inverses, complex, 16 x 16", inverse, systems}};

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

measure::Words checked_operations()
{
  measure::Words names;
  for (auto const& series : all_series)
    names.emplace_back(series.name);
  return names;
}

void check_placement(measure::Words const& operations, std::size_t max_size)
{
  print(tuning_text() +
        "\nMicroseconds for one call, and auto's time over the better of the other two.\n"
        "  host      the inputs are new on the host, and the result is wanted there\n"
        "  device    the inputs are new on the device\n"
        "  repeated  the data stays where the last call left it\n");
  measure::start_device();

  std::vector<double> ratios;
  for (auto const& series : all_series)
  {
    if (series.least_size > max_size ||
        (!operations.empty() && std::ranges::find(operations, series.name) == operations.end()))
      continue;
    std::vector<measure::Words> lines{{"size"}};
    for (std::string const place : {"host", "device", "repeated"})
      lines[0].insert(lines[0].end(), {place + ": cpu", "opencl", "auto", "ratio"});
    for (auto size = series.least_size; size <= max_size; size *= 4)
    {
      auto& row = lines.emplace_back(1, measure::size_text(size));
      Status_line const status(fmt::format("{}, {}", series.name, row[0]));
      auto const problem = measure::pose(series.work(size));
      measure::Answer const answer(problem);
      for (auto const place : {Place::host, Place::device, Place::left})
      {
        auto const times = time_backends(problem, answer, place);
        for (auto const seconds : times)
          row.push_back(rounded(1e6 * seconds));
        row.push_back(rounded(ratios.emplace_back(times[2] / std::min(times[0], times[1]))));
      }
    }
    print(fmt::format("\n{}\n\n{}", series.title, measure::table(lines)));
  }
  if (ratios.empty())
    throw std::runtime_error("--max-size is below the least size of every operation named");
  print(fmt::format("\nThe worst of {} ratios is {}.\n", ratios.size(),
                    rounded(std::ranges::max(ratios))));
}

} // namespace tool
