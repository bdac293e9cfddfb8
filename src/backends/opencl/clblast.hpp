// CLBlast, for large matrix products. All three matrices are packed, by rows.
#pragma once

#include "backends/opencl/api.hpp"

namespace vsip::impl::opencl
{

/// Given that much, CLBlast allocates nothing itself.
std::size_t clblast_scratch_bytes(Matrix_product const&, cl::CommandQueue const&);

void enqueue_clblast(Matrix_product const&, cl::CommandQueue const&, cl::Buffer const& left,
                     cl::Buffer const& right, cl::Buffer const& result, cl::Buffer const& scratch);

} // namespace vsip::impl::opencl
