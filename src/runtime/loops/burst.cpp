#include "runtime/loops/burst.hpp"

namespace vsip::impl
{

std::int64_t Burst::close(loops::Listing& listing)
{
  auto const count = std::max(0, committed_.exchange(closed, std::memory_order_acquire));
  auto const start = listing.start_of(listing.size());
  std::int64_t elements = 0;
  int locations = 0;
  int values = 0;
  for (auto const* const pattern : std::span(patterns_).first(count))
  {
    listing.entries.push_back(
        {pattern, start.first_location + locations, start.first_value + values});
    locations += static_cast<int>(pattern->places.size());
    values += pattern->values;
    elements += pattern->elements;
  }
  listing.locations.insert(listing.locations.end(), locations_.begin(),
                           locations_.begin() + locations);
  listing.values.insert(listing.values.end(), values_.begin(), values_.begin() + values);
  return elements;
}

void Burst::open()
{
  locations_end_ = values_end_ = 0;
  committed_.store(0, std::memory_order_relaxed);
}

void Burst::note_hold(Storage const* storage, int slot, Use use)
{
  auto* hold = &hold_on(storage);
  if (hold->storage != storage && hold->tape == tape_)
    hold = &holds_[(hold - holds_.data()) ^ 1];
  *hold = {storage, tape_, slot, use == Use::write};
}

} // namespace vsip::impl
