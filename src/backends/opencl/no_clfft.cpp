// Takes the place of clfft.cpp in a build without clFFT.

#include "backends/opencl/clfft.hpp"

#include <stdexcept>

namespace vsip::impl::opencl
{

[[noreturn]] static void refuse()
{
  throw std::runtime_error("clVSIP: CLVSIP_FFT is clfft, but this library was built without clFFT. "
                           "Unset the variable, or install clFFT and build clVSIP again.");
}

bool Clfft::supports(primitive::Fft const&, std::int64_t) { refuse(); }

std::size_t Clfft::prepare(primitive::Fft const&, std::int64_t) { refuse(); }

void Clfft::enqueue(primitive::Fft const&, std::int64_t, cl::Buffer const&, cl::Buffer const&,
                    cl::Buffer const&)
{
  refuse();
}

} // namespace vsip::impl::opencl
