#include "runtime/memory/eviction.hpp"

#include "runtime/backends.hpp"
#include "runtime/cuda_interop.hpp"
#include "support/fork_guard.hpp"
#include "support/trace.hpp"

#include <boost/intrusive/list.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace vsip::impl
{
namespace
{

struct Residents
{
  /// Held throughout an eviction, so that no storage in the list can die.
  Mutex mutex;
  boost::intrusive::list<Resident> list;
};

Residents& residents() { return the_only<Residents>(); }

/// Evicts the least recently used, up to about that many bytes. False if none could go.
bool evict(std::size_t wanted)
{
  auto& [mutex, list] = residents();
  std::scoped_lock const lock(mutex);
  // The times are copied, because other threads go on changing them.
  using Candidate = std::pair<std::uint64_t, Resident*>;
  std::vector<Candidate> candidates;
  candidates.reserve(list.size());
  for (auto& resident : list)
    candidates.emplace_back(resident.last_use(), &resident);
  std::ranges::sort(candidates, {}, &Candidate::first);

  std::size_t freed = 0;
  for (auto next = candidates.begin(); next != candidates.end() && freed < wanted; ++next)
    freed += next->second->try_evict();
  return freed != 0;
}

} // namespace

void Resident::enlist()
{
  note_use();
  if (std::exchange(is_listed_, true))
    return;
  std::scoped_lock const lock(residents().mutex);
  residents().list.push_back(*this);
}

void Resident::leave_list() noexcept
{
  auto& [mutex, list] = residents();
  std::scoped_lock const lock(mutex);
  list.erase(list.iterator_to(*this));
}

void Resident::note_use()
{
  // Launches are counted anyway, so they make a clock that costs nothing.
  last_use_.store(counters.kernel_launches.load(), std::memory_order_relaxed);
}

bool Room_maker::free_more()
{
  // A driver does not say how much is missing. Steps of this size bound the number of attempts.
  auto const step = device().info().memory_bytes / 16;
  if (std::exchange(has_trimmed_, true))
  {
    if (evict(step))
      has_freed_all_ = false;
    else if (std::exchange(has_freed_all_, true))
      return false;
    else
      device().drop_tables();
  }
  device().trim();
  free_idle_cuda_memory();
  return true;
}

} // namespace vsip::impl
