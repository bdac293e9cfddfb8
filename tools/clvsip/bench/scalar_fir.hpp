#pragma once

#include "measure/job.hpp"

namespace tool
{

/// The textbook loop, one multiply and add at a time.
measure::Run scalar_fir(measure::Problem const&);

} // namespace tool
