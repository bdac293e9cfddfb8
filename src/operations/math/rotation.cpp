#include "runtime/submit.hpp"

#include <vsip/impl/operations.hpp>

namespace vsip::impl
{

void submit_rotation(char const* call, Region const& input, Shape const& first,
                     Operand const& output)
{
  Operand shifts;
  shifts.stride = first.size;
  Stage stage{input.shape};
  stage.stores.push_back({output, stage.wrapped_load(input.operand, shifts)});
  submit(call, {{std::move(stage)}});
}

} // namespace vsip::impl
