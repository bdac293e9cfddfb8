#include "parallel/partition.hpp"

#include "support/fork_guard.hpp"

#include <vsip/impl/errors.hpp>

#include <boost/container_hash/hash.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace vsip::impl
{
namespace
{

void require_set(char const* call, Processors const& members)
{
  if (members.empty())
    reject(call, "the processor set is empty.");
  std::vector<bool> is_named(num_processors());
  for (auto const member : members)
  {
    auto const number = static_cast<index_type>(member);
    if (number >= is_named.size())
      reject(call, fmt::format("there is no processor {} among the program's {}. Take the set from "
                               "processor_set().",
                               member, is_named.size()));
    if (is_named[number])
      reject(call, fmt::format("the processor set has processor {} twice.", member));
    is_named[number] = true;
  }
}

length_type count_subblocks(Distributions const& distributions, length_type processors)
{
  length_type product = 1;
  for (auto const& distribution : distributions)
    if (__builtin_mul_overflow(product, distribution.num_subblocks(), &product) ||
        product > processors)
      reject("Map",
             fmt::format("it asks for {} x {} x {} subblocks, but its processor set has only "
                         "{}. Size it from num_processors().",
                         distributions[0].num_subblocks(), distributions[1].num_subblocks(),
                         distributions[2].num_subblocks(), processors));
  return product;
}

Partition const& interned(Distributions const& distributions, Processors const& members,
                          bool is_replicated)
{
  std::vector<length_type> key{is_replicated};
  for (auto const& each : distributions)
    key.insert(key.end(), {each.distribution(), each.num_subblocks(), each.cyclic_contiguity()});
  key.insert(key.end(), members.begin(), members.end());

  // A partition's address stands for it, so none is ever dropped.
  struct Partitions
  {
    Mutex mutex;
    std::map<std::vector<length_type>, Partition> by_key;
  };
  auto& [mutex, by_key] = the_only<Partitions>();
  std::scoped_lock const lock(mutex);
  if (auto const known = by_key.find(key); known != by_key.end())
    return known->second;

  require_set(is_replicated ? "Replicated_map" : "Map", members);
  Partition partition{distributions, members, is_replicated};
  partition.subblocks = count_subblocks(distributions, members.size());
  partition.subblock_held.assign(num_processors(), no_subblock);
  for (index_type subblock = 0; subblock != partition.subblocks; ++subblock)
    for (auto const holder : partition.holders(subblock))
      partition.subblock_held[static_cast<index_type>(holder)] = subblock;
  partition.fingerprint = boost::hash_value(key);
  return by_key.emplace(std::move(key), std::move(partition)).first->second;
}

} // namespace

Partition const& divide_among(Processors const& members, Distributions const& distributions)
{
  return interned(distributions, members, false);
}

Partition const& replicate_on(Processors const& members)
{
  return interned({Whole_dist(), Whole_dist(), Whole_dist()}, members, true);
}

void require_among(char const* call, char const* thing, index_type number, length_type count)
{
  if (number >= count)
    throw std::out_of_range(
        fmt::format("{}: there is no {} {} among {}.", qualified(call), thing, number, count));
}

} // namespace vsip::impl
