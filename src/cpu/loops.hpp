// A precompiled vector loop for each function and value type.
#pragma once

#include "ir/task.hpp"

namespace vsip::impl::cpu
{

/// `result` may be one of the arguments, but may not overlap one otherwise.
using Loop = void (*)(void* result, void const* const* arguments, std::int64_t count);

/// `type` is that of the last argument. The loop for Op::constant repeats one value.
Loop loop_for(Op, Type type, Type result);

/// a * b + c in one pass, rounded as in two. Null unless the type is floating point.
Loop multiply_add_loop(Type);

} // namespace vsip::impl::cpu
