// What the names of formats and of outputs say.
#pragma once

#include <strings.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <optional>
#include <string>

namespace tool
{

/// The extension, in lower case and without its dot, if it is that of a well-known format.
inline std::optional<std::string> format_named_by(std::filesystem::path const& path)
{
  static constexpr auto formats = std::to_array<std::string_view>(
      {"bmp",  "gif",     "jpeg", "jpg", "pbm",  "pgm", "png",  "ppm",  "tif",
       "tiff", "webp",    "eps",  "pdf", "ps",   "svg", "csv",  "html", "json",
       "tsv",  "xls",     "xlsx", "xml", "fits", "h5",  "hdf5", "mat",  "npy",
       "npz",  "parquet", "wav",  "bz2", "gz",   "tar", "xz",   "zip",  "zst"});
  auto name = path.extension().string().erase(0, 1);
  for (auto& letter : name)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return std::ranges::count(formats, name) != 0 ? std::optional(name) : std::nullopt;
}

inline bool names_dca1000(std::optional<std::string> const& format)
{
  return strncasecmp(format.value_or("").c_str(), "dca1000", 7) == 0;
}

} // namespace tool
