// The way in for every operation that is not done inline.
#pragma once

#include "ir/task.hpp"

namespace vsip::impl
{

/// Records one statement's task in the thread's window. It behaves as if the inputs were
/// read before the output is written. `call` names the statement in errors.
void submit(char const* call, Task);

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
