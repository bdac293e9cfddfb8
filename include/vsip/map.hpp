// [map] of the parallel specification. Maps take and give vectors, so the two come together.
#pragma once

#include <vsip/impl/maps.hpp>
#include <vsip/vector.hpp>
