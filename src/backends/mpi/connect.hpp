#pragma once

#include "backends/transport.hpp"

#include <memory>

namespace vsip::impl::mpi
{

/// Joins the communicator's ranks, or with none those of MPI_COMM_WORLD. It starts MPI if a
/// launcher started the program and the application has not. Null if Open MPI then sees no job. The
/// transport must outlive MPI.
std::unique_ptr<Transport> connect(ompi_communicator_t* communicator);

} // namespace vsip::impl::mpi
