#include "cpu/run.hpp"

namespace vsip::impl::cpu
{

void run(Task const&, Interpolation_core const&) { throw std::logic_error("unwritten"); }

} // namespace vsip::impl::cpu
