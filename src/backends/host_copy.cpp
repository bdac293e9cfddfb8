#include "backends/host_copy.hpp"

#include "ir/types.hpp"
#include "support/constant_length.hpp"
#include "support/thread_pool.hpp"

#include <algorithm>
#include <cstring>

namespace vsip::impl
{
namespace
{

/// Calls `work(first_row, end_row, start, length)` for each piece, which is some short rows or a
/// part of a long one.
void share_pieces(Rectangle const& all, auto const& work)
{
  constexpr std::int64_t piece_bytes = 1 << 16;
  constexpr double nanoseconds_per_byte = 0.2;
  constexpr double nanoseconds_per_row = 1;

  auto const piece_rows = ceil_div(piece_bytes, std::max<std::int64_t>(16, all.width));
  auto const pieces_across = ceil_div(all.width, piece_bytes);
  auto const threads = threads_for(nanoseconds_per_byte * static_cast<double>(all.bytes()) +
                                   nanoseconds_per_row * static_cast<double>(all.rows));
  share_out(ceil_div(all.rows, piece_rows) * pieces_across, threads, [&](Pieces& pieces) {
    while (auto const number = pieces.next())
    {
      auto const first = *number / pieces_across * piece_rows;
      auto const start = *number % pieces_across * piece_bytes;
      with_constant_length(std::min(piece_bytes, all.width - start), [&](auto length) {
        work(first, std::min(all.rows, first + piece_rows), start, length);
      });
    }
  });
}

} // namespace

void copy_rectangle(Rectangle const& from, std::byte const* from_memory, Rectangle const& to,
                    std::byte* to_memory)
{
  share_pieces(from, [&](std::int64_t first, std::int64_t end, std::int64_t start, auto length) {
    // Copied, or each store might change them for all that the compiler knows.
    auto const [source, source_pitch] = std::pair(from_memory + from.offset + start, from.pitch);
    auto const [target, target_pitch] = std::pair(to_memory + to.offset + start, to.pitch);
    for (auto row = first; row != end; ++row)
      std::memcpy(target + row * target_pitch, source + row * source_pitch, length);
  });
}

bool differ_within(Rectangle const& part, std::byte const* one_memory,
                   std::byte const* other_memory)
{
  std::atomic<bool> differ = false;
  share_pieces(part, [&](std::int64_t first, std::int64_t end, std::int64_t start, auto length) {
    for (auto row = first; row != end && !differ.load(std::memory_order_relaxed); ++row)
      if (auto const at = part.offset + row * part.pitch + start;
          std::memcmp(one_memory + at, other_memory + at, length) != 0)
        differ = true;
  });
  return differ;
}

} // namespace vsip::impl
