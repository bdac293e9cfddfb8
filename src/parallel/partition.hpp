#pragma once

#include <vsip/impl/maps.hpp>

#include <span>

namespace vsip::impl
{

struct Partition
{
  Distributions distributions;
  Processors members;
  /// Then there is one subblock, which every member holds.
  bool is_replicated = false;

  length_type subblocks = 1;
  /// For each of the program's processors.
  std::vector<index_type> subblock_held = {};
  /// A hash, equal on all processors.
  std::size_t fingerprint = 0;

  index_type subblock_of(processor_type processor) const
  {
    auto const number = static_cast<index_type>(processor);
    return number < subblock_held.size() ? subblock_held[number] : no_subblock;
  }

  std::span<processor_type const> holders(index_type subblock) const
  {
    return is_replicated ? members : std::span(members).subspan(subblock, 1);
  }

  /// The holder that gives the subblock's values to a processor: that one itself, if it can.
  processor_type supplier(index_type subblock, processor_type receiver) const
  {
    auto const all = holders(subblock);
    return subblock_of(receiver) == subblock ? receiver
                                             : all[static_cast<index_type>(receiver) % all.size()];
  }
};

/// Throws std::out_of_range unless `number` is below `count`. A `thing` is a subblock or a patch.
void require_among(char const* call, char const* thing, index_type number, length_type count);

} // namespace vsip::impl
