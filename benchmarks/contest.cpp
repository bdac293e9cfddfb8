#include "contest.hpp"

#include "measure/library_job.hpp"
#include "peers/opencl.hpp"
#include "threads.hpp"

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

Result result_of(Method const& method, measure::Answer const& answer)
{
  auto const time = [&] {
    auto const job = method.start();
    job.batch(1);
    auto const seconds = measure::seconds_per_call(job.batch, batch_seconds);
    return Result{measured, seconds, answer.check(job), method.name};
  };
  return catching_failure(time, method.name);
}

Result fastest(Peer const* peer, measure::Problem const& problem, measure::Answer const& answer)
{
  if (!peer)
    return {absent};
  Result best{refused};
  for (auto const& method : peer->methods(problem))
  {
    auto result = result_of(method, answer);
    // It might have been the fastest.
    if (result.status == failed)
      return result;
    if (!best.time() || result.seconds < best.seconds)
      best = std::move(result);
  }
  return best;
}

double copy_bytes(Scale scale) { return 2.0 * sizeof(float) * copy_work(scale).size(); }

} // namespace

void Contest::run(Table const& table, Row& row)
{
  for (auto const id : table.peers)
    row.peers[id] = {.status = failed, .detail = "the problem could not be set up"};

  row.ours = catching_failure([&] {
    switch (row.timing)
    {
    case Timing::call: return on_device(table, row);
    case Timing::cold_construction:
    case Timing::cached_construction: return construction_.measure(row.work.columns, row.timing);
    case Timing::call_in_turns:
    case Timing::call_on_two_threads: return in_turns(table, row);
    }
    throw std::logic_error("no such timing");
  });
}

/// Returns clVSIP's result, and fills in the peers'.
Result Contest::on_device(Table const& table, Row& row)
{
  auto const problem = measure::pose(row.work);
  measure::Answer const answer(problem);
  auto ours = result_of({"", [&] { return measure::library_job(problem).resident; }}, answer);
  for (auto const id : table.peers)
    row.peers[id] = catching_failure([&] {
      return id == Peer_id::copy ? copy_of(problem) : fastest(roster_.find(id), problem, answer);
    });
  return ours;
}

/// Likewise, for work bound by the host, whose speed drifts. The table has one peer with one
/// method.
Result Contest::in_turns(Table const& table, Row& row)
{
  auto const problem = measure::pose(row.work);
  measure::Answer const answer(problem);
  std::vector<measure::Job> jobs;
  std::vector<measure::Batch> batches;
  auto const enter = [&](measure::Job job) {
    job.batch(1);
    batches.push_back(job.batch);
    jobs.push_back(std::move(job));
    return Result{measured};
  };

  enter(row.timing == Timing::call_in_turns
            ? measure::library_job(problem).resident
            : job_on_threads(2, table.name + '/' + row.name, scale_));
  auto const id = table.peers.at(0);
  auto const entry = catching_failure([&] {
    auto const* peer = roster_.find(id);
    return peer ? enter(peer->methods(problem).at(0).start()) : Result{absent};
  });

  auto const seconds = measure::seconds_per_call_in_turns(batches, turn_seconds(scale_));
  auto const checked = [&](std::size_t side) {
    return catching_failure(
        [&] { return Result{measured, seconds[side], answer.check(jobs[side])}; });
  };
  row.peers[id] = entry.status == measured ? checked(1) : entry;
  return checked(0);
}

std::optional<double> Contest::copy_bandwidth() const
{
  return copy_ && copy_->time() ? std::optional(copy_bytes(scale_) / copy_->seconds) : std::nullopt;
}

/// One large copy gives the bandwidth, so that a short row is not excused the cost of starting.
Result Contest::copy_of(measure::Problem const& problem)
{
  if (!copy_)
  {
    auto const large = measure::pose(copy_work(scale_));
    copy_ = fastest(roster_.find(Peer_id::copy), large, measure::Answer(large));
  }
  if (!copy_->time())
    return *copy_;
  return {measured, problem.traffic_bytes() / *copy_bandwidth(), copy_->relative_error};
}

} // namespace versus
