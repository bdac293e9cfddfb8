// SigMF metadata. Only the fields that say how to read the samples are checked, so a file that
// breaks the schema elsewhere still opens.

#include "ext/dataset.hpp"
#include "ext/file.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace clvsip::ext
{
namespace
{

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::uint64_t max_metadata_mebibytes = 64;
constexpr int max_nesting = 64;
constexpr std::uint64_t max_channels = 65536;
/// Every whole number up to here is exact in a double.
constexpr std::uint64_t max_count = std::uint64_t{1} << 53;

/// The parser has no such limit, and would spend gigabytes on a file of brackets.
bool nests_too_deeply(std::string_view text)
{
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth <= max_nesting; ++i)
    if (char const c = text[i]; c == '"')
      in_string = !in_string;
    else if (in_string)
      i += c == '\\';
    else
      depth += (c == '[' || c == '{') - (c == ']' || c == '}');
  return depth > max_nesting;
}

Json parse(fs::path const& path)
{
  auto const file = open_input(path);
  if (file.bytes > max_metadata_mebibytes << 20)
    reject_file(path, fmt::format("it has {} bytes, and the limit for metadata is {} MiB",
                                  file.bytes, max_metadata_mebibytes));
  std::string text(file.bytes, '\0');
  read_bytes(file.stream.get(), path, text.data(), text.size());

  if (text.empty())
    reject_file(path, "it is empty");
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    reject_file(path, "it is UTF-16, and SigMF metadata must be saved as UTF-8");
  if (nests_too_deeply(text))
    reject_file(path, fmt::format("its JSON nests more than {} levels deep", max_nesting));
  try
  {
    return Json::parse(text);
  }
  catch (Json::exception const& error)
  {
    // Leaves out the parser's own label, and its quotation of the input, which has no bound.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    reject_file(path, fmt::format("it is not valid JSON: {:.200}",
                                  cause.substr(0, cause.find("; last read"))));
  }
}

/// The fields of one JSON object. A null field counts as absent.
class Fields
{
public:
  Fields(fs::path const& path, Json const& object, char const* name) : path_(path), object_(object)
  {
    if (!object.is_object())
      reject_file(path, fmt::format("{} is not a JSON object, so this is not SigMF", name));
  }

  Json const* find(char const* key) const
  {
    auto const found = object_.find(key);
    return found == object_.end() || found->is_null() ? nullptr : &*found;
  }

  std::optional<std::string> text(char const* key) const
  {
    auto const* value = find(key);
    if (value && !value->is_string())
      reject(key, "a string");
    return value ? std::optional(value->get<std::string>()) : std::nullopt;
  }

  std::optional<double> number(char const* key) const
  {
    auto const* value = find(key);
    if (value && !value->is_number())
      reject(key, "a number");
    return value ? std::optional(value->get<double>()) : std::nullopt;
  }

  /// `least` if it is absent. Writers also spell whole numbers as 8.0 or 2.4e6.
  std::uint64_t count(char const* key, std::uint64_t least = 0,
                      std::uint64_t most = max_count) const
  {
    auto const value = number(key).value_or(least);
    if (value != std::floor(value) || value < least || value > most)
      reject(key, fmt::format("a whole number from {} to {}", least, most));
    return static_cast<std::uint64_t>(value);
  }

  [[noreturn]] void reject(char const* key, std::string_view expected) const
  {
    auto const* value = find(key);
    reject_file(path_, fmt::format("{} is {:.60}, but must be {}", key,
                                   value ? value->dump() : "missing", expected));
  }

private:
  fs::path const& path_;
  Json const& object_;
};

Sample_format format_of(Fields const& global)
{
  if (auto const format = find_sample_format(global.text("core:datatype").value_or("")))
    return *format;
  global.reject("core:datatype", "r or c, then f64, f32, i32, u32, i16 or u16 with _le or _be, or "
                                 "i8 or u8, as in ci16_le");
}

fs::path data_file_of(Fields const& global, fs::path path)
{
  auto const name = global.text("core:dataset");
  if (!name)
    return path.replace_extension(".sigmf-data");
  if (name->empty() || name->find_first_of(std::string_view("/\0", 2)) != std::string::npos)
    global.reject("core:dataset", "the bare name of a file in the same folder");
  return path.replace_filename(*name);
}

} // namespace

Dataset describe_sigmf(fs::path const& path)
{
  auto const json = parse(path);
  Fields const top(path, json, "the top level");
  if (!top.find("global"))
    top.reject("global", "an object that gives core:datatype");
  Fields const global(path, *top.find("global"), "global");
  if (auto const* only = global.find("core:metadata_only"); only && *only == true)
    reject_file(path, "it is marked core:metadata_only, so there are no samples to read");

  Dataset dataset{.file = data_file_of(global, path),
                  .format = format_of(global),
                  .channels = global.count("core:num_channels", 1, max_channels),
                  .trailing_bytes = global.count("core:trailing_bytes"),
                  .sample_rate = global.number("core:sample_rate")};

  auto const* captures = top.find("captures");
  if (!captures)
    return dataset;
  if (!captures->is_array())
    top.reject("captures", "an array");
  // Indices are absolute, but writers often start the first capture at 0 whatever the offset.
  auto const offset = global.count("core:offset");
  for (auto const& entry : *captures)
  {
    Fields const capture(path, entry, "a capture");
    if (dataset.captures.empty())
      dataset.frequency = capture.number("core:frequency");
    dataset.captures.push_back({std::max(capture.count("core:sample_start"), offset) - offset,
                                capture.count("core:header_bytes")});
  }
  std::ranges::stable_sort(dataset.captures, {}, &Capture::first_sample);
  return dataset;
}

} // namespace clvsip::ext
