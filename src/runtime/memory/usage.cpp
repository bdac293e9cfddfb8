#include "runtime/memory/usage.hpp"

#include "runtime/memory/residency.hpp"

namespace vsip::impl
{

void Usage::note_placed_read(std::size_t reader, double gain)
{
  if (!was_read_by(reader))
  {
    std::ranges::rotate(readers_, readers_.begin() + 1);
    readers_.back() = reader;
    if (fate_)
      fate_->consumers_gain += gain;
  }
  watches_writes_ = true;
  accesses_ = 0;
}

void Usage::note_placed_write(std::shared_ptr<Shared_fate> fate, double gain)
{
  *this = {};
  fate_ = std::move(fate);
  producers_gain_ = gain;
  watches_reads_ = watches_writes_ = true;
}

/// Whether the accesses so far would leave the rest of the values where they are.
bool Usage::is_slight(std::int64_t bytes, std::int64_t all_bytes)
{
  return ++accesses_ <= Residency::exact_downloads && 4 * bytes < all_bytes;
}

void Usage::note_host_read(std::int64_t bytes, std::int64_t all_bytes)
{
  if (!watches_reads_)
    return;
  watches_reads_ = is_slight(bytes, all_bytes);
  fate_->bytes_read_on_host += watches_reads_ ? bytes : all_bytes;
}

void Usage::note_other_write(std::int64_t bytes, std::int64_t all_bytes)
{
  if (watches_writes_ && !is_slight(bytes, all_bytes))
    *this = {};
}

} // namespace vsip::impl
