#include "peers/cuda.hpp"

#include "peers/cuda_kernels.hpp"
#include "peers/opencl.hpp"

#include <cublas_v2.h>
#include <cufft.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <bit>

namespace versus
{
namespace
{

using measure::Operation;
using measure::Problem;

void check(cudaError_t status)
{
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

void check(cufftResult status)
{
  if (status != CUFFT_SUCCESS)
    throw std::runtime_error(fmt::format("cuFFT error {}", static_cast<int>(status)));
}

void check(cublasStatus_t status)
{
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

std::string version_from(auto const& get_property)
{
  std::array<int, 3> parts{};
  for (auto const part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL})
    check(get_property(part, &parts.at(part)));
  return fmt::format("{}", fmt::join(parts, "."));
}

std::shared_ptr<void> allocate(std::size_t bytes)
{
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

class Cuda_copy : public Cuda_buffers
{
public:
  using Cuda_buffers::Cuda_buffers;

  void call() const
  {
    check(
        cudaMemcpyAsync(output(), input(), work_.size() * sizeof(float), cudaMemcpyDeviceToDevice));
  }
};

/// Pulse compression is a transform, a multiply, and an inverse transform in place.
class Transform : public Cuda_buffers
{
public:
  explicit Transform(Problem const& problem) : Cuda_buffers(problem)
  {
    auto rows = static_cast<int>(work_.rows);
    auto const columns = static_cast<int>(work_.columns);
    switch (work_.operation)
    {
    case Operation::real_fft: check(cufftPlan1d(&plan_, columns, CUFFT_R2C, rows)); break;
    case Operation::double_fft: check(cufftPlan1d(&plan_, columns, CUFFT_Z2Z, rows)); break;
    case Operation::fft_2d: check(cufftPlan2d(&plan_, rows, columns, CUFFT_C2C)); break;
    case Operation::column_fft:
      check(cufftPlanMany(&plan_, 1, &rows, &rows, columns, 1, &rows, columns, 1, CUFFT_C2C,
                          columns));
      break;
    default: check(cufftPlan1d(&plan_, columns, CUFFT_C2C, rows));
    }
  }
  ~Transform() { cufftDestroy(plan_); }

  Transform(Transform const&) = delete;
  Transform& operator=(Transform const&) = delete;

  void call() const
  {
    if (work_.operation == Operation::real_fft)
      return check(cufftExecR2C(plan_, input<float>(), output()));
    if (work_.operation == Operation::double_fft)
      return check(
          cufftExecZ2Z(plan_, input<cuDoubleComplex>(), output<cuDoubleComplex>(), CUFFT_FORWARD));
    check(cufftExecC2C(plan_, input(), output(), CUFFT_FORWARD));
    if (work_.operation == Operation::pulse_compression)
    {
      multiply_rows(output(), input(1), 1.F / work_.columns, work_.rows, work_.columns);
      check(cufftExecC2C(plan_, output(), output(), CUFFT_INVERSE));
    }
  }

private:
  cufftHandle plan_ = 0;
};

/// Pulse compression with three calls for each row, through a scratch line.
class Row_by_row : public Cuda_buffers
{
public:
  explicit Row_by_row(Problem const& problem)
    : Cuda_buffers(problem), line_(allocate(work_.columns * sizeof(cuComplex)))
  {
    check(cufftPlan1d(&plan_, static_cast<int>(work_.columns), CUFFT_C2C, 1));
  }
  ~Row_by_row() { cufftDestroy(plan_); }

  Row_by_row(Row_by_row const&) = delete;
  Row_by_row& operator=(Row_by_row const&) = delete;

  void call() const
  {
    auto* const line = static_cast<cuComplex*>(line_.get());
    for (std::size_t start = 0; start != work_.size(); start += work_.columns)
    {
      check(cufftExecC2C(plan_, input() + start, line, CUFFT_FORWARD));
      multiply_rows(line, input(1), 1.F / work_.columns, 1, work_.columns);
      check(cufftExecC2C(plan_, line, output() + start, CUFFT_INVERSE));
    }
  }

private:
  std::shared_ptr<void> line_;
  cufftHandle plan_ = 0;
};

class Product : public Cuda_buffers
{
public:
  explicit Product(Problem const& problem) : Cuda_buffers(problem)
  {
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    handle_.reset(handle);
    // This mode does not use TF32, whose results would fail the check.
    check(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
  }

  void call() const
  {
    switch (work_.operation)
    {
    case Operation::product: return multiply(cublasSgemm, 1.F);
    case Operation::beams: return form_beams();
    case Operation::covariance: return estimate_covariances();
    default: return multiply(cublasCgemm, cuComplex{1, 0});
    }
  }

private:
  /// The operands are swapped, because cuBLAS is column-major.
  template <typename T>
  void multiply(auto const& gemm, T one) const
  {
    T const zero{};
    auto const n = static_cast<int>(work_.rows);
    check(gemm(handle_.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, input<T>(1), n, input<T>(0),
               n, &zero, output<T>(), n));
  }

  void form_beams() const
  {
    cuComplex const one{1, 0};
    cuComplex const zero{};
    auto const channels = static_cast<int>(work_.rows);
    auto const n = static_cast<int>(work_.columns);
    check(cublasCgemm(handle_.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, static_cast<int>(work_.order),
                      channels, &one, input<cuComplex>(0), n, input<cuComplex>(1), channels, &zero,
                      output<cuComplex>(), n));
  }

  void estimate_covariances() const
  {
    cuComplex const scale{1 / static_cast<float>(work_.columns), 0};
    cuComplex const zero{};
    auto const channels = static_cast<int>(work_.rows);
    auto const n = static_cast<int>(work_.columns);
    auto const* const x = input<cuComplex>(0);
    auto const stride = static_cast<long long>(channels) * n;
    check(work_.batch == 1
              ? cublasCgemm(handle_.get(), CUBLAS_OP_C, CUBLAS_OP_N, channels, channels, n, &scale,
                            x, n, x, n, &zero, output<cuComplex>(), channels)
              : cublasCgemmStridedBatched(
                    handle_.get(), CUBLAS_OP_C, CUBLAS_OP_N, channels, channels, n, &scale, x, n,
                    stride, x, n, stride, &zero, output<cuComplex>(), channels,
                    static_cast<long long>(channels) * channels, static_cast<int>(work_.batch)));
  }

  std::unique_ptr<cublasContext, decltype(&cublasDestroy)> handle_{nullptr, cublasDestroy};
};

Peer start_cuda_copy()
{
  select_cuda_device();
  return device_peer<Cuda_copy>(
      fmt::format("CUDA {}.{}", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10));
}

template <typename Buffers, auto Get_property>
Peer start_library()
{
  select_cuda_device();
  return device_peer<Buffers>(version_from(Get_property));
}

Enrolment const cuda_peers[]{{Peer_id::memory_copy, start_cuda_copy},
                             {Peer_id::cufft, start_library<Transform, cufftGetProperty>},
                             {Peer_id::cufft_chain, start_library<Transform, cufftGetProperty>},
                             {Peer_id::cufft_rows, start_library<Row_by_row, cufftGetProperty>},
                             {Peer_id::cublas, start_library<Product, cublasGetProperty>}};

} // namespace

cudaDeviceProp select_cuda_device()
{
  auto uuid = cuda_uuid();
  std::erase(uuid, '-');
  int count = 0;
  if (auto const status = cudaGetDeviceCount(&count); status != cudaSuccess)
    throw Absent(cudaGetErrorString(status));
  for (int device = 0; device != count; ++device)
  {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device));
    auto const bytes = std::bit_cast<std::array<unsigned char, 16>>(properties.uuid);
    if (uuid != fmt::format("GPU{:02x}", fmt::join(bytes, "")))
      continue;
    check(cudaSetDevice(device));
    return properties;
  }
  throw Absent("CUDA does not list the GPU that OpenCL uses");
}

Cuda_buffers::Cuda_buffers(Problem const& problem)
  : work_(problem.work), output_(allocate(problem.output_bytes()))
{
  for (auto const& input : problem.inputs)
    check(cudaMemcpy(inputs_.emplace_back(allocate(input.bytes)).get(), input.memory.get(),
                     input.bytes, cudaMemcpyHostToDevice));
  // The memory may still hold another library's answer.
  check(cudaMemset(output_.get(), 0, problem.output_bytes()));
}

void Cuda_buffers::wait()
{
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

void Cuda_buffers::copy_output(void* to, std::size_t offset, std::size_t bytes) const
{
  check(cudaMemcpy(to, output<char>() + offset, bytes, cudaMemcpyDeviceToHost));
}

} // namespace versus
