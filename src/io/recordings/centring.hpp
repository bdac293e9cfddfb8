// Unsigned samples, moved so that silence is 0.
#pragma once

#include "io/recordings/dataset.hpp"

namespace clvsip::io
{

class Centring
{
public:
  Centring(Dataset const&, std::optional<std::size_t> adc_bits);

  /// Sets the zero of a line of `count` samples. Warns if the first samples lie far from it.
  void apply(Line&, std::size_t count);

private:
  Shared_input input_;
  long double zero_;
  /// How many more samples are looked at.
  std::size_t to_check_;
  double greatest_ = 0;
};

} // namespace clvsip::io
