#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace vsip::impl::cpu
{

/// What `make` gave for this key at this call site. Plans are kept for good, because the
/// destructors of the user's static objects may still transform.
template <typename Key, typename Make>
auto const& cached_plan(Key const& key, Make const& make)
{
  struct Plans
  {
    std::mutex mutex;
    std::map<Key, decltype(make())> made;
  };
  static auto& plans = *new Plans;

  std::unique_lock lock(plans.mutex);
  if (auto const found = plans.made.find(key); found != plans.made.end())
    return *found->second;
  // One plan may need another, and must not hold up the threads that have theirs.
  lock.unlock();
  auto plan = make();
  lock.lock();
  return *plans.made.try_emplace(key, std::move(plan)).first->second;
}

} // namespace vsip::impl::cpu
