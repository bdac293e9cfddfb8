// From a Cfar's list of hits to views.
#pragma once

#include "ir/task.hpp"

#include <clvsip/detections.hpp>

namespace clvsip::radar
{

/// The strongest of the list that the primitive writes for such maps.
Detections rank_hits(char const* call, vsip::impl::primitive::Cfar const&,
                     vsip::impl::Shape const& maps, vsip::length_type capacity);

} // namespace clvsip::radar
