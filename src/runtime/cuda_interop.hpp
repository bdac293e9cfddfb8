#pragma once

#include "backends/device.hpp"

namespace vsip::impl
{

/// `wrap_buffer`, for the kinds that are CUDA's.
std::unique_ptr<Device_memory> wrap_cuda_memory(User_buffer, std::size_t bytes);

void free_idle_cuda_memory();

/// Gives a new storage the values at a CUDA pointer, once the work in the stream is over.
void copy_from_cuda(Storage&, void const* pointer, void* stream);

} // namespace vsip::impl
