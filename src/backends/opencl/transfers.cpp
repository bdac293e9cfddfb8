#include "backends/opencl/transfers.hpp"

#include "backends/opencl/commands.hpp"
#include "backends/opencl/fence.hpp"
#include "support/thread_pool.hpp"

#include <algorithm>

namespace vsip::impl::opencl
{
namespace
{

class Rectangles
{
public:
  Rectangles(Byte_set const& set, Buffer const& buffer)
  {
    set.for_each_rectangle([&](Rectangle const& part) {
      bytes_ += part.bytes();
      rows_ += part.rows;
      // NVIDIA's driver wants the whole of the last row's pitch within the buffer.
      if (part.rows > 1 &&
          std::cmp_greater((part.offset / part.pitch + part.rows) * part.pitch, buffer.capacity()))
        all_.insert(all_.end(), {part.slice(0, part.rows - 1), part.slice(part.rows - 1, 1)});
      else
        all_.push_back(part);
    });
  }

  std::span<Rectangle const> all() const { return {all_.data(), all_.size()}; }

  bool are_lines() const { return std::cmp_equal(rows_, all_.size()); }
  bool have_offsets() const { return std::ranges::any_of(all_, &Rectangle::offset); }
  /// Whether the number of pieces, and not of bytes, would set the time of direct commands.
  bool are_scattered() const { return all_.size() > 4 || (rows_ > 4096 && bytes_ < 64 * rows_); }
  /// For ordinary memory.
  bool repay_relay() const { return are_scattered() || (bytes_ >= 1 << 20 && max_threads() > 1); }

private:
  boost::container::small_vector<Rectangle, 2> all_;
  std::int64_t bytes_ = 0;
  std::int64_t rows_ = 0;
};

/// Enqueues `command(rectangle, &end)` for each, and returns the end of the last.
cl::Event send_off(Stream& stream, Buffer& buffer, Rectangles const& rectangles,
                   auto const& command)
{
  cl::Event last;
  try
  {
    for (auto const& rectangle : rectangles.all())
    {
      cl::Event end;
      command(rectangle, &end);
      last = std::move(end);
    }
  }
  catch (...)
  {
    // The caller gets no fence, and so takes its memory to be free.
    if (last())
      wait_for(last);
    throw;
  }
  stream.flush();
  buffer.used_until(stream, last);
  return last;
}

} // namespace

void Transfers::upload(Buffer& buffer, Byte_set const& bytes, std::byte const* host)
{
  Rectangles const rectangles(bytes, buffer);
  if (rectangles.repay_relay() && relay_.prepare(rectangles.all()))
    return relay_.upload(buffer, rectangles.all(), host);
  for (auto const& part : rectangles.all())
    write_rectangle(kernels_, buffer, part, host + part.offset);
}

void Transfers::download(Buffer& buffer, Byte_set const& bytes, std::byte* host)
{
  Rectangles const rectangles(bytes, buffer);
  if (rectangles.repay_relay() && relay_.prepare(rectangles.all()))
    return relay_.download(buffer, rectangles.all(), host);
  for (auto const& part : rectangles.all())
    read_rectangle(kernels_, buffer, part, host + part.offset);
}

void Transfers::fill(Buffer& buffer, std::size_t bytes, Scalar const& value)
{
  if (bytes == 0)
    return;
  // NVIDIA's driver hangs on one fill of 2 GiB or more, and loses the device on one that starts far
  // into its buffer. Its copies of 1 GiB work anywhere. The small piece lets tests take this path.
  std::int64_t const piece = context_.limits().has_narrow_index ? 1 << 30 : 1 << 16;
  auto const all = static_cast<std::int64_t>(bytes);
  fill_start(kernels_, buffer, std::min(piece, all), value);
  for (auto offset = piece; offset < all; offset += piece)
  {
    auto const width = std::min(piece, all - offset);
    copy_on_device(kernels_, buffer, {0, width}, buffer, {offset, width});
  }
}

/// A transfer from a buffer's own memory only tells the driver whose turn it is.
Stream& Transfers::stream_for(Buffer const& buffer, void const* host, std::optional<Stream>& own,
                              char const* role)
{
  if (host == buffer.host())
    return kernels_;
  return own ? *own : own.emplace(context_.handle(), context_.device(), role);
}

/// Shared memory outlives its block until the device has read it. A host that never waited could
/// fill all memory with such blocks.
void Transfers::limit_lead(std::int64_t bytes, cl::Event const& handover)
{
  constexpr std::int64_t checkpoint_bytes = 1 << 26;
  bytes_past_checkpoint_ += bytes;
  if (bytes_past_checkpoint_ < checkpoint_bytes)
    return;
  bytes_past_checkpoint_ = 0;
  if (auto const earlier = std::exchange(checkpoint_, handover); earlier())
    wait_for(earlier);
}

std::shared_ptr<Fence> Transfers::start_upload(Buffer& buffer, Byte_set const& bytes,
                                               std::byte const* host)
{
  Rectangles const rectangles(bytes, buffer);
  if (host != buffer.host() && rectangles.are_scattered())
    return upload(buffer, bytes, host), nullptr;
  // PoCL copies a rectangle onto itself, which must not go on while the host reads it. It does the
  // same to a line that does not start the buffer. Waiting for that costs little on a CPU.
  bool const is_cpu = context_.info().type == clvsip::Device_type::cpu;
  if (host == buffer.host() && (!rectangles.are_lines() || (is_cpu && rectangles.have_offsets())))
  {
    for (auto const& part : rectangles.all())
      write_rectangle(kernels_, buffer, part, host + part.offset);
    return nullptr;
  }
  auto& stream = stream_for(buffer, host, uploads_, "uploads");
  auto const last =
      send_off(stream, buffer, rectangles, [&](Rectangle const& part, cl::Event* end) {
        write_rectangle(stream, buffer, part, host + part.offset, end);
      });
  if (host == buffer.host())
    limit_lead(static_cast<std::int64_t>(buffer.capacity()), last);
  return fence_of({last});
}

std::shared_ptr<Fence> Transfers::start_download(Buffer& buffer, Byte_set const& bytes,
                                                 std::byte* host)
{
  Rectangles const rectangles(bytes, buffer);
  if (host != buffer.host() && rectangles.are_scattered())
    return download(buffer, bytes, host), nullptr;
  auto& stream = stream_for(buffer, host, downloads_, "downloads");
  return fence_of({send_off(stream, buffer, rectangles, [&](Rectangle const& part, cl::Event* end) {
    read_rectangle(stream, buffer, part, host + part.offset, end);
  })});
}

void Transfers::finish()
{
  for (auto* stream : {&uploads_, &downloads_})
    if (*stream)
      (*stream)->finish();
}

} // namespace vsip::impl::opencl
