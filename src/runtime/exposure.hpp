// Statements on storages that the program can reach unseen, through a reference or a pointer.
//
// As in plain C++, such a statement takes its inputs at the call, and has written its outputs when
// it returns.
#pragma once

#include "ir/task.hpp"

#include <clvsip/control.hpp>

namespace vsip::impl
{

/// Whether the program could tell if the task waited. If so, the trace says why.
bool is_exposed(Task const&);

/// If a task for the device is exposed only by its inputs, uploads them to new storages and has it
/// read those, so that it can wait and fuse. On the host, the copy would cost what fusion saves.
std::vector<Storage_ref> take_snapshots(Task&, clvsip::Backend);

} // namespace vsip::impl
