// Statements on storages that the program can reach unseen, through a reference or a pointer.
//
// As in plain C++, such a statement takes its inputs at the call, and has written its outputs when
// it returns.
#pragma once

#include "runtime/form.hpp"

#include <clvsip/control.hpp>

namespace vsip::impl
{

/// Whether the program could tell if the statement waited. If so, the trace says why.
bool is_exposed(Statement const&);

/// Has the task read the shadows of its inputs with references, if its work repays comparing them.
/// Returns those shadows.
std::vector<Storage_ref> read_from_shadows(Task&, clvsip::Backend);

} // namespace vsip::impl
