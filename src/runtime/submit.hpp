// The way in for every operation that is not done inline.
#pragma once

#include "ir/task.hpp"

#include <functional>

namespace vsip::impl
{

/// Records one statement's task in the thread's window, or on its tape. It behaves as if the inputs
/// were read before the output is written. `call` names the statement in errors.
void submit(char const* call, Task);

/// Calls `take` with the task. If that could overwrite what it has yet to read, it writes to
/// temporaries instead, and the copies from those follow.
void split_at_hazard(Task, std::function<void(Task)> const& take);

/// If a task like this one would run on the device, builds its kernels. Nothing is read or written.
void prepare(Task);

/// A packed region in new storage, which lives as long as this does or a task needs it.
class Temporary
{
public:
  Temporary(Type, Shape const&);

  Region const& region() const { return region_; }
  Formula formula() const { return {region_.shape, {&load_, 1}}; }

private:
  Storage_ref storage_;
  Region region_;
  Token load_;
};

} // namespace vsip::impl
