#include "measure/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace measure
{

std::string rounded(double value)
{
  auto const magnitude = value == 0 ? 0 : static_cast<int>(std::floor(std::log10(std::abs(value))));
  return fmt::format("{:.{}f}", value, std::max(2 - magnitude, 0));
}

std::string size_text(std::size_t size)
{
  return size > 65536 && std::has_single_bit(size) ? fmt::format("2^{}", std::countr_zero(size))
                                                   : fmt::to_string(size);
}

} // namespace measure
