#pragma once

namespace vsip::impl::opencl
{

/// clFFT builds its kernels with warnings on and takes no options, and drivers that are built on
/// Clang then print "2 warnings generated." While this lives, standard error is held back; at its
/// end all other lines are passed on. Only one may live at a time.
class Quiet_compiler
{
public:
  Quiet_compiler();
  ~Quiet_compiler();

  Quiet_compiler(Quiet_compiler const&) = delete;
  Quiet_compiler& operator=(Quiet_compiler const&) = delete;

private:
  // File descriptors. If either is negative, nothing is held back.
  int original_;
  int held_;
};

} // namespace vsip::impl::opencl
