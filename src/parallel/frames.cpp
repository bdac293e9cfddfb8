// Choosing where a statement runs.

#include "parallel/share.hpp"

namespace vsip::impl
{
namespace
{

bool has(Axis_set axes, dimension_type d) { return (axes >> d & 1U) != 0; }

bool is_broadcast(Ownership const& ownership)
{
  for (dimension_type d = 0; d != max_rank; ++d)
    if (ownership.sizes()[d] > 1 && followers(ownership, d).empty())
      return true;
  return false;
}

} // namespace

bool is_better_frame(Ownership const& candidate, Ownership const& other)
{
  auto const faults = [](Ownership const& frame) {
    return std::pair(is_broadcast(frame), frame.partition->is_replicated);
  };
  return faults(candidate) < faults(other);
}

bool suits(Ownership const& ownership, Axis_set undivided)
{
  for (dimension_type d = 0; d != max_rank; ++d)
  {
    if (ownership.sizes()[d] == 1 && !has(undivided, d))
      continue;
    auto const of_block = followers(ownership, d);
    if (of_block.size() != 1 || ownership.to_block.parent[of_block[0]].stride[d] != 1 ||
        (has(undivided, d) && Dealing(ownership, of_block[0]).ways != 1))
      return false;
  }
  return ownership.partition != nullptr;
}

Ownership frame_like(Ownership const& model, Full_sizes const& sizes, Axis_set undivided)
{
  auto frame = model;
  frame.to_block.sizes = sizes;
  bool is_like = suits(model, undivided);
  for (dimension_type d = 0; is_like && d != max_rank; ++d)
    if (has(undivided, d))
    {
      auto const p = followers(model, d).front();
      frame.block_sizes[p] = sizes[d];
      frame.to_block.parent[p].offset = 0;
    }
    else
      is_like = sizes[d] == model.sizes()[d];
  if (is_like)
    return frame;

  auto const& members = model.partition->members;
  Distributions distributions{Block_dist(), Block_dist(), Block_dist()};
  for (dimension_type d = 0; d != distributions.size(); ++d)
    if (sizes[d] > 1 && !has(undivided, d))
    {
      distributions[d] = Block_dist(members.size());
      break;
    }
  return Ownership::of_block(&divide_among(members, distributions),
                             resized<VSIP_MAX_DIMENSION>(sizes));
}

} // namespace vsip::impl
