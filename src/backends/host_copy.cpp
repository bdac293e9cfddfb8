#include "backends/host_copy.hpp"

#include "ir/types.hpp"
#include "support/constant_length.hpp"
#include "support/thread_pool.hpp"

#include <algorithm>
#include <cstring>

namespace vsip::impl
{

void copy_rectangle(Rectangle const& from, std::byte const* from_memory, Rectangle const& to,
                    std::byte* to_memory)
{
  constexpr std::int64_t piece_bytes = 1 << 16;
  constexpr double nanoseconds_per_byte = 0.2;
  constexpr double nanoseconds_per_row = 1;

  // A piece is some short rows, or a part of a long one.
  auto const piece_rows =
      std::max<std::int64_t>(1, piece_bytes / std::max<std::int64_t>(16, from.width));
  auto const pieces_across = ceil_div(from.width, piece_bytes);
  auto const threads = threads_for(nanoseconds_per_byte * static_cast<double>(from.bytes()) +
                                   nanoseconds_per_row * static_cast<double>(from.rows));
  share_out(ceil_div(from.rows, piece_rows) * pieces_across, threads, [&](Pieces& pieces) {
    while (auto const number = pieces.next())
    {
      auto const first = *number / pieces_across * piece_rows;
      auto const end = std::min(from.rows, first + piece_rows);
      auto const start = *number % pieces_across * piece_bytes;
      with_constant_length(std::min(piece_bytes, from.width - start),
                           [=, source = from_memory + from.offset + start,
                            target = to_memory + to.offset + start](auto length) {
                             for (auto row = first; row != end; ++row)
                               std::memcpy(target + row * to.pitch, source + row * from.pitch,
                                           length);
                           });
    }
  });
}

} // namespace vsip::impl
