// Unsigned samples, moved so that silence is 0.
#pragma once

#include "io/recordings/dataset.hpp"

namespace clvsip::io
{

class Centring
{
public:
  explicit Centring(Dataset const&);

  long double zero() const { return zero_; }

  /// Takes the next `count` samples, and warns if the first ones lie far from the zero.
  void check(Line const&, std::size_t count);

private:
  Shared_input input_;
  long double zero_;
  /// How many more samples are looked at.
  std::size_t to_check_;
  double greatest_ = 0;
};

} // namespace clvsip::io
