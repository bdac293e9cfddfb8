// The CPU backend.
#pragma once

#include "ir/task.hpp"

namespace vsip::impl::cpu
{

/// Runs a canonical task whose storages are current on the host.
void run(Task const&);

// One for each kind of first primitive.
void run(Task const&, primitive::Fft const&);
void run(Task const&, primitive::Fir const&);
void run(Task const&, primitive::Iir const&);
void run(Task const&, primitive::Stencil const&);
void run(Task const&, primitive::Sum const&);
void run(Task const&, primitive::Maximum const&);
void run(Task const&, primitive::Sort const&);
void run(Task const&, primitive::Interpolation const&);
void run(Task const&, primitive::Bilinear const&);
void run(Task const&, primitive::Cfar const&);
void run(Task const&, primitive::Solve const&);
void run(Task const&, primitive::Decompose const&);
void run(Task const&, primitive::Scan const&);
void run(Task const&, primitive::Gather const&);
void run(Task const&, primitive::Random const&);
void run(Task const&, primitive::Reduce const&);
void run(Task const&, primitive::Scatter const&);
void run(Task const&, primitive::Histogram const&);
void run(Task const&, primitive::Serial const&);
void run(Task const&, primitive::Ranking const&);
void run(Task const&, primitive::Clustering const&);
void run(Task const&, primitive::Backprojection const&);

} // namespace vsip::impl::cpu
