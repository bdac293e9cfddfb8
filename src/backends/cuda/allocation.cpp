#include "backends/cuda/allocation.hpp"

#include "support/trace.hpp"

#include <boost/scope_exit.hpp>

namespace vsip::impl::cuda
{
namespace
{

constexpr std::size_t most_idle_allocations = 64;
/// Of the device's memory.
constexpr std::size_t idle_fraction = 8;

Allocation_properties properties_on(Link const& link)
{
  return {.location = {.device = link.device()}};
}

/// The mapping keeps the memory alive.
std::shared_ptr<void> mapped(Link const& link, Driver::Handle memory, std::size_t bytes)
{
  void* address = nullptr;
  driver().reserve_addresses(&address, bytes, 0, nullptr, 0);
  std::shared_ptr<void> mapping(address, [bytes](void* first) {
    driver().unmap.attempt(first, bytes);
    driver().free_addresses.attempt(first, bytes);
  });
  driver().map(address, bytes, 0, memory, 0);
  Mapping_access const access{properties_on(link).location};
  driver().set_access(address, bytes, &access, 1);
  return mapping;
}

} // namespace

Allocation::Allocation(Link const& link, std::size_t bytes) : link_(link), bytes_(bytes)
{
  Link::Scope const scope(link);
  auto const properties = properties_on(link);
  Driver::Handle memory = 0;
  driver().create(&memory, bytes, &properties, 0);
  BOOST_SCOPE_EXIT_ALL(&) { driver().release.attempt(memory); };
  mapping_ = mapped(link, memory, bytes);
  int descriptor = -1;
  driver().export_handle(&descriptor, memory, properties.handle_type, 0);
  buffer_ = link.import(descriptor, bytes);
  ++counters.device_allocations;
}

void Allocation::pass_to(Owner owner)
{
  if (owner != owner_)
    link_.pass(buffer_, owner);
  owner_ = owner;
}

void Allocation::reclaim()
{
  if (auto const work = std::exchange(last_work_, nullptr))
    work->wait();
  pass_to(Owner::cuda);
  if (std::exchange(cuda_has_finished_, false))
    return;
  Link::Scope const scope(link_);
  driver().finish_context();
}

Allocation_pool::Allocation_pool(opencl::Context& context) : link_(context)
{
  auto const properties = properties_on(link_);
  driver().granularity(&granularity_, &properties, 0);
}

std::shared_ptr<Allocation> Allocation_pool::borrow(std::size_t bytes)
{
  bytes = (std::max<std::size_t>(bytes, 1) + granularity_ - 1) / granularity_ * granularity_;
  auto allocation = take_idle(bytes);
  if (allocation)
    allocation->reclaim();
  else
    allocation = std::make_unique<Allocation>(link_, bytes);
  return {allocation.release(), [this](Allocation* own) { give_back(own); }};
}

std::unique_ptr<Allocation> Allocation_pool::take_idle(std::size_t bytes)
{
  std::scoped_lock const lock(mutex_);
  auto const found = std::ranges::find(idle_, bytes, &Allocation::bytes);
  if (found == idle_.end())
    return nullptr;
  auto allocation = std::move(*found);
  idle_.erase(found);
  idle_bytes_ -= bytes;
  return allocation;
}

void Allocation_pool::give_back(Allocation* allocation) noexcept
{
  if (!opencl::driver_is_usable())
    return;
  without_throwing("CUDA memory", [&] {
    {
      std::scoped_lock const lock(mutex_);
      idle_bytes_ += idle_.emplace_back(allocation)->bytes();
    }
    free_idle_beyond(link_.context().info().memory_bytes / idle_fraction);
  });
}

void Allocation_pool::free_idle_beyond(std::size_t bytes)
{
  Allocations surplus;
  {
    std::scoped_lock const lock(mutex_);
    while (idle_bytes_ > bytes || idle_.size() > most_idle_allocations)
    {
      idle_bytes_ -= idle_.front()->bytes();
      surplus.splice(surplus.end(), idle_, idle_.begin());
    }
  }
  for (auto const& allocation : surplus)
    allocation->reclaim();
}

} // namespace vsip::impl::cuda
