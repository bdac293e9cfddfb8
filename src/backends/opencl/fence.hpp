#pragma once

#include "backends/opencl/api.hpp"

namespace vsip::impl::opencl
{

/// The events' queues must have been flushed. Null if there are none.
std::shared_ptr<Fence> fence_of(std::vector<cl::Event>);

} // namespace vsip::impl::opencl
