// What a programmer writes with no library. The length is not known to the compiler.
#pragma once

#include "peers/host/run.hpp"

namespace versus
{

Host_run start_loop(measure::Problem const&);

} // namespace versus
