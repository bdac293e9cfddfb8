// The CPU backend.
#pragma once

#include "core/task.hpp"

namespace vsip::impl::cpu
{

/// Runs an arranged task whose storages are current on the host.
void run(Task const&);

void run_fft(Task const&);
void run_fir(Task const&, Fir_core const&);

} // namespace vsip::impl::cpu
