// The code in mpi/ is a module of its own, and it alone links MPI. Otherwise every program would
// load a dozen more libraries, and none would run on a machine that lacks them.
//
// The module can use no symbol of the library's, which may be a static one.
#pragma once

#include "backends/transport.hpp"

#include <memory>
#include <optional>

namespace vsip::impl::mpi
{

struct Request
{
  std::optional<Communicator> communicator;
  /// 0 without a launcher.
  std::size_t launched_ranks;
  void (*count_datatype)();
};

/// In the module. Joins the communicator's ranks, or with none those of MPI_COMM_WORLD. It starts
/// MPI if a launcher started the program and the application has not. Null if MPI then sees no job.
/// The caller owns the transport, which must outlive MPI.
extern "C" [[gnu::visibility("default")]] Transport* clvsip_mpi_connect(Request const&);

/// Loads the module if the program may have several processors, and calls it. Null for a program
/// that is on its own. It throws if there are ranks that it cannot join.
std::unique_ptr<Transport> connect(std::optional<Communicator> const&);

} // namespace vsip::impl::mpi
