// Only the fields that say how to read the samples are checked, so a file that breaks the schema
// elsewhere still opens.

#include "io/recordings/sigmf_metadata.hpp"

#include "io/recordings/sigmf_text.hpp"

#include <vsip/impl/errors.hpp>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <limits>

namespace clvsip::io
{
namespace
{

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::uint64_t max_metadata_mebibytes = 64;
/// The schema's bound on offsets and sizes.
constexpr std::uint64_t max_index = std::numeric_limits<std::int64_t>::max();

Json parse(fs::path const& path, std::string const& text)
{
  if (text.empty())
    reject_file(path, "it is empty");
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    reject_file(path, "it is UTF-16, and SigMF metadata must be saved as UTF-8");
  try
  {
    return Json::parse(decisive_json(path, text));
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
      reject_file(path, "{} is not a JSON object, so this is not SigMF", name);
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

  /// For fields that only people read.
  std::optional<std::string> text_if_any(char const* key) const
  {
    auto const* value = find(key);
    return value && value->is_string() ? text(key) : std::nullopt;
  }

  /// Writers also put numbers in quotes.
  std::optional<double> number_if_any(char const* key) const
  {
    auto const* value = find(key);
    if (!value || value->is_number())
      return value ? std::optional(value->get<double>()) : std::nullopt;
    auto const quoted = in_quotes<double>(key);
    return quoted && std::isfinite(*quoted) ? quoted : std::nullopt;
  }

  std::optional<double> number(char const* key) const
  {
    auto const value = number_if_any(key);
    if (!value && find(key))
      reject(key, "a number");
    return value;
  }

  /// Writers also spell whole numbers as 8.0 or 2.4e6.
  std::optional<std::uint64_t> count_if_any(char const* key) const
  {
    // A count of samples since 1970 is past the reach of a double.
    if (auto const* value = find(key); value && value->is_number_unsigned())
      return value->get<std::uint64_t>();
    if (auto const quoted = in_quotes<std::uint64_t>(key))
      return quoted;
    auto const value = number_if_any(key).value_or(-1);
    if (value != std::floor(value) || value < 0 || value >= 0x1p64)
      return std::nullopt;
    return static_cast<std::uint64_t>(value);
  }

  /// `least` if it is absent.
  std::uint64_t count(char const* key, std::uint64_t least = 0,
                      std::uint64_t most = max_index) const
  {
    auto const value = find(key) ? count_if_any(key) : least;
    if (!value || *value < least || *value > most)
      reject(key, fmt::format("a whole number from {} to {}", least, most));
    return *value;
  }

  [[noreturn]] void reject(char const* key, std::string_view expected) const
  {
    auto const* value = find(key);
    reject_file(path_, fmt::format("{} is {:.60}, but must be {}", key,
                                   value ? value->dump() : "missing", expected));
  }

private:
  template <typename T>
  std::optional<T> in_quotes(char const* key) const
  {
    auto const digits = text_if_any(key).value_or("");
    auto const* const last = digits.data() + digits.size();
    T parsed = 0;
    auto const [end, error] = std::from_chars(digits.data(), last, parsed);
    return error == std::errc() && end == last ? std::optional(parsed) : std::nullopt;
  }

  fs::path const& path_;
  Json const& object_;
};

Sample_format format_of(Fields const& global)
{
  if (auto const format = find_sample_format(global.text("core:datatype").value_or("")))
    return *format;
  global.reject("core:datatype", sigmf_datatypes);
}

std::optional<std::string> dataset_of(Fields const& global)
{
  auto name = global.text("core:dataset");
  if (name && name->starts_with("./"))
    name->erase(0, 2);
  if (name && (name->empty() || name->find_first_of(std::string_view("/\0", 2)) != name->npos))
    global.reject("core:dataset", "the bare name of a file in the same folder");
  return name;
}

/// Of fields that would change the meaning of the samples, if they stood in the other object.
void warn_of_misplaced(Input const& input, Fields const& object, char const* place,
                       std::initializer_list<char const*> keys)
{
  for (auto const* key : keys)
    if (object.find(key))
      input.warn("{} does not belong in {}, and is ignored", key, place);
}

void warn_of_extensions(Input const& input, Fields const& global)
{
  auto const* const extensions = global.find("core:extensions");
  if (!extensions || !extensions->is_array())
    return;
  std::vector<std::string> names;
  for (auto const& entry : *extensions)
    if (entry.contains("name") && entry.contains("optional") && entry["optional"] == false)
      names.push_back(entry["name"].dump());
  if (!names.empty())
    input.warn("it requires extensions that are not understood, and are ignored: {}",
               excerpt(fmt::to_string(fmt::join(names, ", "))));
}

void read_captures(Input const& input, fs::path const& path, Json const& entries,
                   std::uint64_t offset, Sigmf_fields& fields)
{
  // Starts are absolute, but writers often begin the first at 0, and some count them all from
  // there.
  auto const is_early = [&](Json const& entry) {
    return Fields(path, entry, "a capture").count("core:sample_start") < offset;
  };
  auto const early = std::count_if(entries.begin(), entries.end(), is_early);
  if (early > 1)
    offset = 0;
  else if (early == 1 && entries.size() > 1)
    input.warn("one capture starts before core:offset; the others are taken to include the offset");

  auto& captures = fields.metadata.captures;
  for (auto const& entry : entries)
  {
    Fields const capture(path, entry, "a capture");
    auto const start = std::max(capture.count("core:sample_start"), offset) - offset;
    captures.push_back({start, capture.number_if_any("core:frequency"),
                        capture.text_if_any("core:datetime"),
                        capture.count_if_any("core:global_index")});
    if (!captures.back().frequency && !capture.text_if_any("core:frequency").value_or("").empty())
      input.warn("a core:frequency is not a number, and is ignored");
    warn_of_misplaced(
        input, capture, "a capture",
        {"core:datatype", "core:num_channels", "core:sample_rate", "core:trailing_bytes"});
    fields.headers.push_back({start, capture.count("core:header_bytes")});
  }
  std::ranges::stable_sort(captures, {}, &Capture::start);
  std::ranges::stable_sort(fields.headers, {}, &Gap::before_sample);
}

void require(bool holds, char const* field, auto const& value, std::string_view expected)
{
  if (!holds)
    vsip::impl::reject("clvsip::Sigmf_writer",
                       fmt::format("{} is {}, but must be {}.", field, value, expected));
}

/// RFC 3339, in UTC.
bool is_datetime(std::string const& datetime)
{
  auto text = datetime;
  std::ranges::replace_if(text, [](char c) { return c >= '0' && c <= '9'; }, '0');
  if (text.size() > 21)
    text.erase(std::unique(text.begin() + 20, text.end() - 1), text.end() - 1);
  if (text != "0000-00-00T00:00:00Z" && text != "0000-00-00T00:00:00.0Z")
    return false;
  auto const field = [&](std::size_t first) { return std::stoi(datetime.substr(first)); };
  return (std::chrono::year(field(0)) / field(5) / field(8)).ok() && field(11) < 24 &&
         field(14) < 60 && field(17) <= 60;
}

constexpr double max_hertz = 1e12;

Json json_of(Capture const& capture)
{
  Json entry{{"core:sample_start", capture.start}};
  if (auto const frequency = capture.frequency)
  {
    require(std::abs(*frequency) <= max_hertz, "a frequency", *frequency, "within 1e12 Hz of 0");
    entry["core:frequency"] = *frequency;
  }
  if (auto const& datetime = capture.datetime)
  {
    require(is_datetime(*datetime), "a datetime", *datetime, "like 2025-11-15T17:34:32.232Z");
    entry["core:datetime"] = *datetime;
  }
  if (capture.global_index)
    entry["core:global_index"] = *capture.global_index;
  return entry;
}

} // namespace

Sigmf_fields read_sigmf_fields(Input& input, std::uint64_t first_byte, std::uint64_t bytes,
                               fs::path const& path)
{
  if (bytes > max_metadata_mebibytes << 20)
    reject_file(path, "it has {} bytes, and the limit for metadata is {} MiB", bytes,
                max_metadata_mebibytes);
  auto const json = parse(path, input.text(first_byte, bytes));
  Fields const top(path, json, "the top level");
  if (!top.find("global"))
    top.reject("global", "an object that gives core:datatype");
  Fields const global(path, *top.find("global"), "global");
  auto const* const only = global.find("core:metadata_only");

  Sigmf_fields fields{
      .format = format_of(global),
      .metadata = {.channels = global.count("core:num_channels", 1, max_channels),
                   .sample_rate = global.number("core:sample_rate"),
                   .description = global.text_if_any("core:description").value_or("")},
      .dataset = dataset_of(global),
      .trailing_bytes = global.count("core:trailing_bytes"),
      .metadata_only = only && *only == true};
  if (auto const* captures = top.find("captures"))
  {
    // MATLAB writes an array of one object as that object.
    if (!captures->is_structured())
      top.reject("captures", "an array");
    read_captures(input, path, captures->is_array() ? *captures : Json::array({*captures}),
                  global.count("core:offset"), fields);
  }
  warn_of_misplaced(input, global, "global", {"core:header_bytes"});
  warn_of_extensions(input, global);
  return fields;
}

std::string sigmf_json(Metadata const& metadata, Sample_format format)
{
  require(metadata.channels >= 1 && metadata.channels <= max_channels, "channels",
          metadata.channels, fmt::format("from 1 to {}", max_channels));
  Json global{{"core:datatype", format.name()},
              {"core:version", "1.2.5"},
              {"core:num_channels", metadata.channels},
              {"core:recorder", "clVSIP"}};
  if (auto const rate = metadata.sample_rate)
  {
    require(*rate >= 1 && *rate <= max_hertz, "sample_rate", *rate, "from 1 to 1e12 Hz");
    global["core:sample_rate"] = *rate;
  }
  if (!metadata.description.empty())
    global["core:description"] = metadata.description;

  auto captures = Json::array();
  std::uint64_t earliest = 0;
  for (auto const& capture :
       metadata.captures.empty() ? std::vector<Capture>(1) : metadata.captures)
  {
    require(capture.start >= earliest, "a capture's start", capture.start,
            "after that of the one before");
    earliest = capture.start + 1;
    captures.push_back(json_of(capture));
  }
  Json const top{{"global", global}, {"captures", captures}, {"annotations", Json::array()}};
  // Bytes that are not UTF-8 become U+FFFD.
  return top.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace clvsip::io
