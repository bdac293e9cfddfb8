// FFTW's measured plan for the rows of a matrix.
#pragma once

#include "peers/host/module.hpp"

#include <fftw3.h>

namespace versus
{

/// It overwrites both arrays.
inline std::shared_ptr<fftwf_plan_s>
plan_rows(measure::Work const& work, measure::Array const& from, measure::Array const& to, int sign)
{
  auto const length = static_cast<int>(work.columns);
  auto* const plan = fftwf_plan_many_dft(
      1, &length, static_cast<int>(work.rows), from.as<fftwf_complex>(), nullptr, 1, length,
      to.as<fftwf_complex>(), nullptr, 1, length, sign, FFTW_MEASURE);
  if (!plan)
    throw std::runtime_error("FFTW has no plan");
  return {plan, fftwf_destroy_plan};
}

} // namespace versus
