#include "backends/opencl/commands.hpp"

#include "backends/opencl/loss.hpp"
#include "ir/types.hpp"

namespace vsip::impl::opencl
{
namespace
{

using Triple = std::array<std::size_t, 3>;

constexpr Triple no_offset{};

Triple origin_of(Rectangle const& rectangle)
{
  return {static_cast<std::size_t>(rectangle.offset % rectangle.pitch),
          static_cast<std::size_t>(rectangle.offset / rectangle.pitch), 0};
}

Triple extent_of(Rectangle const& rectangle)
{
  return {static_cast<std::size_t>(rectangle.width), static_cast<std::size_t>(rectangle.rows), 1};
}

auto describing(char const* direction, Buffer const& buffer, Rectangle const& rectangle,
                std::byte const* first)
{
  bool const is_in_place = buffer.host() && first == buffer.host() + rectangle.offset;
  return [=] {
    return is_in_place ? profile::Activity{"transfer", "handover, with no copy"}
                       : profile::Activity{"transfer", direction,
                                           static_cast<std::size_t>(rectangle.bytes())};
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

} // namespace

void write_rectangle(Stream& stream, Buffer& buffer, Rectangle const& part, std::byte const* first,
                     cl::Event* end)
{
  Turn const turn(stream, {{&buffer, true}});
  auto const command = [&](cl::Event* event) {
    auto* const queue = stream.handle()();
    if (part.rows == 1)
      return check_transfer("clEnqueueWriteBuffer",
                            clEnqueueWriteBuffer(queue, buffer.handle()(), !end, part.offset,
                                                 part.width, first, 0, nullptr, slot_of(event)),
                            !end);
    check_transfer("clEnqueueWriteBufferRect",
                   clEnqueueWriteBufferRect(queue, buffer.handle()(), !end, origin_of(part).data(),
                                            no_offset.data(), extent_of(part).data(), part.pitch, 0,
                                            part.pitch, 0, first, 0, nullptr, slot_of(event)),
                   !end);
  };
  stream.enqueue(describing("upload", buffer, part, first), command, end);
}

void read_rectangle(Stream& stream, Buffer& buffer, Rectangle const& part, std::byte* first,
                    cl::Event* end)
{
  Turn const turn(stream, {{&buffer, false}});
  auto const command = [&](cl::Event* event) {
    auto* const queue = stream.handle()();
    if (part.rows == 1)
      return check_transfer("clEnqueueReadBuffer",
                            clEnqueueReadBuffer(queue, buffer.handle()(), !end, part.offset,
                                                part.width, first, 0, nullptr, slot_of(event)),
                            !end);
    check_transfer("clEnqueueReadBufferRect",
                   clEnqueueReadBufferRect(queue, buffer.handle()(), !end, origin_of(part).data(),
                                           no_offset.data(), extent_of(part).data(), part.pitch, 0,
                                           part.pitch, 0, first, 0, nullptr, slot_of(event)),
                   !end);
  };
  stream.enqueue(describing("download", buffer, part, first), command, end);
}

void copy_on_device(Stream& stream, Buffer& source, Rectangle const& from, Buffer& target,
                    Rectangle const& to)
{
  Turn const turn(stream, {{&source, false}, {&target, true}});
  auto const command = [&](cl::Event* event) {
    auto* const queue = stream.handle()();
    if (from.rows == 1)
      return check_transfer("clEnqueueCopyBuffer",
                            clEnqueueCopyBuffer(queue, source.handle()(), target.handle()(),
                                                from.offset, to.offset, from.width, 0, nullptr,
                                                slot_of(event)),
                            false);
    check_transfer("clEnqueueCopyBufferRect",
                   clEnqueueCopyBufferRect(queue, source.handle()(), target.handle()(),
                                           origin_of(from).data(), origin_of(to).data(),
                                           extent_of(from).data(), from.pitch, 0, to.pitch, 0, 0,
                                           nullptr, slot_of(event)),
                   false);
  };
  stream.enqueue([] { return profile::Activity{"kernel", "copy"}; }, command);
}

/// The C call, because the bindings take the pattern's size from its type.
void fill_start(Stream& stream, Buffer& buffer, std::size_t bytes, Scalar const& value)
{
  Turn const turn(stream, {{&buffer, true}});
  auto const command = [&](cl::Event* event) {
    check_transfer("clEnqueueFillBuffer",
                   clEnqueueFillBuffer(stream.handle()(), buffer.handle()(), value.bytes,
                                       size_of(value.type), 0, bytes, 0, nullptr, slot_of(event)),
                   false);
  };
  stream.enqueue([] { return profile::Activity{"kernel", "fill"}; }, command);
}

} // namespace vsip::impl::opencl
