// The thresholds that give every cell of a map the same false-alarm rate.
#pragma once

#include "operations/radar/false_alarms.hpp"

#include <clvsip/cfar.hpp>

namespace clvsip::radar
{

/// Sets the primitive's factor and its corrections, and returns the storage of those.
vsip::impl::Storage_ref set_thresholds(vsip::impl::primitive::Cfar&, vsip::impl::Shape const& maps,
                                       False_alarms const&, std::optional<Map_axis> const& range,
                                       std::optional<Map_axis> const& doppler);

} // namespace clvsip::radar
