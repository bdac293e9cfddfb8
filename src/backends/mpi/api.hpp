// MPI's C interface, with exceptions for its failures.
#pragma once

#define MPICH_SKIP_MPICXX 1
#define OMPI_SKIP_MPICXX 1
#include <mpi.h>

#include "backends/transport.hpp"

#include <optional>

namespace vsip::impl::mpi
{

/// Throws std::runtime_error unless the call succeeded.
void check(char const* call, int status);

/// None if the handle has the type of another MPI's.
std::optional<MPI_Comm> handle_of(Communicator const&);

} // namespace vsip::impl::mpi

#define VSIP_MPI(name, ...) ::vsip::impl::mpi::check(#name, name(__VA_ARGS__))
