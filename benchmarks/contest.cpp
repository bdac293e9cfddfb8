#include "contest.hpp"

#include "measure/library_job.hpp"
#include "peers/opencl.hpp"

#include <fmt/format.h>

namespace versus
{
namespace
{

using enum Result::Status;

/// Long enough that a launch and a wait, even from Python, are about 1% of it.
constexpr double batch_seconds = 6e-3;

/// Short, so that both sides meet the machine in the same state.
double turn_seconds(Scale scale) { return scale == Scale::full ? 2e-3 : 1e-4; }

Result catching_failure(auto const& action, std::string const& method = "")
{
  auto const prefix = method.empty() ? "" : method + ": ";
  try
  {
    return action();
  }
  catch (cl::Error const& error)
  {
    return {.status = failed,
            .detail = fmt::format("{}{} gave {}", prefix, error.what(), error.err())};
  }
  catch (std::exception const& error)
  {
    return {.status = failed, .detail = prefix + error.what()};
  }
}

/// One problem, which each library solves on as many sets of buffers.
struct Trial
{
  measure::Problem problem;
  int sets;
  measure::Answer answer{problem};

  Method ours() const
  {
    return {"", [this](int count) { return library_job(problem, count); }};
  }

  measure::Job warmed(Method const& method) const
  {
    auto job = method.start(sets);
    // A peer that allocates its results has filled its pool only in the second round.
    job.batch(2 * sets);
    return job;
  }

  Result alone(Method const& method) const
  {
    auto const time = [&] {
      auto const job = warmed(method);
      auto const seconds = measure::seconds_per_call(job.batch, batch_seconds);
      return Result{measured, seconds, answer.check(job), method.name};
    };
    return catching_failure(time, method.name);
  }

  Result fastest(Peer const* peer) const
  {
    if (!peer)
      return {absent};
    Result best{refused};
    for (auto const& method : peer->methods(problem))
    {
      auto result = alone(method);
      // It might have been the fastest.
      if (result.status == failed)
        return result;
      if (!best.is_measured() || result.seconds < best.seconds)
        best = std::move(result);
    }
    return best;
  }

  /// Returns clVSIP's result.
  Result in_turns(Peer const* peer, Result& theirs, Scale scale) const
  {
    std::vector jobs{warmed(ours())};
    theirs = !peer ? Result{absent} : catching_failure([&] {
      jobs.push_back(warmed(peer->methods(problem).at(0)));
      return Result{measured};
    });
    auto const seconds = seconds_per_call_in_turns(jobs, turn_seconds(scale));
    auto const checked = [&](std::size_t side) {
      return catching_failure(
          [&] { return Result{measured, seconds[side], answer.check(jobs[side])}; });
    };
    if (theirs.is_measured())
      theirs = checked(1);
    return checked(0);
  }
};

} // namespace

void Contest::run(Table const& table, Row& row)
{
  for (auto const id : table.peers)
    row.peers[id] = {.status = failed, .detail = "the problem could not be set up"};

  row.ours = catching_failure([&] {
    auto const problem = measure::pose(row.work);
    Trial const trial{problem, row.buffer_sets = machine_.buffer_sets(problem)};
    if (table.in_turns)
      return trial.in_turns(roster_.find(table.peers[0]), row.peers[table.peers[0]], scale_);
    auto ours = trial.alone(trial.ours());
    for (auto const id : table.peers)
      row.peers[id] = catching_failure([&] {
        return id == Peer_id::memory_copy ? copy_of(problem) : trial.fastest(roster_.find(id));
      });
    return ours;
  });
}

std::optional<double> Contest::copy_bandwidth() const
{
  if (!copy_ || !copy_->is_measured())
    return std::nullopt;
  return 2.0 * sizeof(float) * copy_work(scale_).size() / copy_->seconds;
}

/// One large copy gives the bandwidth, so that a short row is not excused the cost of starting.
Result Contest::copy_of(measure::Problem const& problem)
{
  if (!copy_)
  {
    auto const large = measure::pose(copy_work(scale_));
    copy_ = Trial{large, machine_.buffer_sets(large)}.fastest(roster_.find(Peer_id::memory_copy));
  }
  if (!copy_->is_measured())
    return *copy_;
  return {measured, problem.traffic_bytes() / *copy_bandwidth(), copy_->relative_error};
}

} // namespace versus
