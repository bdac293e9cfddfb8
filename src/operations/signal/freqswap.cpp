#include "runtime/submit.hpp"

#include <vsip/impl/operations.hpp>

namespace vsip::impl
{

void submit_freqswap(Region const& input, Operand const& output)
{
  Operand shifts;
  for (int d = 0; d != input.shape.rank; ++d)
    if (auto const size = input.shape.size[d]; size > 1)
      shifts.stride[d] = size - size / 2;
  Stage stage{input.shape};
  stage.stores.push_back({output, stage.wrapped_load(input.operand, shifts)});
  submit("freqswap", {{std::move(stage)}});
}

} // namespace vsip::impl
