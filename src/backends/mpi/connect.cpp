#include "backends/mpi/connect.hpp"

#include "backends/mpi/mpi_transport.hpp"
#include "support/settings.hpp"

#include <vsip/impl/errors.hpp>

#include <unistd.h>

#include <cstdlib>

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
bool sees_the_job()
{
  int size = 0;
  VSIP_MPI(MPI_Comm_size, MPI_COMM_WORLD, &size);
  return size > 1 || settings().launch.value_or(Launch()).ranks == 1;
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
          VSIP_MPI_FUNCTION(MPI_Finalize)();
      },
      nullptr);
}

} // namespace

std::unique_ptr<Transport> connect(ompi_communicator_t* communicator)
{
  // The functions of another MPI would get Open MPI's handles.
  if (!communicator && is_another_loaded())
    return nullptr;
  bool const is_launched = settings().launch.has_value();
  if (is_launched || communicator)
    load();
  else if (!is_loaded())
    return nullptr;

  if (is_launched && !is_initialized())
    start();
  bool const is_running = is_initialized() && !is_finalized();
  if (!communicator)
    return is_running && sees_the_job() ? std::make_unique<Mpi_transport>(MPI_COMM_WORLD) : nullptr;
  if (!is_running)
    reject("vsipl", "it was given a communicator, but MPI is not running. Call MPI_Init first.");
  if (communicator == MPI_COMM_NULL)
    reject("vsipl", "the communicator is MPI_COMM_NULL. A rank on its own takes MPI_COMM_SELF.");
  return std::make_unique<Mpi_transport>(communicator);
}

} // namespace vsip::impl::mpi
