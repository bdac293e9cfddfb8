#include "runtime/memory/residency.hpp"

#include <algorithm>

namespace vsip::impl
{
namespace
{

/// So many bytes cross in about the time that one does.
constexpr std::int64_t small_transfer = 1 << 17;
/// What one more separate piece adds to a transfer.
constexpr std::int64_t piece_cost = 1 << 15;

/// A loop gets the bytes within each of these distances in turn, and then all.
constexpr std::array<std::int64_t, 2> read_ahead{1 << 16, 1 << 20};

Side opposite(Side side) { return side == Side::host ? Side::device : Side::host; }

} // namespace

void Residency::set_lacking(Side side, Byte_set set)
{
  auto const bytes = set.bytes();
  auto const complexity = set.complexity();
  lacks_[static_cast<std::size_t>(side)] = {std::move(set), bytes, complexity};
}

void Residency::mark_written(Side side, Byte_set const& written)
{
  mark_copied(side, written);
  if (!lacks_all(opposite(side)))
    set_lacking(opposite(side), lacking(opposite(side)) | written);
}

void Residency::mark_all_written(Side side)
{
  if (lacks_all(opposite(side)))
    return;
  *this = Residency(bytes_);
  set_lacking(opposite(side), Byte_set(0, bytes_));
}

void Residency::mark_copied(Side to, Byte_set const& copied)
{
  if (lacks_any(to))
    set_lacking(to, lacking(to) - copied);
}

Byte_set Residency::plan_download(Byte_set const& wanted, std::int64_t cost)
{
  auto const& all = lacking(Side::host);
  spent_reading_ += cost;
  if (bytes_lacking(Side::host) <= std::max(small_transfer, spent_reading_))
    return all;
  auto missing = all & wanted;
  if (missing.empty() || ++downloads_ <= exact_downloads)
    return missing;
  auto const step = static_cast<std::size_t>(downloads_ - exact_downloads - 1);
  if (step >= read_ahead.size())
    return all;
  auto const [begin, end] = missing.bounds();
  return all &
         Byte_set(std::max<std::int64_t>(0, begin - read_ahead[step]), end + read_ahead[step]);
}

bool Residency::tires_of_writes(std::int64_t cost)
{
  // Taking over means a download now, and an upload later.
  auto const price =
      small_transfer + bytes_lacking(Side::host) + bytes_ - bytes_lacking(Side::device);
  spent_writing_ += cost;
  return is_fragmented() || spent_writing_ > price ||
         of(Side::device).complexity * piece_cost > price + small_transfer;
}

void Residency::note_device_use(std::int64_t bytes_used, std::int64_t bytes_written)
{
  if (2 * bytes_used >= bytes_ - bytes_lacking(Side::device))
    spent_writing_ = 0;
  if (2 * bytes_written >= bytes_lacking(Side::host))
    std::tie(downloads_, spent_reading_) = std::pair(0, 0);
}

} // namespace vsip::impl
