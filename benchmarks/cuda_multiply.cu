#include "cuda_peer.hpp"

namespace
{

// Two complex values in each thread, so that every access is 16 bytes wide.
__global__ void multiply(float4* rows, float4 const* __restrict__ filter, unsigned pairs,
                         unsigned mask)
{
  unsigned const i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pairs)
    return;
  float4 const a = rows[i];
  float4 const b = filter[i & mask];
  rows[i] = {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x, a.z * b.z - a.w * b.w,
             a.z * b.w + a.w * b.z};
}

} // namespace

void bench::cuda::multiply_rows(void* rows, void const* filter, std::size_t count,
                                std::size_t length)
{
  unsigned const threads = 256;
  auto const pairs = static_cast<unsigned>(count / 2);
  multiply<<<(pairs + threads - 1) / threads, threads>>>(
      static_cast<float4*>(rows), static_cast<float4 const*>(filter), pairs, length / 2 - 1);
}
