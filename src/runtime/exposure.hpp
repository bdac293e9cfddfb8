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

/// Has a task for the device read the shadows of its exposed inputs, and returns those. On the
/// host, keeping a shadow would cost what fusion saves.
std::vector<Storage_ref> read_from_shadows(Task&, clvsip::Backend);

} // namespace vsip::impl
