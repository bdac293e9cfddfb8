// What nvcc compiles. The values are complex floats on the GPU.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace versus
{

/// Starts a kernel that multiplies each row by `filter` and by `scale`. `length` is even.
void multiply_rows(void* data, void const* filter, float scale, std::size_t rows,
                   std::size_t length);

/// Pulse compression in one kernel, by cuFFTDx.
struct Fused_kernel
{
  std::size_t length;
  std::string configuration;
  void (*launch)(void const* input, void const* filter, void* output, unsigned rows);
};

std::vector<Fused_kernel> fused_kernels();
std::string cufftdx_version();

} // namespace versus
