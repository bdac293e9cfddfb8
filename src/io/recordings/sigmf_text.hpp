// A pass over SigMF metadata before the JSON parser sees it.
#pragma once

#include <filesystem>
#include <string>

namespace clvsip::io
{

/// Blanks out all but `global` and `captures`, since annotations would cost gigabytes to parse, and
/// turns Python's NaN and Infinity into null. Lines keep their numbers. Refuses what the parser
/// lets through: endless nesting, and two values for a key that decides how samples are read.
std::string decisive_json(std::filesystem::path const&, std::string_view text);

} // namespace clvsip::io
