#include "peers/cuda_kernels.hpp"

namespace
{

// Two complex values in each thread, so that every access is 16 bytes wide.
__global__ void multiply(float4* data, float4 const* __restrict__ filter, float scale,
                         unsigned pairs, unsigned pairs_in_row)
{
  unsigned const i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pairs)
    return;
  float4 const a = data[i];
  float4 const b = filter[i % pairs_in_row];
  data[i] = {scale * (a.x * b.x - a.y * b.y), scale * (a.x * b.y + a.y * b.x),
             scale * (a.z * b.z - a.w * b.w), scale * (a.z * b.w + a.w * b.z)};
}

} // namespace

void versus::multiply_rows(void* data, void const* filter, float scale, std::size_t rows,
                           std::size_t length)
{
  unsigned const threads = 256;
  auto const pairs = static_cast<unsigned>(rows * length / 2);
  multiply<<<(pairs + threads - 1) / threads, threads>>>(
      static_cast<float4*>(data), static_cast<float4 const*>(filter), scale, pairs, length / 2);
}
