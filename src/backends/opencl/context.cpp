#include "backends/opencl/context.hpp"

#include "backends/opencl/clfft.hpp"
#include "backends/opencl/queue.hpp"
#include "core/settings.hpp"

#include <fmt/format.h>

namespace vsip::impl::opencl
{
namespace
{

codegen::Device_limits limits_of(cl::Device const& device)
{
  auto const group_size = std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                   device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().front());
  return {.max_group_size = static_cast<std::int64_t>(group_size),
          .local_memory = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()),
          .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()};
}

} // namespace

Context::Context(cl::Device const& device, clvsip::Device_info info)
  : device_(device), info_(std::move(info)), context_(device), limits_(limits_of(device)),
    pool_(context_, device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(), info_.memory_bytes / 4),
    programs_(context_, device, info_)
{}

bool Context::uses_clfft(Task const& task) const
{
  auto const* fft = task.core<Fft_core>();
  return fft && Clfft::supports(*fft) &&
         (settings().fft == Fft_engine::clfft || !codegen::can_generate(task, limits_));
}

bool Context::uses_clblast(Matrix_product const& product) const
{
  // CLBlast takes seconds to build, and works in tiles, which a thin product would leave empty.
  auto const rows = product.left.shape.size[0];
  return std::min({rows, product.right.shape.size[0], product.right.shape.size[1]}) >= 32 &&
         rows * product.right.shape.count() >= std::int64_t{1} << 24;
}

std::optional<std::string> Context::refusal(Task const& task) const
{
  if (!info_.has_double && uses_double(task))
    return "the device has no double precision";
  if (!codegen::can_generate(task, limits_) && !uses_clfft(task))
    return fmt::format("the device has no FFT of length {}", task.core<Fft_core>()->length);
  return std::nullopt;
}

std::unique_ptr<Device_queue> Context::open_queue()
{
  return translating_errors([&] { return std::make_unique<Queue>(*this); });
}

std::unique_ptr<Device_memory> Context::allocate(std::size_t bytes)
{
  return translating_errors([&] { return pool_.borrow(bytes); });
}

void Context::trim() { pool_.trim(); }

cl::Buffer const& Context::twiddles(Type type)
{
  std::scoped_lock const lock(twiddles_mutex_);
  auto& buffer = twiddles_[type];
  if (!buffer())
  {
    auto table = codegen::twiddle_table(type);
    buffer =
        cl::Buffer(context_, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, table.size(), table.data());
  }
  return buffer;
}

} // namespace vsip::impl::opencl
