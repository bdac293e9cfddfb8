#include "backends/opencl/transfers.hpp"

#include "backends/opencl/fence.hpp"
#include "backends/opencl/loss.hpp"
#include "backends/opencl/pinned_memory.hpp"
#include "ir/types.hpp"
#include "support/thread_pool.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace vsip::impl::opencl
{
namespace
{

constexpr std::size_t least_staged_bytes = 1 << 20;
constexpr std::size_t stage_bytes = 1 << 22;

/// Several parts let the copies overlap the transfers.
std::size_t part_size(std::size_t bytes)
{
  return std::clamp(std::bit_floor(bytes / 4), least_staged_bytes / 2, stage_bytes);
}

template <typename Byte>
std::span<Byte> part_of(std::span<Byte> whole, std::size_t number, std::size_t size)
{
  auto const rest = whole.subspan(std::min(number * size, whole.size()));
  return rest.first(std::min(size, rest.size()));
}

void copy_with_threads(std::span<std::byte const> from, std::byte* to)
{
  constexpr std::size_t piece_bytes = 1 << 16;
  constexpr double nanoseconds_per_byte = 0.2;
  auto const pieces = static_cast<std::int64_t>((from.size() + piece_bytes - 1) / piece_bytes);
  auto const threads = threads_for(nanoseconds_per_byte * static_cast<double>(from.size()));
  share_out(pieces, threads, [&](Pieces& source) {
    while (auto const number = source.next())
    {
      auto const piece = part_of(from, *number, piece_bytes);
      std::memcpy(to + (piece.data() - from.data()), piece.data(), piece.size());
    }
  });
}

auto describing(char const* direction, Buffer const& buffer, std::span<std::byte const> host)
{
  return [direction, &buffer, host] {
    return host.data() == buffer.host() ? profile::Activity{"transfer", "handover, with no copy"}
                                        : profile::Activity{"transfer", direction, host.size()};
  };
}

/// A transfer that blocks also reports the failures of earlier commands, so only a plain lack of
/// memory is taken for its own.
void check_transfer(char const* call, cl_int status, bool has_blocked)
{
  if (has_blocked && status != CL_MEM_OBJECT_ALLOCATION_FAILURE && status != CL_OUT_OF_HOST_MEMORY)
    check_wait(call, status);
  else if (status != CL_SUCCESS)
    throw device_error(call, status);
}

/// Where a C call is to put the handle of an event, which must be empty.
cl_event* slot_of(cl::Event* event) { return event ? &(*event)() : nullptr; }

/// Each blocks unless it is asked for its event.
void write(Stream& stream, Buffer& buffer, std::size_t offset, std::span<std::byte const> from,
           cl::Event* end = nullptr)
{
  auto const& handle = buffer.use(stream, true);
  auto const command = [&](cl::Event* event) {
    auto const status = clEnqueueWriteBuffer(stream.handle()(), handle(), !end, offset, from.size(),
                                             from.data(), 0, nullptr, slot_of(event));
    check_transfer("clEnqueueWriteBuffer", status, !end);
  };
  stream.enqueue(describing("upload", buffer, from), command, end);
}

void read(Stream& stream, Buffer& buffer, std::size_t offset, std::span<std::byte> to,
          cl::Event* end = nullptr)
{
  auto const& handle = buffer.use(stream, false);
  auto const command = [&](cl::Event* event) {
    auto const status = clEnqueueReadBuffer(stream.handle()(), handle(), !end, offset, to.size(),
                                            to.data(), 0, nullptr, slot_of(event));
    check_transfer("clEnqueueReadBuffer", status, !end);
  };
  stream.enqueue(describing("download", buffer, to), command, end);
}

profile::Activity describe_fill() { return {"kernel", "fill"}; }

/// The C call, because the bindings take the pattern's size from its type.
void fill_start(Stream& stream, Buffer& buffer, std::size_t bytes, Scalar const& value)
{
  auto const& handle = buffer.use(stream, true);
  stream.enqueue(describe_fill, [&](cl::Event* event) {
    auto const status =
        clEnqueueFillBuffer(stream.handle()(), handle(), value.bytes, size_of(value.type), 0, bytes,
                            0, nullptr, slot_of(event));
    check_transfer("clEnqueueFillBuffer", status, false);
  });
}

void repeat_start(Stream& stream, Buffer& buffer, std::size_t bytes, std::size_t offset)
{
  auto const& handle = buffer.use(stream, true);
  stream.enqueue(describe_fill, [&](cl::Event* event) {
    auto const status = clEnqueueCopyBuffer(stream.handle()(), handle(), handle(), 0, offset, bytes,
                                            0, nullptr, slot_of(event));
    check_transfer("clEnqueueCopyBuffer", status, false);
  });
}

std::shared_ptr<Fence> send_off(Stream& stream, Buffer& buffer, cl::Event const& end)
{
  stream.flush();
  buffer.used_until(stream, end);
  return fence_of({end});
}

} // namespace

void Transfers::upload(Buffer& buffer, std::size_t offset, std::span<std::byte const> from)
{
  if (prepare_stages(from.size()))
    staged_upload(buffer, offset, from);
  else if (!from.empty())
    write(kernels_, buffer, offset, from);
}

void Transfers::download(Buffer& buffer, std::size_t offset, std::span<std::byte> to)
{
  if (prepare_stages(to.size()))
    staged_download(buffer, offset, to);
  else if (!to.empty())
    read(kernels_, buffer, offset, to);
}

bool Transfers::prepare_stages(std::size_t bytes)
{
  if (bytes < least_staged_bytes || max_threads() == 1)
    return false;
  try
  {
    for (auto& stage : stages_)
      if (!stage.memory)
        stage.memory = pinned_memory(context_.handle(), context_.device(), stage_bytes);
    return true;
  }
  catch (cl::Error const&)
  {
    return false;
  }
}

void Transfers::staged_upload(Buffer& buffer, std::size_t offset, std::span<std::byte const> from)
{
  auto const size = part_size(from.size());
  for (std::size_t n = 0; n * size < from.size(); ++n)
  {
    auto const part = part_of(from, n, size);
    auto& [memory, transfer] = stages_[n % stages_.size()];
    if (auto const earlier = std::exchange(transfer, {}); earlier())
      wait_for(earlier);
    copy_with_threads(part, memory.get());
    write(kernels_, buffer, offset + n * size, {memory.get(), part.size()}, &transfer);
    kernels_.flush();
  }
}

void Transfers::staged_download(Buffer& buffer, std::size_t offset, std::span<std::byte> to)
{
  auto const size = part_size(to.size());
  auto const fetch = [&](std::size_t n) {
    auto& [memory, transfer] = stages_[n % stages_.size()];
    if (auto const part = part_of(to, n, size); !part.empty())
    {
      cl::Event end;
      read(kernels_, buffer, offset + n * size, {memory.get(), part.size()}, &end);
      transfer = std::move(end);
      kernels_.flush();
    }
  };
  fetch(0);
  for (std::size_t n = 0; n * size < to.size(); ++n)
  {
    fetch(n + 1);
    auto const part = part_of(to, n, size);
    auto const& [memory, transfer] = stages_[n % stages_.size()];
    wait_for(transfer);
    copy_with_threads({memory.get(), part.size()}, part.data());
  }
}

void Transfers::fill(Buffer& buffer, std::size_t bytes, Scalar const& value)
{
  if (bytes == 0)
    return;
  // NVIDIA's driver hangs on one fill of 2 GiB or more, and loses the device on one that starts far
  // into its buffer. Its copies of 1 GiB work anywhere. The small piece lets tests take this path.
  std::size_t const piece = context_.limits().has_narrow_index ? 1 << 30 : 1 << 16;
  fill_start(kernels_, buffer, std::min(piece, bytes), value);
  for (auto offset = piece; offset < bytes; offset += piece)
    repeat_start(kernels_, buffer, std::min(piece, bytes - offset), offset);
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
void Transfers::limit_lead(std::size_t bytes, cl::Event const& async_release)
{
  constexpr std::size_t checkpoint_bytes = 1 << 26;
  bytes_past_checkpoint_ += bytes;
  if (bytes_past_checkpoint_ < checkpoint_bytes)
    return;
  bytes_past_checkpoint_ = 0;
  if (auto const earlier = std::exchange(checkpoint_, async_release); earlier())
    wait_for(earlier);
}

std::shared_ptr<Fence> Transfers::start_upload(Buffer& buffer, std::span<std::byte const> from)
{
  if (from.empty())
    return nullptr;
  auto& stream = stream_for(buffer, from.data(), uploads_, "uploads");
  cl::Event end;
  write(stream, buffer, 0, from, &end);
  auto fence = send_off(stream, buffer, end);
  if (from.data() == buffer.host())
    limit_lead(from.size(), end);
  return fence;
}

std::shared_ptr<Fence> Transfers::start_download(Buffer& buffer, std::span<std::byte> to)
{
  if (to.empty())
    return nullptr;
  auto& stream = stream_for(buffer, to.data(), downloads_, "downloads");
  cl::Event end;
  read(stream, buffer, 0, to, &end);
  return send_off(stream, buffer, end);
}

void Transfers::finish()
{
  for (auto* stream : {&uploads_, &downloads_})
    if (*stream)
      (*stream)->finish();
}

} // namespace vsip::impl::opencl
