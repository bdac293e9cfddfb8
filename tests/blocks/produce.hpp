// Inputs for work that runs on the host.
#pragma once

#include "support/test.hpp"

namespace test
{

/// Gives the view random values by a statement, so they are pending or on the device. Returns them.
template <typename View>
Values produce(View view)
{
  auto const values = randomise(view);
  view = -view;
  return scaled(values, -1);
}

} // namespace test
