// The small problems on which a driver must agree with the CPU backend, before it gets users' work.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace vsip::impl
{

/// The kernels that are made with one file of kernels/.
struct Kernel_family
{
  char const* name;
  std::string_view const* file;
  /// Works the problem on both backends, in the calling thread. Says what is wrong, if anything is.
  std::string (*check)();
};

// These stand in for a file: CLBlast's kernels, and any kernel that works in double precision.
inline constexpr std::string_view clblast_kernels = "CLBlast";
inline constexpr std::string_view double_precision = "double";

/// The problems are users' statements, so they are defined in src/operations/.
std::span<Kernel_family const> kernel_families();

} // namespace vsip::impl
