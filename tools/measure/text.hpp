// Numbers for people to read. They do not depend on the locale.
#pragma once

#include <string>

namespace measure
{

/// With three significant digits or more, and never an exponent.
std::string rounded(double);

/// "2^20" for a large power of two, and else the digits.
std::string size_text(std::size_t);

} // namespace measure
