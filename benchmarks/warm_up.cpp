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
constexpr std::uint64_t most_workers = 12;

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

void warm_peers(std::initializer_list<Peer_id> ids, Table const& table, Row const& row,
                Roster& roster)
{
  for (auto const id : ids)
    attempt([&] {
      if (std::ranges::count(table.peers, id) == 0 || !roster.find(id))
        return;
      auto const problem = measure::pose(row.work);
      for (auto const& method : roster.find(id)->methods(problem))
        method.start().batch(1);
    });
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
  for_each_call(tables, [&](Table const& table, Row const& row) {
    warm_peers({Peer_id::cupy, Peer_id::pytorch}, table, row, roster);
  });
}

void warm_opencl(std::span<Table const> tables, Roster& roster)
{
  for_each_call(tables, [&](Table const& table, Row const& row) {
    attempt([&] { measure::library_job(measure::pose(row.work)).resident.batch(1); });
    warm_peers({Peer_id::vkfft, Peer_id::clfft}, table, row, roster);
  });
}

} // namespace versus
