// The parts of <vsip/impl/core/storage.hpp> that no statement needs inline.

#include <vsip/impl/core/storage.hpp>

namespace vsip::impl
{
namespace
{

/// Part of the shared count while there is a home, so that other threads cannot bring it to zero.
constexpr std::uint64_t bias = std::uint64_t{1} << 62;

constinit std::atomic<Storage*> orphans = nullptr;

} // namespace

std::uint64_t Biased_count::users() const noexcept
{
  // In this order, a change between the reads can only add to the result.
  auto const removed = removed_at_home_.load(std::memory_order_acquire);
  auto const shared = shared_.load(std::memory_order_acquire);
  auto const added = added_at_home_.load(std::memory_order_acquire);
  return shared < bias / 2 ? shared : shared - bias + added - removed;
}

void Biased_count::settle_here() noexcept
{
  shared_ += bias;
  home_.store(thread_tag(), std::memory_order_relaxed);
}

bool Biased_count::leave_home() noexcept
{
  home_.store(nullptr, std::memory_order_relaxed);
  return (shared_ += added_at_home_ - removed_at_home_ - bias) == 0;
}

Storage_home::Storage_home(Storage& storage) noexcept : storage_(&storage)
{
  storage.users_.settle_here();
  free_unused_orphans();
}

Storage_home::~Storage_home()
{
  if (!storage_)
    return;
  free_unused_orphans();
  abandon(storage_);
}

void Storage_home::abandon(Storage* storage) noexcept
{
  auto& count = storage->users_;
  bool const at_home = count.is_at_home();
  if (at_home ? count.leave_home() : count.users() == 0)
    delete storage;
  else if (!at_home)
    do
      storage->next_orphan_ = orphans;
    while (!orphans.compare_exchange_weak(storage->next_orphan_, storage));
}

void Storage_home::free_unused_orphans() noexcept
{
  if (orphans.load(std::memory_order_relaxed))
    for (auto* next = orphans.exchange(nullptr); next;)
      abandon(std::exchange(next, next->next_orphan_));
}

} // namespace vsip::impl
