#pragma once

#include "backends/transport.hpp"

#include <memory>

namespace vsip::impl::mpi
{

/// Joins the communicator's ranks, or with none those of MPI_COMM_WORLD. It starts MPI if mpirun
/// launched the program and the application has not. Null if MPI is not running then.
/// The transport must outlive MPI.
std::unique_ptr<Transport> connect(ompi_communicator_t* communicator);

} // namespace vsip::impl::mpi
