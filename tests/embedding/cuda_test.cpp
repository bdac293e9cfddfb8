// The hand-off with CUDA. The application's side uses CUDA's driver, so that it needs no toolkit.

#include "support/test.hpp"

#include "backends/cuda/driver.hpp"

#include <clvsip/cuda.hpp>
#include <vsip/math.hpp>

#include <dlfcn.h>

#include <bit>
#include <filesystem>
#include <thread>

using namespace vsip;
using namespace test;

namespace
{

using clvsip::cuda::Buffer;
using impl::cuda::Call;

constexpr length_type cuda_length = 1 << 24;

bool can_share_with_cuda()
try
{
  clvsip::cuda::device();
  return true;
}
catch (std::runtime_error const& error)
{
  skip(error.what());
  return false;
}

/// A stream that is not ordered with the default one, and memory of either kind.
class Cuda_application
{
public:
  explicit Cuda_application(bool shares)
  {
    void* context = nullptr;
    impl::cuda::driver().retain_primary_context(&context, clvsip::cuda::device());
    Call<void*>{"cuCtxSetCurrent"}(context);
    constexpr unsigned non_blocking = 1;
    Call<clvsip::cuda::Stream*, unsigned>{"cuStreamCreate"}(&stream_, non_blocking);
    if (shares)
      memory_ = shared_.emplace(cuda_length).data();
    else
      Call<float**, std::size_t>{"cuMemAlloc_v2"}(&memory_, cuda_length * sizeof(float));
  }

  ~Cuda_application()
  {
    Call<void*>{"cuStreamDestroy_v2"}.attempt(stream_);
    if (!shared_)
      Call<void*>{"cuMemFree_v2"}.attempt(memory_);
  }

  Cuda_application(Cuda_application const&) = delete;
  Cuda_application& operator=(Cuda_application const&) = delete;

  auto user_buffer() const
  {
    return shared_ ? clvsip::cuda::user_buffer(*shared_, stream_)
                   : clvsip::cuda::user_buffer(memory_, stream_);
  }

  void dawdle() const
  {
    Call<void*, void (*)(void*), void*>{"cuLaunchHostFunc"}(
        stream_, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); },
        nullptr);
  }

  void start_fill(float value) const
  {
    Call<void*, unsigned, std::size_t, void*>{"cuMemsetD32Async"}(
        memory_, std::bit_cast<unsigned>(value), cuda_length, stream_);
  }

  float last() const
  {
    float value = 0;
    impl::cuda::driver().start_copy(&value, memory_ + cuda_length - 1, sizeof value, stream_);
    impl::cuda::driver().finish_stream(stream_);
    return value;
  }

private:
  clvsip::cuda::Stream stream_ = nullptr;
  std::optional<Buffer<float>> shared_;
  float* memory_ = nullptr;
};

/// It keeps the device busy for longer than the host takes to queue it.
void count_up(Vector<float>& x, int steps)
{
  for (; steps != 0; --steps)
  {
    x += 1.F;
    clvsip::flush();
  }
}

auto open_files()
{
  return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/fd"));
}

} // namespace

TEST_CASE("without CUDA's driver, a call says what is missing")
{
  if (dlopen("libcuda.so.1", RTLD_LAZY))
    return;
  CHECK_THROWS_WITH(Buffer<float>(4), has_text("needs NVIDIA's driver (libcuda.so.1"));
  float value = 0;
  CHECK_THROWS_WITH((Dense<1, float>(1, clvsip::cuda::user_buffer(&value))),
                    has_text("needs NVIDIA's driver"));
}

TEST_CASE("admit follows a CUDA stream, and the stream follows release")
{
  if (!can_share_with_cuda())
    return;
  Forced_backend const forced(Backend::opencl);
  Cuda_application const application(GENERATE(true, false));
  Dense<1, float> block(cuda_length, application.user_buffer());
  Vector<float> x(block);
  Meter const meter;
  for (float const start : {1000.F, 2000.F, 3000.F})
  {
    application.dawdle();
    application.start_fill(start);
    block.admit();
    count_up(x, 200);
    block.release();
    CHECK(application.last() == start + 200);
  }
  CHECK(meter.read().bytes_to_device == 0);
  CHECK(meter.read().bytes_to_host == 0);
}

TEST_CASE("CUDA may overwrite an input as soon as it is released, or its block has ended")
{
  if (!can_share_with_cuda())
    return;
  Forced_backend const forced(Backend::opencl);
  Cuda_application const application(GENERATE(true, false));
  bool const is_released = GENERATE(true, false);
  Vector<float> y(cuda_length, 0.F);
  application.start_fill(7);
  {
    Dense<1, float> block(cuda_length, application.user_buffer());
    block.admit();
    count_up(y, 200);
    y += Vector<float>(block);
    if (is_released)
      block.release(false);
  }
  application.start_fill(-1);
  CHECK(application.last() == -1);
  CHECK(alltrue(y == 207.F));
}

TEST_CASE("the host's writes reach CUDA, and a rebound block takes the new memory's values")
{
  if (!can_share_with_cuda())
    return;
  Forced_backend const forced(Backend::opencl);
  Cuda_application const first(GENERATE(true, false));
  Cuda_application const second(false);
  Dense<1, float> block(cuda_length, first.user_buffer());
  Vector<float> x(block);
  block.admit(false);
  x = 1.F;
  x.put(cuda_length - 1, 5);
  first.dawdle();
  block.release();
  second.start_fill(9);
  block.rebind(second.user_buffer());
  block.admit();
  CHECK(first.last() == 5);
  CHECK(x.get(cuda_length - 1) == 9);
}

TEST_CASE("CUDA memory that will not do is refused")
{
  if (!can_share_with_cuda())
    return;
  Buffer<float> const buffer(4);
  CHECK_THROWS_WITH((Dense<1, float>(5, clvsip::cuda::user_buffer(buffer))),
                    has_text("the buffer has 16 bytes, but the block needs 20"));
  float on_host = 0;
  CHECK_THROWS_WITH((Dense<1, float>(1, clvsip::cuda::user_buffer(&on_host))),
                    has_text("not to memory that CUDA knows"));
  CHECK_THROWS_AS(Buffer<float>(1UL << 45), std::bad_alloc);
}

TEST_CASE("buffers are used again, and those that are freed leave no file open")
{
  if (!can_share_with_cuda())
    return;
  auto const hold_many = [] {
    std::vector<Buffer<float>> buffers;
    while (buffers.size() != 100)
      buffers.emplace_back(10);
  };
  hold_many();
  auto const files = open_files();
  hold_many();
  CHECK(open_files() == files);
  Meter const meter;
  Buffer<float> const again(10);
  CHECK(meter.read().device_allocations == 0);
}
