#include "io/recordings/sample_format.hpp"

#include "io/file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>

namespace clvsip::io
{
namespace
{

/// IEEE 754 binary16.
struct Half
{
  std::uint16_t bits;

  explicit operator double() const
  {
    int const exponent = bits >> 10 & 31;
    int const fraction = bits & 1023;
    double const size = exponent == 0    ? fraction * 0x1p-24
                        : exponent != 31 ? (1024 + fraction) * 0x1p-25 * (1 << exponent)
                        : fraction == 0  ? HUGE_VAL
                                         : std::numeric_limits<double>::quiet_NaN();
    return bits >> 15 ? -size : size;
  }
};

struct Int24
{
  std::array<std::uint8_t, 3> bytes;

  explicit operator double() const
  {
    constexpr std::size_t low = std::endian::native == std::endian::little ? 0 : 2;
    return static_cast<std::int8_t>(bytes[2 - low]) * 65536 + bytes[1] * 256 + bytes[low];
  }
};

template <typename... Types>
bool visit_by_width(std::size_t width, auto const& use)
{
  return ((sizeof(Types) == width && (use(Types()), true)) || ...);
}

/// Calls `use` with a number of the format's type. False if there is no such type.
bool visit_number(Sample_format const& format, auto const& use)
{
  using namespace std;
  switch (format.kind)
  {
  case 'f': return visit_by_width<Half, float, double, long double>(format.width, use);
  case 'i': return visit_by_width<int8_t, int16_t, Int24, int32_t, int64_t>(format.width, use);
  case 'u': return visit_by_width<uint8_t, uint16_t, uint32_t, uint64_t>(format.width, use);
  case 'b': return visit_by_width<uint8_t>(format.width, use);
  default: return false;
  }
}

template <std::size_t Bytes>
void copy_number(void const* from, void* to, bool reversed)
{
  if (reversed)
    std::reverse_copy(static_cast<char const*>(from), static_cast<char const*>(from) + Bytes,
                      static_cast<char*>(to));
  else
    std::memcpy(to, from, Bytes);
}

template <typename Real>
void load(Line const& line, std::byte const* next, std::span<Real> values)
{
  visit_number(line.format, [&]<typename T>(T number) {
    using Exact = std::conditional_t<std::is_class_v<T>, double, Real>;
    bool const reversed = line.format.order != std::endian::native;
    auto const step = line.step;
    auto const zero = static_cast<Real>(line.zero);
    for (std::size_t i = 0; i != values.size(); ++i)
    {
      copy_number<sizeof(T)>(next + static_cast<std::ptrdiff_t>(i) * step, &number, reversed);
      values[i] = static_cast<Exact>(number) - zero;
    }
  });
}

template <typename Real>
std::optional<double> store(std::span<Real> values, Line const& line, std::byte* next)
{
  std::optional<double> misfit;
  visit_number(line.format, [&]<typename T>(T number) {
    // Neither a view nor SigMF has the types that are classes here.
    if constexpr (!std::is_class_v<T>)
    {
      using Limits = std::numeric_limits<T>;
      bool const reversed = line.format.order != std::endian::native;
      auto const step = line.step;
      Real const end = line.format.kind == 'b' ? 2 : std::ldexp(Real(1), Limits::digits);
      for (std::size_t i = 0; i != values.size(); ++i)
      {
        auto const value = Limits::is_integer ? std::rint(values[i]) : values[i];
        if (Limits::is_integer && !(value >= Limits::min() && value < end))
        {
          misfit = values[i];
          return;
        }
        number = static_cast<T>(value);
        copy_number<sizeof(T)>(&number, next + static_cast<std::ptrdiff_t>(i) * step, reversed);
      }
    }
  });
  return misfit;
}

template <typename Real>
std::optional<double> convert_through(Line const& from, Line const& to, std::ptrdiff_t count)
{
  std::array<Real, 512> buffer;
  for (std::ptrdiff_t done = 0; done < count; done += std::ssize(buffer))
    for (int part = 0; part != (to.format.complex ? 2 : 1); ++part)
    {
      std::span<Real> const values(buffer.data(), std::min(count - done, std::ssize(buffer)));
      if (part == 0 || from.format.complex)
        load(from, from.first + done * from.step + part * from.part_step, values);
      else
        std::ranges::fill(values, 0);
      if (auto const misfit = store(values, to, to.first + done * to.step + part * to.part_step))
        return misfit;
    }
  return std::nullopt;
}

bool is_packed(Line const& line)
{
  return line.step == static_cast<std::ptrdiff_t>(line.format.bytes()) &&
         line.part_step == static_cast<std::ptrdiff_t>(line.format.width);
}

} // namespace

std::string Sample_format::name() const
{
  auto const type = std::string{complex ? 'c' : 'r', kind} + std::to_string(8 * width);
  return width == 1 ? type : type + (order == std::endian::little ? "_le" : "_be");
}

bool Sample_format::is_known() const
{
  return visit_number(*this, [](auto) {});
}

bool Sample_format::is_sigmf() const
{
  return kind == 'f' ? width == 4 || width == 8 : kind != 'b' && (width <= 2 || width == 4);
}

std::optional<Sample_format> find_sample_format(std::string_view name)
{
  auto const wanted = lower_case(name);
  for (char const kind : {'f', 'i', 'u'})
    for (std::size_t const width : {1, 2, 3, 4, 8})
      for (auto const order : {std::endian::little, std::endian::big})
      {
        Sample_format const format{kind, width, wanted.starts_with('c'), order};
        auto const own = format.name();
        if (format.is_known() && (wanted == own || wanted == own + "_le" || wanted == own + "_be"))
          return format;
      }
  return std::nullopt;
}

std::optional<double> convert(Line const& from, Line const& to, std::size_t count)
{
  if (from.format == to.format && to.format.kind != 'b' && from.zero == 0 && is_packed(from) &&
      is_packed(to))
  {
    std::copy_n(from.first, count * from.format.bytes(), to.first);
    return std::nullopt;
  }
  bool const fits_double =
      from.format.width < 8 || (from.format.kind == 'f' && from.format.width == 8);
  auto const length = static_cast<std::ptrdiff_t>(count);
  return fits_double ? convert_through<double>(from, to, length)
                     : convert_through<long double>(from, to, length);
}

} // namespace clvsip::io
