// FFTW's measured plan for the rows of a matrix.
#pragma once

#include "peers/host/run.hpp"

#include <fftw3.h>

namespace versus
{

using Fftw_plan = std::shared_ptr<fftwf_plan_s>;

/// It overwrites both arrays. clVSIP shares the planner, so neither side is left the other's
/// wisdom.
inline Fftw_plan plan_rows(measure::Work const& work, measure::Array const& from,
                           measure::Array const& to, int sign)
{
  auto const length = static_cast<int>(work.columns);
  fftwf_forget_wisdom();
  fftwf_set_timelimit(FFTW_NO_TIMELIMIT);
  auto* const plan = fftwf_plan_many_dft(
      1, &length, static_cast<int>(work.rows), from.as<fftwf_complex>(), nullptr, 1, length,
      to.as<fftwf_complex>(), nullptr, 1, length, sign, FFTW_MEASURE);
  fftwf_forget_wisdom();
  if (!plan)
    throw std::runtime_error("FFTW has no plan");
  return {plan, fftwf_destroy_plan};
}

} // namespace versus
