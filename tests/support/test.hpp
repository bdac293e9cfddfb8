// What nearly every test includes.
#pragma once

#include "support/backend.hpp"
#include "support/catch.hpp"
#include "support/reference.hpp"
#include "support/views.hpp"

/// Runs the rest of the test case once for each layout. Declares `layout`.
#define IN_EACH_LAYOUT                                                                             \
  auto const layout = GENERATE(from_range(test::layouts));                                         \
  CAPTURE(layout)
