#include "codegen/cores.hpp"

namespace vsip::impl::codegen
{

bool can_plan(Task const&, Cfar_core const&, Device_limits const&) { return false; }
Plan plan_core(Task const&, Cfar_core const&, Device_limits const&)
{
  throw std::logic_error("unwritten");
}

} // namespace vsip::impl::codegen
