// Statements whose result all their processors get: an element, a whole view, or a reduction.
//
// A processor outside their maps gets an error. It need not run such a statement, so the others
// cannot know when to send to it, and it could not tell the results of similar statements apart.

#include "parallel/share.hpp"
#include "parallel/world.hpp"

#include <vsip/impl/runtime.hpp>

#include <boost/container_hash/hash.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace vsip::impl
{
namespace
{

enum class Statement : std::uint8_t { get, reduction };

Signature signature_of(Statement statement, Ownership const& ownership, auto const&... details)
{
  auto hash = fingerprint(ownership);
  boost::hash_combine(hash, statement);
  (boost::hash_combine(hash, details), ...);
  return hash;
}

void require_member(char const* call, Processors const& members, char const* wanted)
{
  if (std::ranges::find(members, local_processor()) == members.end())
    reject(call, fmt::format("processor {} is not in the processor set of the view's map, so it "
                             "cannot get {}. Add it to the set, or first assign the view to one "
                             "whose map has it.",
                             local_processor(), wanted));
}

Processors members_of_any(std::vector<Partition const*> const& partitions)
{
  Processors members;
  for (auto const* const partition : partitions)
    members.insert(members.end(), partition->members.begin(), partition->members.end());
  std::ranges::sort(members);
  members.erase(std::ranges::unique(members).begin(), members.end());
  return members;
}

/// `records` has one for each speaker. Each fills in its own, and every member gets them all.
void tell_all(Processors const& members, Signature signature,
              std::span<processor_type const> speakers, std::span<std::byte> records)
{
  auto const self = local_processor();
  std::vector<Transport::Parcel> sends;
  std::vector<Transport::Parcel> receives;
  for (std::size_t i = 0; i != speakers.size(); ++i)
  {
    auto const size = records.size() / speakers.size();
    auto* const record = records.data() + i * size;
    if (speakers[i] != self)
      receives.push_back({speakers[i], record, size});
    else
      for (auto const member : members)
        if (member != self)
          sends.push_back({member, record, size});
  }
  transport().exchange(signature, sends, receives);
}

std::byte* opened(Holding const& holding, Full_point const& at, Host_use use)
{
  auto const number = offset_of(holding.ownership, holding.layout, at);
  auto const size = static_cast<std::int64_t>(holding.element_size);
  return open_element(*holding.storage, use, number, size) + number * size;
}

Local_values new_on_host(Full_sizes const& sizes, std::size_t element_size)
{
  auto storage = create_temporary_storage(shape_of(sizes), element_size);
  acquire_for_overwriting(*storage);
  return {std::move(storage), sizes, row_major(sizes)};
}

std::int64_t global_position(Ownership const& ownership, std::int64_t in_part)
{
  Share const share(ownership, own_subblock(ownership));
  auto const local = nth_point(share.sizes(), static_cast<index_type>(in_part));
  return row_major(ownership.sizes())(share.to_global(local));
}

} // namespace

void put_distributed(Holding const& holding, Full_point const& at, void const* value)
{
  if (subblock_holding(holding.ownership, at) == own_subblock(holding.ownership))
    std::memcpy(opened(holding, at, Host_use::put), value, holding.element_size);
}

void get_distributed(Holding const& holding, Full_point const& at, void* value)
{
  auto const& partition = *holding.ownership.partition;
  require_member("get", partition.members, "an element");
  or_end_job([&] {
    auto const subblock = subblock_holding(holding.ownership, at);
    if (subblock == own_subblock(holding.ownership))
      std::memcpy(value, opened(holding, at, Host_use::get), holding.element_size);
    if (!partition.is_replicated)
      tell_all(partition.members, signature_of(Statement::get, holding.ownership, at),
               partition.holders(subblock), {static_cast<std::byte*>(value), holding.element_size});
  });
}

Local_values gather_whole(Holding const& source)
{
  auto const& members = source.ownership.partition->members;
  require_member("Map", members, "the whole copy that this operation needs");
  return or_end_job([&] {
    return fetch(source, Ownership::of_block(&replicate_on(members), source.ownership.sizes()));
  });
}

Shared_results share_results(char const* call, std::vector<Partition const*> const& operands,
                             Ownership const& ownership, int kind, std::size_t value_size,
                             void const* value, std::int64_t position)
{
  auto const members = members_of_any(operands);
  require_member(call, members, "the result");
  return or_end_job([&] {
    // One holder speaks for a replicated part, so that all agree whatever their devices round to.
    auto const& partition = *ownership.partition;
    Processors speakers;
    for (index_type subblock = 0; subblock != partition.subblocks; ++subblock)
      if (!Share(ownership, subblock).is_empty())
        speakers.push_back(partition.holders(subblock).front());

    auto const record_size = sizeof position + value_size;
    std::vector<std::byte> records(speakers.size() * record_size);
    if (auto const own = std::ranges::find(speakers, local_processor()); own != speakers.end())
    {
      auto* const record = &records[static_cast<std::size_t>(own - speakers.begin()) * record_size];
      auto const global = global_position(ownership, position);
      std::memcpy(record, &global, sizeof global);
      std::memcpy(record + sizeof global, value, value_size);
    }
    tell_all(members, signature_of(Statement::reduction, ownership, kind, value_size), speakers,
             records);

    std::vector<std::pair<std::int64_t, std::byte const*>> sorted;
    for (std::size_t at = 0; at != records.size(); at += record_size)
    {
      std::memcpy(&position, &records[at], sizeof position);
      sorted.emplace_back(position, &records[at + sizeof position]);
    }
    std::ranges::sort(sorted);
    Shared_results results{new_on_host({sorted.size(), 1, 1, 1}, value_size), {}};
    auto* next = results.values.storage->host();
    for (auto const& [global, found] : sorted)
    {
      results.positions.push_back(global);
      next = std::copy_n(found, value_size, next);
    }
    return results;
  });
}

} // namespace vsip::impl
