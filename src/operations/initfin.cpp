#include "parallel/world.hpp"
#include "runtime/thread_state.hpp"
#include "support/trace.hpp"

#include <vsip/initfin.hpp>

namespace vsip
{
namespace
{

constinit std::atomic<int> library_objects = 0;

} // namespace

vsipl::vsipl() : vsipl(nullptr) {}

vsipl::vsipl(ompi_communicator_t* communicator)
{
  impl::this_thread(); // reads the settings
  impl::join_processors(communicator);
  ++library_objects;
}

vsipl::vsipl(int&, char**&) : vsipl() {}

vsipl::~vsipl()
{
  if (--library_objects == 0)
    impl::without_throwing("the last vsipl object", clvsip::sync);
}

} // namespace vsip
