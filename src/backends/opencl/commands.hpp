// The driver's commands that move and fill memory.
#pragma once

#include "backends/opencl/buffer.hpp"

namespace vsip::impl::opencl
{

// Each of these blocks unless it is asked for its `end`, which must be empty.

/// The rectangle's first byte comes from `first`, and its rows lie as far apart there.
void write_rectangle(Stream&, Buffer&, Rectangle const&, std::byte const* first,
                     cl::Event* end = nullptr);
void read_rectangle(Stream&, Buffer&, Rectangle const&, std::byte* first, cl::Event* end = nullptr);

// These never block.

void copy_on_device(Stream&, Buffer& source, Rectangle const& from, Buffer& target,
                    Rectangle const& to);
void fill_start(Stream&, Buffer&, std::size_t bytes, Scalar const&);

} // namespace vsip::impl::opencl
