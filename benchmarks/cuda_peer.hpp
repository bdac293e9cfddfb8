// The same work written with CUDA and cuFFT, with its data resident on the GPU.
#pragma once

#include <complex>
#include <string>
#include <vector>

namespace bench
{

using Samples = std::vector<std::complex<float>>;

struct Timed
{
  double seconds;
  Samples result;
};

namespace cuda
{

std::string device_name();

/// Of a large device-to-device copy, counting the bytes read and the bytes written.
double copy_bytes_per_second(Samples const& data);

/// A forward transform of each row, out of place.
Timed fft(Samples const& rows, std::size_t length);

/// Forward transform, multiply by `filter`, and an unscaled inverse transform in place.
Timed pulse_compression(Samples const& rows, Samples const& filter);

/// Starts a kernel that multiplies each row by `filter`. `length` is a power of two.
void multiply_rows(void* rows, void const* filter, std::size_t count, std::size_t length);

} // namespace cuda
} // namespace bench
