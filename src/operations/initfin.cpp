#include "parallel/world.hpp"
#include "runtime/thread_state.hpp"
#include "support/trace.hpp"

#include <vsip/initfin.hpp>

namespace vsip
{
namespace
{

constinit std::atomic<int> library_objects = 0;

void begin_library(std::optional<impl::Communicator> const& communicator)
{
  impl::this_thread(); // reads the settings
  impl::join_processors(communicator);
  ++library_objects;
}

} // namespace

vsipl::vsipl() : vsipl(nullptr) {}

vsipl::vsipl(ompi_communicator_t* communicator)
{
  begin_library(communicator ? std::optional<impl::Communicator>(communicator) : std::nullopt);
}

vsipl::vsipl(int communicator) { begin_library(communicator); }

vsipl::vsipl(int&, char**&) : vsipl() {}

vsipl::~vsipl()
{
  if (--library_objects == 0)
    impl::without_throwing("the last vsipl object", clvsip::sync);
}

} // namespace vsip
