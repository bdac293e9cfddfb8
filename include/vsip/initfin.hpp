// [initfin]: initialisation and finalisation.
#pragma once

#include <vsip/support.hpp>

/// What Open MPI's MPI_Comm points to.
struct ompi_communicator_t;

namespace vsip
{

/// Checks the CLVSIP_* settings. Under mpirun, it starts MPI unless the application has. OpenCL
/// starts later, when an operation first needs it.
/// Destroying the last `vsipl` waits for the work of the thread that destroys it.
class vsipl
{
public:
  vsipl();
  /// clVSIP has no command-line options, so the arguments are left as they are.
  vsipl(int& argc, char**& argv);
  /// The program's processors are the ranks of this MPI_Comm, all of which make the call. It throws
  /// std::logic_error if the processors are known already, and are others.
  explicit vsipl(ompi_communicator_t* communicator);
  /// Likewise, for MPICH and its relatives, whose MPI_Comm is an int.
  explicit vsipl(int communicator);
  ~vsipl();

  vsipl(vsipl const&) = delete;
  vsipl& operator=(vsipl const&) = delete;
};

} // namespace vsip
