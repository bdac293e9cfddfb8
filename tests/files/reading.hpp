// What the tests of the readers share.
#pragma once

#include "files/samples.hpp"

#include <numeric>

namespace test
{

inline constexpr char const* ri8 = R"("core:datatype": "ri8")";
inline constexpr char const* ri8_metadata = R"({"global": {"core:datatype": "ri8"}})";

inline Values read_all(clvsip::Recording recording)
{
  vsip::Vector<Cfloat> samples(recording.length());
  auto const count = recording.read(samples);
  CHECK(count == samples.length());
  return values_of(samples);
}

/// `first`, `first` + 1, ... as 16-bit numbers.
inline std::string counting(std::size_t count, std::int16_t first = 0)
{
  std::vector<std::int16_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return bytes_of(numbers);
}

/// With no `warning`, there must be none.
inline void check_contents(Contents const& found, Values const& values,
                           std::string const& warning = "")
{
  check_each(found.values, values);
  CHECK(!found.truncated);
  CHECK(found.warnings.empty() == warning.empty());
  CHECK_THAT(found.warnings, has_text(warning));
}

} // namespace test
