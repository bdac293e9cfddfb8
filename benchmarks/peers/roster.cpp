#include "peers/roster.hpp"

#include "peers/cuda.hpp"
#include "peers/host.hpp"
#include "peers/opencl.hpp"
#include "peers/python.hpp"

namespace versus
{

char const* name_of(Peer_id id)
{
  constexpr std::array names{"copy",  "bare launch", "cuFFT",         "cuBLAS",    "VkFFT",
                             "clFFT", "PyTorch",     "CuPy",          "loop",      "Eigen",
                             "FFTW",  "VOLK",        "FFTW and VOLK", "one thread"};
  return names.at(static_cast<std::size_t>(id));
}

class Roster::Starter
{
public:
  explicit Starter(std::optional<clvsip::Device_info> const& device)
    : device_(device ? find_device(*device) : cl::Device())
  {}

  Peer start(Peer_id id)
  {
    switch (id)
    {
    case Peer_id::copy: return copies();
    case Peer_id::bare_launch: return bare_launch(queue());
    case Peer_id::cufft: return cufft(cuda_uuid(device_));
    case Peer_id::cublas: return cublas(cuda_uuid(device_));
    case Peer_id::vkfft: return vkfft(queue());
    case Peer_id::clfft: return clfft(queue());
    case Peer_id::pytorch:
    case Peer_id::cupy: return python_peer(name_of(id), cuda_uuid(device_));
    case Peer_id::loop: return plain_loop();
    case Peer_id::eigen: return host_module("eigen");
    case Peer_id::fftw: return host_module("fftw");
    case Peer_id::volk: return host_module("volk");
    case Peer_id::fftw_volk: return host_module("fftw_volk");
    case Peer_id::one_thread: return clvsip_itself();
    }
    throw std::logic_error("no such peer");
  }

private:
  cl::CommandQueue const& queue()
  {
    if (!queue_())
      queue_ = cl::CommandQueue(cl::Context(device_), device_);
    return queue_;
  }

  /// Each API's copy is a method, so that the faster one counts.
  Peer copies()
  {
    auto by_opencl = opencl_copy(queue());
    try
    {
      auto const by_cuda = cuda_copy(cuda_uuid(device_));
      return {by_cuda.version + " and OpenCL", [=](measure::Problem const& problem) {
                return std::vector<Method>{{"CUDA", by_cuda.methods(problem).at(0).start},
                                           {"OpenCL", by_opencl.methods(problem).at(0).start}};
              }};
    }
    catch (Absent const&)
    {
      return by_opencl;
    }
  }

  cl::Device device_;
  cl::CommandQueue queue_;
};

Roster::Roster(std::optional<clvsip::Device_info> const& device)
  : starter_(std::make_unique<Starter>(device))
{}
Roster::~Roster() = default;

Peer const* Roster::find(Peer_id id)
{
  if (!entries_.contains(id))
    try
    {
      entries_.emplace(id, Entry{starter_->start(id), ""});
    }
    catch (Absent const& absent)
    {
      entries_.emplace(id, Entry{std::nullopt, absent.what()});
    }
  auto const& peer = entries_.at(id).peer;
  return peer ? &*peer : nullptr;
}

} // namespace versus
