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

/// The same, but a device gets only dense views. Each layout would cost it a kernel, in which the
/// indexing is not the test's own.
#define IN_EACH_LAYOUT_ON_THE_HOST                                                                 \
  auto const layout =                                                                              \
      GENERATE(take(test::is_on_device() ? 1 : test::layouts.size(), from_range(test::layouts)));  \
  CAPTURE(layout)
