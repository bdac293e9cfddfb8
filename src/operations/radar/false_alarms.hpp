// The threshold that gives a false-alarm rate in independent cells.
#pragma once

#include "ir/primitive.hpp"

namespace clvsip::radar
{

/// For cells that are each the sum of `looks` independent powers of complex Gaussian noise.
struct False_alarms
{
  double rate;
  double looks;
};

/// The factor over the noise level that a cell exceeds at that rate, with so many training cells.
double threshold_factor(vsip::impl::primitive::Cfar const&,
                        vsip::impl::primitive::Cfar::Counts const&, False_alarms const&);

/// The share of a distribution that typically lies below the ranked cell of so many.
double ranked_share(vsip::impl::primitive::Cfar const&, std::int64_t cells);

/// The Gamma distribution of unit scale: its chance to be below x, and the inverse of that.
double gamma_below(double shape, double x);
double gamma_quantile(double shape, double share);

} // namespace clvsip::radar
