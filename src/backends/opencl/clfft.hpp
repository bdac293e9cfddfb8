// clFFT, as a second opinion (CLVSIP_FFT=clfft).
#pragma once

#include "backends/opencl/stream.hpp"

#include <map>

namespace vsip::impl::opencl
{

/// One stream's plans. Each transforms packed complex lines from one buffer to another, unscaled.
class Clfft
{
public:
  Clfft(cl::Context context, Stream& stream) : context_(std::move(context)), stream_(stream) {}

  static bool supports(primitive::Fft const&, std::int64_t lines);

  /// Builds the kernels, and returns the bytes of scratch memory that they need.
  std::size_t prepare(primitive::Fft const&, std::int64_t lines);

  /// May destroy the input.
  void enqueue(primitive::Fft const&, std::int64_t lines, cl::Buffer const& input,
               cl::Buffer const& output, cl::Buffer const& scratch);

private:
  struct Plan
  {
    std::size_t handle;
    std::size_t scratch_bytes;
  };

  Plan const& plan_for(primitive::Fft const&, std::int64_t lines);

  cl::Context context_;
  Stream& stream_;
  std::map<std::tuple<Type, std::int64_t, std::int64_t>, Plan> plans_;
};

} // namespace vsip::impl::opencl
