// Files of nothing but samples.

#include "io/recordings/dataset.hpp"

#include <array>

namespace clvsip::io
{
namespace
{

constexpr auto aliases = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"cfile", "cf32"},      {"fc32", "cf32"},   {"complex64", "cf32"}, {"fc64", "cf64"},
     {"complex128", "cf64"}, {"cs32", "ci32"},   {"sc32", "ci32"},      {"cs16", "ci16"},
     {"sc16", "ci16"},       {"cs8", "ci8"},     {"sc8", "ci8"},        {"float64", "rf64"},
     {"float32", "rf32"},    {"int32", "ri32"},  {"s32", "ri32"},       {"int16", "ri16"},
     {"s16", "ri16"},        {"uint16", "ru16"}, {"int8", "ri8"},       {"s8", "ri8"},
     {"uint8", "ru8"}});

} // namespace

std::optional<Sample_format> find_headerless_format(std::string name)
{
  name = lower_case(name);
  for (auto const& [alias, meaning] : aliases)
    if (name == alias)
      name = meaning;
  for (auto const& spelling : {name, name + "_le", "r" + name, "r" + name + "_le"})
    if (auto const format = find_sample_format(spelling))
      return format;
  return std::nullopt;
}

Dataset open_headerless(Shared_input const& input, std::string const& name,
                        Recording_options const& options)
{
  if (auto capture = open_dca1000(input, lower_case(name), options))
    return std::move(*capture);
  auto const format = find_headerless_format(name);
  if (!format)
    reject_file(input->name(),
                "the format is \"{}\", but must be dca1000, dca1000-real, "
                "dca1000-4lane, dca1000-4lane-real, or {}",
                excerpt(name), sigmf_datatypes);
  auto const channels = options.channels.value_or(1);
  return {"headerless",
          {input},
          *format,
          {.channels = channels},
          interleaved_source(input, {}, *format, channels)};
}

} // namespace clvsip::io
