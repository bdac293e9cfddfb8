#include "io/recordings/centring.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace clvsip::io
{
namespace
{

constexpr std::size_t samples_to_check = 512;

/// An ADC has an even number of levels, so its middle lies between two.
long double middle_of_range(std::size_t bits)
{
  return (std::ldexp(1.0L, static_cast<int>(bits)) - 1) / 2;
}

} // namespace

Centring::Centring(Dataset const& dataset)
  : input_(dataset.inputs.back()),
    zero_(dataset.silence ? *dataset.silence
                          : middle_of_range(dataset.bits.value_or(8 * dataset.format.width))),
    to_check_(dataset.silence ? 0 : samples_to_check)
{}

void Centring::check(Line const& line, std::size_t count)
{
  if (auto const taken = std::min(count, to_check_); taken != 0)
  {
    std::array<double, samples_to_check> values{};
    Sample_format const real{'f', sizeof(double), false, std::endian::native};
    convert(line, {real, reinterpret_cast<std::byte*>(values.data()), sizeof(double)}, taken);
    greatest_ = std::max(greatest_, std::ranges::max(values));
    to_check_ -= taken;
    // As from a 12-bit ADC in words of 16.
    bool const too_low = greatest_ != 0 && greatest_ < zero_ / 2;
    if (to_check_ == 0 && (too_low || greatest_ > 2 * zero_))
      input_->warn("its unsigned samples are centred on {}, but the greatest of the first ones is "
                   "{}; give the bits that the ADC has (--adc-bits)",
                   static_cast<double>(zero_), greatest_);
  }
}

} // namespace clvsip::io
