// Values that take long to make, kept within a bound.
#pragma once

#include "support/fork_guard.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <optional>

namespace vsip::impl
{

/// Entries that somebody holds always stay. The others weigh no more than the capacity, and the
/// least recently used go first. It is thread-safe, and must outlive the pointers that it gives.
template <typename Key, typename Value>
class Cache
{
public:
  explicit Cache(std::size_t capacity) : capacity_(capacity) {}

  /// `make` gives the value, and `weigh` its share of the capacity. They run outside the lock,
  /// since one value may need another, and so two threads may both make one.
  std::shared_ptr<Value const> find(Key const& key, auto const& make, auto const& weigh)
  {
    auto const entry = hold(key);
    std::unique_lock lock(mutex_);
    if (!entry->value)
    {
      lock.unlock();
      Value made = make();
      auto const weight = static_cast<std::size_t>(weigh(made));
      lock.lock();
      if (!entry->value)
      {
        entry->value.emplace(std::move(made));
        entry->weight = weight;
      }
      lock.unlock();
    }
    return {entry, &*entry->value};
  }

  /// For values that all weigh 1.
  std::shared_ptr<Value const> find(Key const& key, auto const& make)
  {
    return find(key, make, [](Value const&) { return 1; });
  }

  /// While the result lives, the key's value stays once it has been made.
  std::shared_ptr<void const> keep(Key const& key) { return hold(key); }

private:
  struct Entry
  {
    Key const* key = nullptr;
    std::optional<Value> value = {};
    std::size_t weight = 0;
    std::size_t holders = 0;
  };

  using Entries = std::list<Entry>;

  std::shared_ptr<Entry> hold(Key const& key)
  {
    std::unique_lock lock(mutex_);
    auto place = places_.find(key);
    if (place == places_.end())
    {
      Entries fresh(1);
      place = places_.emplace(key, fresh.begin()).first;
      fresh.front().key = &place->first;
      idle_.splice(idle_.end(), fresh);
    }
    auto const entry = place->second;
    if (entry->holders++ == 0)
    {
      held_.splice(held_.end(), idle_, entry);
      idle_weight_ -= entry->weight;
    }
    lock.unlock();
    return {&*entry, [this, entry](Entry*) { let_go(entry); }};
  }

  void let_go(typename Entries::iterator entry) noexcept
  {
    Entries evicted; // they die outside the lock, because they may hold other entries
    std::scoped_lock const lock(mutex_);
    if (--entry->holders != 0)
      return;
    // One that is empty, or could never fit, must not push out the others.
    bool const is_useless = !entry->value || entry->weight > capacity_;
    idle_.splice(is_useless ? idle_.begin() : idle_.end(), held_, entry);
    idle_weight_ += entry->weight;
    while (!idle_.empty() && (idle_weight_ > capacity_ || !idle_.front().value))
    {
      idle_weight_ -= idle_.front().weight;
      places_.erase(places_.find(*idle_.front().key));
      evicted.splice(evicted.end(), idle_, idle_.begin());
    }
  }

  std::size_t capacity_;
  Mutex mutex_;
  std::map<Key, typename Entries::iterator> places_;
  Entries held_;
  /// The least recently used first.
  Entries idle_;
  std::size_t idle_weight_ = 0;
};

} // namespace vsip::impl
