#include "peers/cuda_kernels.hpp"

#include <cufftdx.hpp>

namespace
{

using namespace cufftdx;

template <unsigned Length, unsigned Values, unsigned Rows, fft_direction Way>
using Block_fft = decltype(Block() + Size<Length>() + Type<fft_type::c2c>() + Direction<Way>() +
                           Precision<float>() + ElementsPerThread<Values>() + FFTsPerBlock<Rows>() +
                           SM<10 * VERSUS_CUFFTDX_ARCHITECTURE>());

// A row stays in registers from the load to the store.
template <typename Forward, typename Inverse>
__launch_bounds__(Forward::max_threads_per_block) __global__
    void compress(float2 const* __restrict__ input, float2 const* __restrict__ filter,
                  float2* __restrict__ output, unsigned rows)
{
  extern __shared__ __align__(16) unsigned char shared[];
  constexpr unsigned length = size_of<Forward>::value;
  constexpr float scale = 1.F / length;
  unsigned const row = blockIdx.x * Forward::ffts_per_block + threadIdx.y;
  // A row beyond the last must still reach the barriers.
  unsigned const first = min(row, rows - 1) * length + threadIdx.x;

  using Value = typename Forward::value_type;
  Value values[Forward::storage_size];
  for (unsigned i = 0; i != Forward::elements_per_thread; ++i)
  {
    float2 const x = input[first + i * Forward::stride];
    values[i] = Value(x.x, x.y);
  }
  Forward().execute(values, shared);
  for (unsigned i = 0; i != Forward::elements_per_thread; ++i)
  {
    float2 const h = filter[threadIdx.x + i * Forward::stride];
    auto const x = values[i];
    values[i] = Value(scale * (x.x * h.x - x.y * h.y), scale * (x.x * h.y + x.y * h.x));
  }
  Inverse().execute(values, shared);
  if (row < rows)
    for (unsigned i = 0; i != Forward::elements_per_thread; ++i)
      output[first + i * Forward::stride] = {values[i].x, values[i].y};
}

template <unsigned Length, unsigned Values>
void launch(void const* input, void const* filter, void* output, unsigned rows)
{
  constexpr unsigned rows_in_block = std::max(128 * Values / Length, 1U);
  using Forward = Block_fft<Length, Values, rows_in_block, fft_direction::forward>;
  using Inverse = Block_fft<Length, Values, rows_in_block, fft_direction::inverse>;
  constexpr auto kernel = compress<Forward, Inverse>;
  constexpr auto shared = std::max(Forward::shared_memory_size, Inverse::shared_memory_size);
  [[maybe_unused]] static auto const allowed =
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared);
  kernel<<<(rows + rows_in_block - 1) / rows_in_block, Forward::block_dim, shared>>>(
      static_cast<float2 const*>(input), static_cast<float2 const*>(filter),
      static_cast<float2*>(output), rows);
}

template <unsigned Length, unsigned... Values>
void add(std::vector<versus::Fused_kernel>& kernels)
{
  (kernels.push_back({Length, std::to_string(Values) + " per thread", launch<Length, Values>}),
   ...);
}

} // namespace

std::vector<versus::Fused_kernel> versus::fused_kernels()
{
  std::vector<Fused_kernel> kernels;
  add<128, 8, 16>(kernels);
  add<256, 4, 8, 16>(kernels);
  add<512, 8, 16, 32>(kernels);
  add<1024, 8, 16, 32>(kernels);
  add<2048, 8, 16, 32>(kernels);
  add<4096, 8, 16, 32>(kernels);
  add<8192, 8, 16, 32>(kernels);
  add<16384, 16, 32>(kernels);
  add<32768, 32>(kernels);
  add<1000, 10>(kernels);
  add<10000, 10>(kernels);
  return kernels;
}

std::string versus::cufftdx_version()
{
  return std::to_string(CUFFTDX_VERSION_MAJOR) + '.' + std::to_string(CUFFTDX_VERSION_MINOR) + '.' +
         std::to_string(CUFFTDX_VERSION_PATCH);
}
