// Numbers and tables for people to read. They do not depend on the locale.
#pragma once

#include <string>
#include <vector>

namespace measure
{

/// With three significant digits or more, and never an exponent.
std::string rounded(double);

/// "2^20" for a large power of two, and else the digits.
std::string size_text(std::size_t);

using Words = std::vector<std::string>;

/// A Markdown table, padded so that it also reads well in a terminal. The first row is the header,
/// and the others may be shorter. The first column is aligned left, and the others right.
std::string table(std::vector<Words> rows);

} // namespace measure
