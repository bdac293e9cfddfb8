#include "parallel/world.hpp"

#include "backends/mpi/connect.hpp"
#include "support/settings.hpp"

#include <fmt/format.h>

#include <numeric>

namespace vsip
{
namespace impl
{

constinit bool is_alone = false;

namespace
{

std::unique_ptr<Transport> connect(ompi_communicator_t* communicator)
{
  if (!communicator && !settings().mpi)
    return nullptr;
#ifdef CLVSIP_WITH_MPI
  if (auto transport = mpi::connect(communicator))
    return transport;
  char const* const cause =
      "Open MPI sees no others. Use the mpirun of the Open MPI that clVSIP loads";
#else
  if (communicator)
    reject("vsipl", "it was given a communicator, but this clVSIP was built without MPI.");
  char const* const cause = "this clVSIP was built without MPI. Build it with Open MPI";
#endif
  if (auto const& launch = settings().launch; launch && launch->ranks > 1)
    throw std::runtime_error(fmt::format("clVSIP: the launcher started {} ranks, but {}, or set "
                                         "CLVSIP_MPI=off to run each as a program of its own.",
                                         launch->ranks, cause));
  return nullptr;
}

struct World
{
  explicit World(ompi_communicator_t* communicator)
    : transport(connect(communicator)), processors(transport ? transport->size() : 1),
      local(transport ? transport->rank() : 0)
  {
    std::iota(processors.begin(), processors.end(), 0);
    is_alone = processors.size() == 1;
  }

  std::unique_ptr<Transport> transport;
  Processors processors;
  processor_type local;
};

World const& world(ompi_communicator_t* communicator = nullptr)
{
  // Never destroyed: MPI may end after static destructors have run.
  static auto const& only = *new World(communicator);
  return only;
}

} // namespace

void join_processors(ompi_communicator_t* communicator)
{
  auto const& joined = world(communicator).transport;
  if (communicator && !(joined && joined->has_ranks_of(communicator)))
    throw std::logic_error("vsip::vsipl: the program's processors are already fixed, and are not "
                           "those of this communicator. Give it to the first vsipl object, before "
                           "any map is made.");
}

Transport& transport() { return *world().transport; }

Processors const& all_processors() { return world().processors; }

// NOLINTNEXTLINE(bugprone-exception-escape): the processors are joined by now
void end_job_with_exception() noexcept
{
  try
  {
    throw;
  }
  catch (std::exception const& error)
  {
    transport().end_job(error.what());
  }
  catch (...)
  {
    transport().end_job("an exception that is no std::exception was thrown.");
  }
  std::terminate(); // the compiler does not know that every override ends the program
}

} // namespace impl

length_type num_processors() { return impl::world().processors.size(); }
processor_type local_processor() { return impl::world().local; }
index_type local_processor_index() { return static_cast<index_type>(local_processor()); }

} // namespace vsip
