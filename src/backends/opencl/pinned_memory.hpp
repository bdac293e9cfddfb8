#pragma once

#include "backends/opencl/api.hpp"

namespace vsip::impl::opencl
{

/// Page-locked host memory, which the device's copy engines read and write by themselves.
std::shared_ptr<std::byte> pinned_memory(cl::Context const&, cl::Device const&, std::size_t bytes);

} // namespace vsip::impl::opencl
