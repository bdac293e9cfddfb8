#include "warm_up.hpp"

#include "measure/library_job.hpp"
#include "process.hpp"

#include <algorithm>
#include <list>
#include <thread>

namespace versus
{
namespace
{

/// Enough for the largest row.
constexpr std::uint64_t memory_for_a_worker = std::uint64_t{6} << 30;
constexpr std::uint64_t most_workers = 16;

void for_each_call(std::span<Table const> tables, auto const& visit)
{
  for (auto const& table : tables)
    for (auto const& row : table.rows)
      if (row.timing == Timing::call)
        visit(table, row);
}

/// The timed run meets any failure again, and reports it.
void attempt(auto const& action)
try
{
  action();
}
catch (std::exception const&)
{
  return;
}

/// The others are compiled ahead of time.
bool compiles_at_run_time(Peer_id id)
{
  return id == Peer_id::vkfft || id == Peer_id::clfft || id == Peer_id::cupy;
}

} // namespace

void warm_in_parallel(std::span<Table const> tables, Scale scale, Roster& roster,
                      std::uint64_t device_memory)
{
  Words names;
  for_each_call(tables, [&](Table const& table, Row const& row) {
    names.push_back(table.name + '/' + row.name);
  });
  auto const count = std::min<std::uint64_t>({most_workers, std::thread::hardware_concurrency(),
                                              names.size(), device_memory / memory_for_a_worker});
  if (count < 2)
    return;

  std::list<Process> workers;
  for (std::size_t worker = 0; worker != count; ++worker)
  {
    Words command{this_program(), "--warm"};
    if (scale == Scale::small)
      command.emplace_back("--small");
    for (auto n = worker; n < names.size(); n += count)
      command.push_back(names[n]);
    workers.emplace_back(command);
  }

  attempt(measure::start_device);
  for_each_call(tables, [&](Table const& table, Row const& row) {
    attempt([&] {
      for (auto const id : table.peers)
        roster.find(id);
      measure::pose(row.work); // its random data is kept
    });
  });
}

void compile_rows(std::span<Table const> tables, Roster& roster)
{
  for_each_call(tables, [&](Table const& table, Row const& row) {
    auto const problem = measure::pose(row.work);
    attempt([&] { measure::library_job(problem).resident.batch(1); });
    for (auto const id : table.peers)
      attempt([&] {
        if (auto const* peer = compiles_at_run_time(id) ? roster.find(id) : nullptr)
          for (auto const& method : peer->methods(problem))
            method.start().batch(1);
      });
  });
}

} // namespace versus
