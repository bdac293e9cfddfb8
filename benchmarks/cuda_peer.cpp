#include "cuda_peer.hpp"

#include "timing.hpp"

#include <cuda_runtime.h>
#include <cufft.h>

#include <memory>
#include <stdexcept>

namespace bench::cuda
{
namespace
{

void check(cudaError_t status)
{
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

void check(cufftResult status)
{
  if (status != CUFFT_SUCCESS)
    throw std::runtime_error("cuFFT: error " + std::to_string(status));
}

void wait()
{
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

class Device_samples
{
public:
  explicit Device_samples(std::size_t count) : count_(count)
  {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes()));
    memory_.reset(memory);
  }

  explicit Device_samples(Samples const& samples) : Device_samples(samples.size())
  {
    check(cudaMemcpy(data(), samples.data(), bytes(), cudaMemcpyHostToDevice));
  }

  cufftComplex* data() const { return static_cast<cufftComplex*>(memory_.get()); }
  std::size_t bytes() const { return count_ * sizeof(cufftComplex); }

  Samples download() const
  {
    Samples samples(count_);
    check(cudaMemcpy(samples.data(), data(), bytes(), cudaMemcpyDeviceToHost));
    return samples;
  }

private:
  std::size_t count_;
  std::unique_ptr<void, decltype(&cudaFree)> memory_{nullptr, cudaFree};
};

class Plan
{
public:
  Plan(std::size_t count, std::size_t length)
  {
    check(cufftPlan1d(&handle_, static_cast<int>(length), CUFFT_C2C,
                      static_cast<int>(count / length)));
  }
  ~Plan() { cufftDestroy(handle_); }

  Plan(Plan const&) = delete;
  Plan& operator=(Plan const&) = delete;

  void run(Device_samples const& from, Device_samples const& to, int direction) const
  {
    check(cufftExecC2C(handle_, from.data(), to.data(), direction));
  }

private:
  cufftHandle handle_ = 0;
};

} // namespace

std::string device_name()
{
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  return properties.name;
}

double copy_bytes_per_second(Samples const& data)
{
  // Larger than the data, so that the start and the end of a copy count for little.
  constexpr std::size_t repeats = 4;
  Device_samples const from(repeats * data.size());
  Device_samples const to(repeats * data.size());
  for (std::size_t i = 0; i != repeats; ++i)
    check(cudaMemcpy(from.data() + i * data.size(), data.data(), from.bytes() / repeats,
                     cudaMemcpyHostToDevice));
  auto const copy = [&] {
    check(cudaMemcpyAsync(to.data(), from.data(), from.bytes(), cudaMemcpyDeviceToDevice));
  };
  return 2 * static_cast<double>(from.bytes()) / seconds_per_call(copy, wait);
}

Timed fft(Samples const& rows, std::size_t length)
{
  Device_samples const x(rows);
  Device_samples const y(rows.size());
  Plan const plan(rows.size(), length);
  return {seconds_per_call([&] { plan.run(x, y, CUFFT_FORWARD); }, wait), y.download()};
}

Timed pulse_compression(Samples const& rows, Samples const& filter)
{
  Device_samples const x(rows);
  Device_samples const y(rows.size());
  Device_samples const h(filter);
  Plan const plan(rows.size(), filter.size());
  auto const chain = [&] {
    plan.run(x, y, CUFFT_FORWARD);
    multiply_rows(y.data(), h.data(), rows.size(), filter.size());
    plan.run(y, y, CUFFT_INVERSE);
  };
  return {seconds_per_call(chain, wait), y.download()};
}

} // namespace bench::cuda
