// [initfin]: initialisation and finalisation.
#pragma once

#include <vsip/support.hpp>

namespace vsip
{

/// Checks the CLVSIP_* settings. OpenCL starts later, when an operation first needs it.
/// Destroying the last `vsipl` waits for the work of the thread that destroys it.
class vsipl
{
public:
  vsipl();
  /// clVSIP has no command-line options, so the arguments are left as they are.
  vsipl(int& argc, char**& argv);
  ~vsipl();

  vsipl(vsipl const&) = delete;
  vsipl& operator=(vsipl const&) = delete;
};

} // namespace vsip
