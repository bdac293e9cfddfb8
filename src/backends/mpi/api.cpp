#include "backends/mpi/api.hpp"

#include <fmt/format.h>

#include <dlfcn.h>

#include <array>
#include <stdexcept>

namespace vsip::impl::mpi
{

bool is_loaded() { return dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world") != nullptr; }

bool is_another_loaded() { return !is_loaded() && dlsym(RTLD_DEFAULT, "PMPI_Init") != nullptr; }

void load()
{
  // Open MPI 3, 4 and 5 share this name. Its plug-ins need its symbols to be global.
  for (char const* path : {"libmpi.so.40", CLVSIP_MPI_DIRECTORY "/libmpi.so"})
    if (is_loaded() || dlopen(path, RTLD_NOW | RTLD_GLOBAL))
      return;
  throw std::runtime_error(
      fmt::format("clVSIP: the program runs under MPI, but Open MPI's libmpi.so.40 cannot be "
                  "loaded. Install it, or name its folder in LD_LIBRARY_PATH. {}",
                  dlerror()));
}

void* find_symbol(char const* name)
{
  if (void* const address = dlsym(RTLD_DEFAULT, name))
    return address;
  throw std::runtime_error(
      fmt::format("clVSIP: the MPI library has no {}. Only Open MPI serves.", name));
}

void check(char const* call, int status)
{
  if (status == MPI_SUCCESS)
    return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  VSIP_MPI_FUNCTION(MPI_Error_string)(status, text.data(), &length);
  throw std::runtime_error(fmt::format("clVSIP: {} failed: {}", call, text.data()));
}

} // namespace vsip::impl::mpi
