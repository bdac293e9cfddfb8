#pragma once

#include "codegen/plan.hpp"

namespace vsip::impl::codegen
{

/// A kernel that ends with the task's last stage, if `parts` is 1. Otherwise it needs `partials`,
/// where it leaves that many sets of packed results.
struct Product_plan // NOLINT(bugprone-exception-escape): as Kernel_plan
{
  Kernel_plan kernel;
  std::int64_t parts;
};

/// Nothing, unless the task is a matrix product that repays its tiles.
std::optional<Product_plan> plan_product(Task const&, Device_limits const&);

} // namespace vsip::impl::codegen
