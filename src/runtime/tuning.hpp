// The rates that placement goes by, and the launch shapes: those that `clvsip tune` stored, or else
// the defaults.
#pragma once

#include "schedule/workload.hpp"

#include <clvsip/control.hpp>

namespace vsip::impl
{

struct Tuning
{
  Rates rates;
  clvsip::Tuning_status status;
};

/// A file that cannot be used costs only speed, so it is no error: the status says what is wrong.
Tuning read_tuning(std::string const& file, clvsip::Device_info const&, int threads);

/// Read once for each device.
Tuning const& tuning_for(clvsip::Device_info const&);

} // namespace vsip::impl
