// Open MPI, found at run time. Linking it would load a dozen libraries into every program, and
// stop a program from running on a machine that lacks them.
#pragma once

#define OMPI_SKIP_MPICXX 1
#include <mpi.h>

namespace vsip::impl::mpi
{

bool is_loaded();
bool is_another_loaded();

// These throw std::runtime_error.
void load();
void* find_symbol(char const* name);
void check(char const* call, int status);

} // namespace vsip::impl::mpi

#define VSIP_MPI_SYMBOL(type, name)                                                                \
  [] {                                                                                             \
    static void* const address = ::vsip::impl::mpi::find_symbol(#name);                            \
    return reinterpret_cast<type>(address);                                                        \
  }()

/// The function itself, for a caller that handles its status.
#define VSIP_MPI_FUNCTION(name) VSIP_MPI_SYMBOL(decltype(&(name)), name)
#define VSIP_MPI(name, ...) ::vsip::impl::mpi::check(#name, VSIP_MPI_FUNCTION(name)(__VA_ARGS__))

// Handles such as MPI_BYTE are the addresses of the library's objects.
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) VSIP_MPI_SYMBOL(type, global)
