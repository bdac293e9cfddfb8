#include "schedule/loops/listing.hpp"

#include "support/fork_guard.hpp"

#include <cstring>

namespace vsip::impl::loops
{
namespace
{

Pattern::Place describe(Parameters::Place const& place, Task const& task)
{
  Pattern::Place found{};
  for_each_access(task, [&](Access const& access) {
    if (place.operand ? &access.operand == place.operand : access.operand.storage == *place.storage)
      found = {{access.operand, access.shape}, access.writes};
  });
  found.region.operand.storage = any_storage();
  found.region.operand.offset = 0;
  return found;
}

void blank(Parameters const& parameters)
{
  for (auto const& [storage, operand] : parameters.places)
  {
    *storage = any_storage();
    if (operand)
      operand->offset = 0;
  }
  for (auto const value : parameters.values)
    std::ranges::fill(value, std::byte());
}

} // namespace

Pattern const& Patterns::of(char const* call, Task task)
{
  auto const parameters = parameters_of(task);
  boost::container::small_vector<Pattern::Place, 8> places;
  for (auto const& place : parameters.places)
    places.push_back(describe(place, task));
  blank(parameters);

  auto const hash = hash_of(task);
  auto const elements = task.shape().count();
  for (auto [known, end] = by_hash_.equal_range(hash); known != end; ++known)
    if (known->second->task == task && std::strcmp(known->second->call, call) == 0)
      return *known->second;
  auto const& fresh =
      all_.emplace_back(Pattern{.call = call,
                                .task = std::move(task),
                                .places = {places.begin(), places.end()},
                                .values = static_cast<int>(parameters.values.size()),
                                .elements = elements,
                                .number = static_cast<int>(all_.size())});
  by_hash_.emplace(hash, &fresh);
  return fresh;
}

int Slots::of(Storage& storage)
{
  if (auto const known = numbers_.find(&storage); known != numbers_.end())
    return known->second;
  storages_.emplace_back(storage);
  return numbers_[&storage] = size() - 1;
}

void Slots::clear()
{
  // Clearing takes as long as the most that the map ever held.
  if (numbers_.bucket_count() > 4 * numbers_.size() + 64)
    numbers_ = decltype(numbers_)();
  numbers_.clear();
  storages_.clear();
}

std::span<Location const> Listing::locations_of(int statement) const
{
  return {locations.begin() + entries[statement].first_location,
          locations.begin() + start_of(statement + 1).first_location};
}

Task Listing::task_of(int statement, Slots const& slots) const
{
  auto [pattern, location, value] = entries[statement];
  auto task = pattern->task;
  auto const parameters = parameters_of(task);
  for (auto const& [storage, operand] : parameters.places)
  {
    auto const [slot, offset] = locations[location++];
    *storage = slots[slot];
    if (operand)
      operand->offset = offset;
  }
  for (auto const place : parameters.values)
    std::copy_n(values[value++].begin(), place.size(), place.begin());
  return task;
}

void Listing::add(char const* call, Task task, Patterns& patterns, Slots& slots)
{
  auto entry = start_of(size());
  auto const parameters = parameters_of(task);
  for (auto const& [storage, operand] : parameters.places)
    locations.push_back({slots.of(**storage), operand ? operand->offset : 0});
  for (auto const value : parameters.values)
    std::ranges::copy(value, values.emplace_back().begin());
  entry.pattern = &patterns.of(call, std::move(task));
  entries.push_back(entry);
}

void Listing::add(Pattern::Kind kind, std::span<int const> slots)
{
  start(kind == Pattern::Kind::stack ? once([] { return Pattern{Pattern::Kind::stack}; })
                                     : once([] { return Pattern{Pattern::Kind::unstack}; }));
  for (int const slot : slots)
    locations.push_back({slot, 0});
}

void Listing::add(Listing const& other, int first, int end)
{
  auto const from = other.start_of(first);
  auto const to = other.start_of(end);
  auto const here = start_of(size());
  for (auto const& entry : std::span(other.entries).subspan(first, end - first))
    entries.push_back({entry.pattern,
                       entry.first_location - from.first_location + here.first_location,
                       entry.first_value - from.first_value + here.first_value});
  locations.insert(locations.end(), other.locations.begin() + from.first_location,
                   other.locations.begin() + to.first_location);
  values.insert(values.end(), other.values.begin() + from.first_value,
                other.values.begin() + to.first_value);
}

void Listing::clear()
{
  entries.clear();
  locations.clear();
  values.clear();
}

} // namespace vsip::impl::loops
