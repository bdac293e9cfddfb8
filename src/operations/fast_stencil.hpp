// A stencil with a large kernel, by FFT.
#pragma once

#include "ir/task.hpp"

namespace vsip::impl
{

/// The precision of the transforms.
enum class Precision : std::uint8_t { of_values, of_double };

/// Returns false, and leaves the output alone, if the stencil should be summed directly. That is so
/// if it would be faster, or if the input or the kernel has an infinity. If the sizes suit
/// transforms, this waits for the input and the kernel.
bool submit_by_transforms(char const* call, Formula const& input, primitive::Stencil const&,
                          Region const& output, Precision = Precision::of_values);

} // namespace vsip::impl
