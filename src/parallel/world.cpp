#include "parallel/world.hpp"

#include "backends/mpi_module.hpp"

#include <numeric>

namespace vsip
{
namespace impl
{

constinit bool is_alone = false;

namespace
{

struct World
{
  explicit World(std::optional<Communicator> const& communicator)
    : transport(mpi::connect(communicator)), processors(transport ? transport->size() : 1),
      local(transport ? transport->rank() : 0)
  {
    std::iota(processors.begin(), processors.end(), 0);
    is_alone = processors.size() == 1;
  }

  std::unique_ptr<Transport> transport;
  Processors processors;
  processor_type local;
};

World const& world(std::optional<Communicator> const& communicator = {})
{
  // Never destroyed: MPI may end after static destructors have run.
  static auto const& only = *new World(communicator);
  return only;
}

} // namespace

void join_processors(std::optional<Communicator> const& communicator)
{
  auto const& joined = world(communicator).transport;
  if (communicator && !(joined && joined->has_ranks_of(*communicator)))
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
