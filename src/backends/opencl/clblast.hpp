// Large matrix products, by CLBlast.
#pragma once

#include "backends/opencl/launcher.hpp"
#include "ir/matrix_product.hpp"

namespace vsip::impl::opencl
{

bool suits_clblast(Matrix_product const&, codegen::Device_limits const&);
void run_with_clblast(Task const&, Matrix_product const&, Launcher&);

} // namespace vsip::impl::opencl
