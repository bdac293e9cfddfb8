#include "backends/mpi/api.hpp"

#include <array>
#include <stdexcept>

namespace vsip::impl::mpi
{

void check(char const* call, int status)
{
  if (status == MPI_SUCCESS)
    return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw std::runtime_error(std::string("clVSIP: ") + call + " failed: " + text.data());
}

std::optional<MPI_Comm> handle_of(Communicator const& communicator)
{
  return std::visit(
      []<typename Handle>(Handle handle) -> std::optional<MPI_Comm> {
        if constexpr (std::is_same_v<Handle, MPI_Comm>)
          return handle;
        else
          return std::nullopt;
      },
      communicator);
}

} // namespace vsip::impl::mpi
