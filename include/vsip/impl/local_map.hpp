// [map.localmap], and what every map has in common while a program has one processor.
#pragma once

#include <vsip/support.hpp>

namespace vsip
{
namespace impl
{

// These throw std::out_of_range unless there is such a thing.
void require_subblock(char const* call, index_type subblock);
void require_patch(char const* call, index_type patch);

namespace exposed
{

/// One subblock, on the one processor.
class Undivided_map
{
public:
  using processor_iterator = processor_type const*;

  distribution_type distribution(dimension_type) const { return whole; }
  length_type num_subblocks(dimension_type) const { return 1; }
  length_type cyclic_contiguity(dimension_type) const { return 0; }

  length_type num_subblocks() const { return 1; }
  length_type num_processors() const { return 1; }
  Processor_set processor_set() const;

  index_type subblock() const { return 0; }
  index_type subblock(processor_type processor) const
  {
    return processor == local_processor() ? 0 : no_subblock;
  }

  processor_iterator processor_begin(index_type subblock) const;
  processor_iterator processor_end(index_type subblock) const;

  // The standard spells them both ways.
  processor_iterator processors_begin(index_type subblock) const
  {
    return processor_begin(subblock);
  }
  processor_iterator processors_end(index_type subblock) const { return processor_end(subblock); }
};

} // namespace exposed
} // namespace impl

class Local_map : public impl::Undivided_map
{};

} // namespace vsip
