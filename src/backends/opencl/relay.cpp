#include "backends/opencl/relay.hpp"

#include "backends/host_copy.hpp"
#include "backends/opencl/commands.hpp"
#include "backends/opencl/fence.hpp"
#include "backends/opencl/pinned_memory.hpp"
#include "ir/types.hpp"

#include <algorithm>
#include <bit>

namespace vsip::impl::opencl
{
namespace
{

constexpr std::int64_t stage_bytes = 1 << 22;

/// As much as a stage takes at once.
struct Load
{
  struct Piece
  {
    Rectangle home;
    Rectangle packed;
  };

  std::vector<Piece> pieces;
  std::int64_t bytes = 0;

  /// It can then cross straight to its place.
  bool is_contiguous() const { return pieces.size() == 1 && pieces.front().home.rows == 1; }
};

std::vector<Load> loads_of(std::span<Rectangle const> rectangles)
{
  // Several loads let the copies overlap the transfers.
  std::uint64_t total = 0;
  for (auto const& rectangle : rectangles)
    total += rectangle.bytes();
  auto const capacity =
      std::clamp<std::int64_t>(std::bit_floor(total / 4), stage_bytes / 8, stage_bytes);

  std::vector<Load> loads;
  auto const add = [&](Rectangle const& piece) {
    // A driver wants a rectangle's rows to start within their pitch.
    auto start = loads.empty() ? capacity : loads.back().bytes;
    if (piece.rows > 1)
      start = ceil_div(start, piece.width) * piece.width;
    if (start + piece.bytes() > capacity)
    {
      loads.emplace_back();
      start = 0;
    }
    loads.back().pieces.push_back({piece, {start, piece.width, piece.rows, piece.width}});
    loads.back().bytes = start + piece.bytes();
  };
  for (auto const& [offset, width, rows, pitch] : rectangles)
    for (std::int64_t row = 0, step = std::max<std::int64_t>(1, capacity / width); row < rows;
         row += step)
      for (std::int64_t start = 0; start < width; start += capacity)
        add({offset + row * pitch + start, std::min(capacity, width - start),
             std::min(step, rows - row), pitch});
  return loads;
}

} // namespace

bool Relay::prepare(std::span<Rectangle const> rectangles)
try
{
  translating_errors([&] {
    for (auto& stage : stages_)
      if (!stage.memory)
        stage.memory = pinned_memory(context_.handle(), context_.device(), stage_bytes);
    if (device_stage_ || (rectangles.size() == 1 && rectangles.front().rows == 1))
      return;
    // A driver may look for a buffer's memory only at its first use.
    auto stage = std::make_unique<Buffer>(
        cl::Buffer(context_.handle(), CL_MEM_READ_WRITE, stage_bytes), stage_bytes);
    fill_start(stream_, *stage, 1, Scalar{Type::i8});
    device_stage_ = std::move(stage);
  });
  return true;
}
catch (Device_error const&)
{
  return false;
}

void Relay::upload(Buffer& buffer, std::span<Rectangle const> rectangles, std::byte const* host)
{
  for (std::size_t n = 0; auto const& load : loads_of(rectangles))
  {
    auto& [memory, transfer] = stages_[n++ % stages_.size()];
    if (auto const earlier = std::exchange(transfer, {}); earlier())
      wait_for(earlier);
    for (auto const& [home, packed] : load.pieces)
      copy_rectangle(home, host, packed, memory.get());
    if (load.is_contiguous())
      write_rectangle(stream_, buffer, load.pieces.front().home, memory.get(), &transfer);
    else
    {
      write_rectangle(stream_, *device_stage_, {0, load.bytes}, memory.get(), &transfer);
      for (auto const& [home, packed] : load.pieces)
        copy_on_device(stream_, *device_stage_, packed, buffer, home);
    }
    stream_.flush();
  }
}

void Relay::download(Buffer& buffer, std::span<Rectangle const> rectangles, std::byte* host)
{
  auto const loads = loads_of(rectangles);
  auto const fetch = [&](std::size_t n) {
    auto& [memory, transfer] = stages_[n % stages_.size()];
    auto const& load = loads[n];
    cl::Event end;
    if (load.is_contiguous())
      read_rectangle(stream_, buffer, load.pieces.front().home, memory.get(), &end);
    else
    {
      for (auto const& [home, packed] : load.pieces)
        copy_on_device(stream_, buffer, home, *device_stage_, packed);
      read_rectangle(stream_, *device_stage_, {0, load.bytes}, memory.get(), &end);
    }
    transfer = std::move(end);
    stream_.flush();
  };
  fetch(0);
  for (std::size_t n = 0; n != loads.size(); ++n)
  {
    if (n + 1 != loads.size())
      fetch(n + 1);
    auto const& [memory, transfer] = stages_[n % stages_.size()];
    wait_for(transfer);
    for (auto const& [home, packed] : loads[n].pieces)
      copy_rectangle(packed, memory.get(), home, host);
  }
}

} // namespace vsip::impl::opencl
