// The module's entry.

#include "backends/mpi/mpi_transport.hpp"
#include "backends/mpi_module.hpp"

#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

namespace vsip::impl::mpi
{
namespace
{

bool is_finalized()
{
  int answer = 0;
  VSIP_MPI(MPI_Finalized, &answer);
  return answer != 0;
}

bool is_initialized()
{
  int answer = 0;
  VSIP_MPI(MPI_Initialized, &answer);
  return answer != 0;
}

/// Under a launcher that it cannot talk to, MPI starts each rank as a job of its own.
bool sees_the_job(std::size_t launched_ranks)
{
  int size = 0;
  VSIP_MPI(MPI_Comm_size, MPI_COMM_WORLD, &size);
  return size > 1 || launched_ranks <= 1;
}

void start()
{
  int provided = 0;
  VSIP_MPI(MPI_Init_thread, nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  // MPI cannot start twice, so it ends with the program and not with the last `vsipl`. A rank that
  // fails does not finalise: it would wait for the others, whom mpirun should end instead.
  static auto const starter = getpid();
  on_exit(
      [](int status, void*) {
        if (status == 0 && getpid() == starter && !is_finalized())
          MPI_Finalize();
      },
      nullptr);
}

MPI_Comm checked(Communicator const& given, bool is_running)
{
  auto const handle = handle_of(given);
  if (!handle)
    throw std::invalid_argument(
        "vsip::vsipl: the communicator is not one of the MPI that clVSIP was built with.");
  if (!is_running)
    throw std::invalid_argument(
        "vsip::vsipl: it was given a communicator, but MPI is not running. Call MPI_Init first.");
  if (*handle == MPI_COMM_NULL)
    throw std::invalid_argument("vsip::vsipl: the communicator is MPI_COMM_NULL. A rank on its own "
                                "takes MPI_COMM_SELF.");
  return *handle;
}

} // namespace

Transport* clvsip_mpi_connect(Request const& request)
{
  if (request.launched_ranks != 0 && !is_initialized())
    start();
  bool const is_running = is_initialized() && !is_finalized();
  if (request.communicator)
    return new Mpi_transport(checked(*request.communicator, is_running), request.count_datatype);
  if (is_running && sees_the_job(request.launched_ranks))
    return new Mpi_transport(MPI_COMM_WORLD, request.count_datatype);
  return nullptr;
}

} // namespace vsip::impl::mpi
