#include "measure/job.hpp"

#include "measure/plain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace measure
{
namespace
{

constexpr std::size_t most_batches = 7;
constexpr int fewest_turns = 5;
constexpr int most_turns = 15;
/// Slow work gets fewer batches.
constexpr double enough_seconds = 0.2;

constexpr std::size_t fewest_samples = 8;
constexpr std::size_t most_samples = 1024;
constexpr std::size_t affordable_terms = 1 << 24;

Positions sample_of(Problem const& problem)
{
  auto const size = problem.output_size;
  auto const count =
      std::clamp(affordable_terms / problem.reference_cost, fewest_samples, most_samples);
  std::set<std::size_t> chosen{0, size - 1};
  for (std::uint64_t n = 0; chosen.size() < std::min(count, size); ++n)
    chosen.insert(plain::random_bits(n) % size);
  return {chosen.begin(), chosen.end()};
}

struct Timed_batch
{
  int calls;
  double seconds;
};

Timed_batch first_long_batch(Batch const& batch, double batch_seconds)
{
  int calls = 1;
  auto spent = batch(calls);
  while (spent < batch_seconds)
  {
    calls = static_cast<int>(std::ceil(calls * std::min(1.25 * batch_seconds / spent, 10.0)));
    spent = batch(calls);
  }
  return {calls, spent};
}

double median(std::vector<double> values)
{
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

} // namespace

int buffer_sets(std::size_t bytes, std::uint64_t memory)
{
  // Several times the cache of a large GPU or processor. Drivers do not report theirs reliably.
  constexpr std::size_t circuit = 512 << 20;
  constexpr std::size_t cache_of_a_core = 2 << 20;
  if (bytes < cache_of_a_core || bytes > 4 * circuit)
    return 1;
  // Even work that overflows the cache leaves its end there for the next call.
  auto const wanted = std::max<std::uint64_t>((circuit + bytes - 1) / bytes, 2);
  return static_cast<int>(std::clamp<std::uint64_t>(memory / 4 / bytes, 1, wanted));
}

Job rotating(int sets, std::function<Run()> const& set_up)
{
  auto const runs = std::make_shared<std::vector<Run>>(sets);
  std::ranges::generate(*runs, set_up);
  auto const last = std::make_shared<int>(0);
  auto const batch = [=](int calls) {
    return seconds_of([&] {
      if (sets == 1)
        runs->front().calls(calls);
      else
        for (int i = 0; i != calls; ++i)
          (*runs)[*last = (*last + 1) % sets].calls(1);
      runs->front().wait();
    });
  };
  return {batch, [=](Positions const& positions) { return (*runs)[*last].read(positions); }};
}

double seconds_per_call(Batch const& batch, double batch_seconds)
{
  auto [calls, spent] = first_long_batch(batch, batch_seconds);
  std::vector times{spent};
  while (times.size() != most_batches && spent < enough_seconds)
    spent += times.emplace_back(batch(calls));
  return median(times) / calls;
}

std::vector<double> seconds_per_call_in_turns(std::span<Job const> rivals, double batch_seconds)
{
  std::vector<int> calls;
  for (auto const& job : rivals)
    calls.push_back(first_long_batch(job.batch, batch_seconds).calls);

  std::vector<std::vector<double>> times(rivals.size());
  double spent = 0;
  for (int turn = 0; turn < fewest_turns || (turn < most_turns && spent < enough_seconds); ++turn)
    for (std::size_t i = 0; i != rivals.size(); ++i)
    {
      spent += rivals[i].batch(1);
      spent += times[i].emplace_back(rivals[i].batch(calls[i]));
    }

  std::vector<double> medians(rivals.size());
  for (std::size_t i = 0; i != rivals.size(); ++i)
    medians[i] = median(times[i]) / calls[i];
  return medians;
}

Answer::Answer(Problem const& problem)
  : positions_(sample_of(problem)), expected_(problem.reference(positions_)),
    tolerance_(problem.tolerance), least_norm_(problem.least_norm)
{}

double Answer::check(Job const& job) const
{
  auto const values = job.read(positions_);
  double difference = 0;
  double size = 0;
  for (std::size_t i = 0; i != expected_.size(); ++i)
  {
    if (std::isnan(expected_[i].real()))
      continue;
    difference += norm(values.at(i) - expected_[i]);
    size += norm(expected_[i]);
  }
  auto const error = std::sqrt(difference) / std::max(std::sqrt(size), least_norm_);
  if (!(error <= tolerance_))
    throw std::runtime_error(
        fmt::format("wrong result: the relative error is {:.1e}, but at most {:.0e} passes", error,
                    tolerance_));
  return error;
}

} // namespace measure
