#include "support/launch_shapes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <ranges>
#include <set>

namespace vsip::impl
{

void require_knob(std::string_view name, std::int64_t value)
{
  auto const* const knob = std::ranges::find(knobs, name, &Knob::name);
  if (knob == knobs.end())
    throw std::invalid_argument(fmt::format("\"{}\" is no launch shape", name));
  if (std::set const values(knob->values.begin(), knob->values.end()); !values.contains(value))
    throw std::invalid_argument(fmt::format("the launch shape {} is {}, but must be one of: {}",
                                            name, value, fmt::join(values, ", ")));
}

Launch_shapes parse_launch_shapes(std::string_view text)
{
  Launch_shapes shapes;
  if (text == "default")
    return shapes;
  for (auto const part : std::views::split(text, ','))
  {
    std::string_view const entry(part.begin(), part.end());
    auto const name = entry.substr(0, entry.find('='));
    std::int64_t value = 0;
    auto const [end, error] =
        std::from_chars(std::min(name.end() + 1, entry.end()), entry.end(), value);
    if (error != std::errc() || end != entry.end())
      throw std::invalid_argument(fmt::format(
          "CLVSIP_SHAPES has \"{}\", but must be default, or a list such as map.group_size=128",
          entry));
    require_knob(name, value);
    shapes[std::string(name)] = value;
  }
  return shapes;
}

} // namespace vsip::impl
