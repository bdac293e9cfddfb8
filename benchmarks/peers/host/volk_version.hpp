#pragma once

#include <volk/constants.h>
#include <volk/volk.h>

#include <string>

namespace versus
{

/// With the set of kernels that VOLK chose for this processor.
inline std::string volk_text() { return std::string(volk_version()) + ' ' + volk_get_machine(); }

} // namespace versus
