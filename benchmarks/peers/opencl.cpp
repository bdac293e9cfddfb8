#include "peers/opencl.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace versus
{
namespace
{

class Opencl_copy : public Opencl_buffers
{
public:
  using Opencl_buffers::Opencl_buffers;

  void call() const { queue_.enqueueCopyBuffer(inputs_[0], output_, 0, 0, bytes_); }

private:
  std::size_t bytes_ = output_.getInfo<CL_MEM_SIZE>();
};

/// It has as many arguments as the kernel that clVSIP generates for y = a + b.
constexpr char const* add_source = R"(
__kernel void add(__global float const* a, __global float const* b, __global float* y,
                  int a_offset, int b_offset, int y_offset, int size, int unused)
{
  int const i = get_global_id(0);
  if (i < size)
    y[y_offset + i] = a[a_offset + i] + b[b_offset + i];
})";

class Bare_launch : public Opencl_buffers
{
public:
  explicit Bare_launch(measure::Problem const& problem)
    : Opencl_buffers(problem), size_(problem.work.size()),
      kernel_(cl::Program(context_, add_source, true), "add")
  {}

  void call()
  {
    cl_uint slot = 0;
    for (auto const* buffer : {&inputs_[0], &inputs_[1], &output_})
      kernel_.setArg(slot++, *buffer);
    for (cl_int const number : {0, 0, 0, static_cast<cl_int>(size_), 0})
      kernel_.setArg(slot++, number);
    queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, size_);
  }

private:
  std::size_t size_;
  cl::Kernel kernel_;
};

cl::Device find_device()
{
  auto const wanted = clvsip::chosen_device().value();
  // Devices of one name are in the same order here as in clVSIP's list.
  auto const is_alike = [&](std::string const& platform, std::string const& name) {
    return platform == wanted.platform && name.find(wanted.name) != name.npos;
  };
  std::size_t earlier = 0;
  for (auto const& listed : clvsip::devices())
    earlier += listed.index < wanted.index && is_alike(listed.platform, listed.name);

  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (auto const& platform : platforms)
  {
    auto const platform_name = platform.getInfo<CL_PLATFORM_NAME>();
    std::vector<cl::Device> devices;
    if (platform_name == wanted.platform)
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (auto const& device : devices)
      if (device.getInfo<CL_DEVICE_AVAILABLE>() &&
          is_alike(platform_name, device.getInfo<CL_DEVICE_NAME>()) && earlier-- == 0)
        return device;
  }
  throw std::runtime_error("OpenCL does not list " + wanted.name);
}

cl::CommandQueue const& peers_queue()
{
  static cl::CommandQueue const queue{cl::Context(find_device())};
  return queue;
}

Enrolment const opencl_peers[]{
    {Peer_id::memory_copy, [] { return device_peer<Opencl_copy>("OpenCL"); }},
    {Peer_id::bare_launch, [] { return device_peer<Bare_launch>("OpenCL"); }}};

} // namespace

std::string cuda_uuid()
{
  auto const device = find_device();
  constexpr cl_uint nvidia = 0x10de;
  std::array<cl_uchar, CL_UUID_SIZE_KHR> uuid{};
  if (device.getInfo<CL_DEVICE_VENDOR_ID>() != nvidia)
    throw Absent("the device is not an NVIDIA GPU");
  if (clGetDeviceInfo(device(), CL_DEVICE_UUID_KHR, uuid.size(), uuid.data(), nullptr) !=
      CL_SUCCESS)
    throw Absent("OpenCL gives no UUID by which CUDA could find the same GPU");
  auto const digits = fmt::format("{:02x}", fmt::join(uuid, ""));
  return fmt::format("GPU-{}-{}-{}-{}-{}", digits.substr(0, 8), digits.substr(8, 4),
                     digits.substr(12, 4), digits.substr(16, 4), digits.substr(20));
}

Opencl_buffers::Opencl_buffers(measure::Problem const& problem)
  : queue_(peers_queue()), context_(queue_.getInfo<CL_QUEUE_CONTEXT>()),
    output_(context_, CL_MEM_READ_WRITE, problem.output_bytes())
{
  for (auto const& input : problem.inputs)
    queue_.enqueueWriteBuffer(inputs_.emplace_back(context_, CL_MEM_READ_WRITE, input.bytes),
                              CL_TRUE, 0, input.bytes, input.memory.get());
  // The memory may still hold another library's answer.
  queue_.enqueueFillBuffer(output_, 0.F, 0, problem.output_bytes());
}

void Opencl_buffers::copy_output(void* to, std::size_t offset, std::size_t bytes) const
{
  queue_.enqueueReadBuffer(output_, CL_TRUE, offset, bytes, to);
}

} // namespace versus
