#include "ext/sample_format.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <string>

namespace clvsip::ext
{
namespace
{

template <typename T, std::endian Order>
float decode_number(std::byte const* stored)
{
  std::array<std::byte, sizeof(T)> bytes{};
  std::copy_n(stored, sizeof(T), bytes.begin());
  if constexpr (Order != std::endian::native)
    std::ranges::reverse(bytes);
  return static_cast<float>(std::bit_cast<T>(bytes));
}

template <typename T, std::endian Order, std::size_t Parts>
void decode(std::byte const* stored, std::span<std::complex<float>> samples)
{
  for (auto& sample : samples)
  {
    sample = {decode_number<T, Order>(stored),
              Parts == 2 ? decode_number<T, Order>(stored + sizeof(T)) : 0};
    stored += Parts * sizeof(T);
  }
}

using Formats = std::map<std::string, Sample_format, std::less<>>;

template <typename T, std::endian Order = std::endian::native>
void add_real_and_complex(Formats& formats, std::string const& name)
{
  formats["r" + name] = {sizeof(T), decode<T, Order, 1>};
  formats["c" + name] = {2 * sizeof(T), decode<T, Order, 2>};
}

template <typename T>
void add_both_orders(Formats& formats, std::string const& name)
{
  add_real_and_complex<T, std::endian::little>(formats, name + "_le");
  add_real_and_complex<T, std::endian::big>(formats, name + "_be");
}

} // namespace

std::optional<Sample_format> find_sample_format(std::string_view datatype)
{
  Formats formats;
  add_both_orders<double>(formats, "f64");
  add_both_orders<float>(formats, "f32");
  add_both_orders<std::int32_t>(formats, "i32");
  add_both_orders<std::uint32_t>(formats, "u32");
  add_both_orders<std::int16_t>(formats, "i16");
  add_both_orders<std::uint16_t>(formats, "u16");
  add_real_and_complex<std::int8_t>(formats, "i8");
  add_real_and_complex<std::uint8_t>(formats, "u8");

  auto const found = formats.find(datatype);
  return found == formats.end() ? std::nullopt : std::optional(found->second);
}

} // namespace clvsip::ext
