#include "codegen/cores.hpp"

namespace vsip::impl::codegen
{

Plan plan_core(Task const&, Interpolation_core const&, Device_limits const&)
{
  throw std::logic_error("unwritten");
}

} // namespace vsip::impl::codegen
