#include "backends/opencl/context.hpp"

#include "backends/opencl/clfft.hpp"
#include "backends/opencl/loss.hpp"
#include "backends/opencl/pinned_memory.hpp"
#include "backends/opencl/queue.hpp"
#include "ir/canonicalise.hpp"
#include "support/aligned_buffer.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <numeric>

namespace vsip::impl::opencl
{
namespace
{

/// Compilers keep a few bytes for themselves.
constexpr std::int64_t reserved_local_memory = 64;

codegen::Device_limits limits_of(cl::Device const& device, clvsip::Device_info const& info)
{
  auto const& caps = settings().limits;
  auto const group_size =
      std::min({device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().front(), caps.work_group});
  auto const local_memory =
      std::min<std::size_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(), caps.local_memory);
  return {.max_group_size = static_cast<std::int64_t>(group_size),
          .local_memory = static_cast<std::int64_t>(local_memory) - reserved_local_memory,
          .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
          .has_double = info.has_double,
          .family = caps.tunes_for_nvidia.value_or(is_nvidia(device))
                        ? codegen::Device_family::nvidia
                        : codegen::Device_family::other,
          .has_narrow_index = caps.narrow_index != 0,
          .arguments = static_cast<std::int64_t>(info.argument_bytes),
          .constant_memory = static_cast<std::int64_t>(std::min<std::size_t>(
              device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>(), caps.constant_memory))};
}

Buffer_pool::Limits pool_limits_of(cl::Device const& device, clvsip::Device_info const& info)
{
  // OpenCL promises a buffer of a quarter of the memory, and no more.
  return {.total_bytes = info.memory_bytes,
          .buffer_bytes = std::min<std::size_t>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
                                                settings().limits.memory / 4),
          .idle_bytes = info.memory_bytes / 4};
}

} // namespace

Context::Context(cl::Context context, cl::Device const& device, clvsip::Device_info info)
  : device_(device), info_(std::move(info)), context_(std::move(context)),
    limits_(limits_of(device, info_)),
    pool_(context_, pool_limits_of(device, info_), info_.shares_memory),
    programs_(context_, device, info_), tables_(context_, info_, pool_, info_.memory_bytes / 16)
{
  watch_driver();
}

void Context::set_launch_shapes(Launch_shapes shapes)
{
  shapes_ = std::move(shapes);
  limits_.shapes = shapes_.empty() ? nullptr : &shapes_;
}

bool Context::uses_clfft(Task const& task) const
{
  auto const* fft = task.transform();
  return fft && settings().fft == Fft_engine::clfft &&
         Clfft::supports(*fft, line_count(task.shape()));
}

std::optional<std::string> Context::refusal(Task const& task) const
{
  if (device_is_lost())
    return "the device has failed";
  if (!limits_.has_double && uses_double(task))
    return "the device has no double precision";
  if (auto const* const reason = codegen::refusal(task, limits_); reason && !uses_clfft(task))
    return reason;
  return std::nullopt;
}

void Context::check(Function_definition const& function)
{
  bool const needs_double =
      is_double(function.result) || std::ranges::any_of(function.parameters, is_double);
  if (!device_is_lost() && (limits_.has_double || !needs_double))
    translating_errors([&] { programs_.check(function); });
}

std::unique_ptr<Device_queue> Context::open_queue()
{
  return translating_errors([&] { return std::make_unique<Queue>(*this); });
}

std::unique_ptr<Device_memory> Context::share(std::span<std::byte> memory,
                                              std::shared_ptr<void> owner)
{
  // A kernel needs each value aligned to its size, which divides that of the whole.
  constexpr std::size_t largest_value = 16;
  auto const alignment = std::gcd(memory.size(), largest_value);
  if (!info_.shares_memory || memory.empty() ||
      reinterpret_cast<std::uintptr_t>(memory.data()) % alignment != 0)
    return nullptr;
  return translating_errors([&] {
    return std::make_unique<Held_buffer>(
        Buffer::on_host_memory(context_, memory, std::move(owner), pool_.charge(memory.size())));
  });
}

std::shared_ptr<std::byte> Context::allocate_pinned(std::size_t bytes)
{
  if (info_.shares_memory)
    return shared_aligned_memory(bytes);
  return translating_errors([&] { return pinned_memory(context_, device_, bytes); });
}

void Context::trim()
{
  translating_errors([&] { pool_.trim(); });
}

} // namespace vsip::impl::opencl
