#include "parallel/parcel.hpp"

#include <algorithm>
#include <utility>

namespace vsip::impl
{
namespace
{

Runs runs_of(Full_sizes const& sizes, Linear<max_rank> const& layout, std::size_t element_size)
{
  auto const in_bytes = [&](stride_type count) { return count * std::ptrdiff_t(element_size); };
  Runs runs{in_bytes(layout.offset), element_size, {}};
  for (auto d = max_rank; d-- != 0;)
  {
    auto const step = in_bytes(layout.stride[d]);
    if (sizes[d] == 1 || (runs.repeats.empty() && std::cmp_equal(step, runs.length)))
      runs.length *= sizes[d];
    else
      runs.repeats.push_back({sizes[d], step});
  }
  return runs;
}

/// Others must be packed. MPI takes three times as long to transpose, and Open MPI 4.1 mistakes a
/// step of -1 byte for +1.
bool ascends(Runs const& runs)
{
  return std::ranges::is_sorted(runs.repeats, {}, &Runs::Repeat::step) &&
         (runs.repeats.empty() || runs.repeats.front().step > 0);
}

} // namespace

std::optional<Transport::Parcel>
parcel_in_place(Message const& message, std::size_t element_size, std::byte* memory,
                std::function<Linear<max_rank>(Box const&)> const& layout_of)
{
  Pattern pattern;
  for (auto const& box : message.boxes)
  {
    pattern.push_back(runs_of(box.sizes, layout_of(box), element_size));
    if (!ascends(pattern.back()))
      return std::nullopt;
  }
  // Messages that differ only in their start share a datatype.
  auto const start = pattern.front().offset;
  for (auto& runs : pattern)
    runs.offset -= start;
  if (pattern.front().length == message.bytes)
    pattern.clear();
  return {{message.peer, memory + start, message.bytes, std::move(pattern)}};
}

} // namespace vsip::impl
