// The problems of the functions that the standard lacks.
#pragma once

#include "measure/problem.hpp"

namespace measure
{

Problem pose_cholesky_solve(Work const&);
Problem pose_sort(Work const&);
Problem pose_radar_chain(Work const&);

} // namespace measure
