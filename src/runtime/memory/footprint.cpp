#include "runtime/memory/footprint.hpp"

#include "ir/overlap.hpp"
#include "ir/types.hpp"
#include "runtime/memory/tracked_storage.hpp"

#include <algorithm>

namespace vsip::impl
{

Footprint Footprint::all_of(Storage const& storage)
{
  Footprint all;
  all.bytes_ = static_cast<std::int64_t>(storage.bytes());
  all.is_whole_ = true;
  return all;
}

void Footprint::add(Operand const& operand, Shape const& shape, std::int64_t element_size)
{
  if (is_whole_ || shape.count() == 0)
    return;
  auto bytes = element_size;
  for (int d = 0; d != shape.rank; ++d)
    bytes *= operand.stride[d] == 0 ? 1 : shape.size[d];
  // Sliding windows over a part of the storage may have as many bytes as all of it.
  auto const all = static_cast<std::int64_t>(operand.storage->bytes());
  if (auto const [first, last] = reach_of(operand, shape);
      bytes == all && (last - first + 1) * element_size == all)
    *this = all_of(*operand.storage);
  else
  {
    parts_.push_back({{operand, shape}, element_size});
    bytes_ = std::min(all, bytes_ + bytes);
  }
}

Byte_set Footprint::set() const
{
  Byte_set all(0, is_whole_ ? bytes_ : 0);
  for (auto const& [region, element_size] : parts_)
  {
    Byte_set part(region.operand, region.shape, element_size);
    all = all.empty() ? std::move(part) : all | part;
  }
  return all;
}

Roles roles_in(Task const& task)
{
  Roles roles;
  for_each_access(task, [&](Access const& access) {
    auto* const storage = &Tracked_storage::of(*access.operand.storage);
    auto const known = std::ranges::find(roles, storage, &Role::storage);
    auto& role = known == roles.end() ? roles.emplace_back(Role{storage}) : *known;
    auto const size = size_of(access.operand.type);
    if (access.writes)
      role.written.add(access.operand, access.shape, size);
    if (!access.writes || !access.is_total)
      role.needed.add(access.operand, access.shape, size);
    role.reads_sparsely |= !access.writes && !access.is_total;
  });
  return roles;
}

} // namespace vsip::impl
