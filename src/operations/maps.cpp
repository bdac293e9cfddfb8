#include <vsip/map.hpp>

#include <fmt/format.h>

namespace vsip
{

impl::Processor_set processor_set() { return {num_processors(), local_processor()}; }

namespace impl
{
namespace
{

constexpr std::array<processor_type, 1> processors{0};

void require_first(char const* call, char const* thing, index_type number)
{
  if (number != 0)
    throw std::out_of_range(
        fmt::format("vsip::{0}: there is no {1} {2}. On one processor, the only {1} is 0.", call,
                    thing, number));
}

} // namespace

void require_subblock(char const* call, index_type subblock)
{
  require_first(call, "subblock", subblock);
}

void require_patch(char const* call, index_type patch) { require_first(call, "patch", patch); }

void require_own_processor(char const* call, length_type count, processor_type first)
{
  if (count != num_processors())
    reject(call, fmt::format("the processor set has {} members, but the program has one processor. "
                             "Take the set from processor_set().",
                             count));
  if (first != local_processor())
    reject(call, fmt::format("there is no processor {}; the program has only processor {}. "
                             "Take the set from processor_set().",
                             first, local_processor()));
}

Processor_set Undivided_map::processor_set() const { return vsip::processor_set(); }

Undivided_map::processor_iterator Undivided_map::processor_begin(index_type subblock) const
{
  if (subblock != no_subblock)
    require_subblock("processor_begin", subblock);
  return processors.data();
}

Undivided_map::processor_iterator Undivided_map::processor_end(index_type subblock) const
{
  if (subblock == no_subblock)
    return processors.data();
  require_subblock("processor_end", subblock);
  return processors.data() + processors.size();
}

Distribution::Distribution(distribution_type kind, length_type subblocks, length_type contiguity)
  : kind_(kind), subblocks_(subblocks), contiguity_(contiguity)
{
  if (kind == whole && subblocks != 1)
    reject("Whole_dist", fmt::format("it has one subblock, not {}.", subblocks));
  if (subblocks == 0)
    reject(kind == cyclic ? "Cyclic_dist" : "Block_dist", "it needs at least one subblock.");
  if (kind == cyclic && contiguity == 0)
    reject("Cyclic_dist", "the contiguity must be at least 1.");
}

Block_cyclic_map::Block_cyclic_map(Distribution const& d0, Distribution const& d1,
                                   Distribution const& d2)
  : distributions_{d0, d1, d2}
{
  for (auto const& distribution : distributions_)
    if (distribution.num_subblocks() > vsip::num_processors())
      reject("Map", fmt::format("it asks for {} x {} x {} subblocks, but the program has one "
                                "processor. Size it from num_processors().",
                                d0.num_subblocks(), d1.num_subblocks(), d2.num_subblocks()));
}

Distribution const& Block_cyclic_map::along(dimension_type d) const
{
  if (d >= distributions_.size())
    throw std::out_of_range(fmt::format("vsip::Map: there is no dimension {}.", d));
  return distributions_[d];
}

} // namespace impl
} // namespace vsip
