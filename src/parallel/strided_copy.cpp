#include "parallel/strided_copy.hpp"

#include "support/constant_length.hpp"

#include <vsip/impl/runtime.hpp>

#include <algorithm>
#include <cstring>

namespace vsip::impl
{
namespace
{

/// The steps are in bytes.
struct Axis
{
  std::int64_t count = 1;
  std::int64_t from = 0;
  std::int64_t to = 0;
};

/// A transposition reads so many lines side by side. More would share a set of the cache.
constexpr std::int64_t band = 16;

/// `run` bytes lie together on both sides.
void copy_plane(auto run, Axis outer, Axis inner, std::byte const* from, std::byte* to)
{
  bool const transposes = outer.count > 1 && std::abs(outer.from) < std::abs(inner.from);
  auto const width = transposes ? band : inner.count;
  for (std::int64_t begin = 0; begin < inner.count; begin += width)
  {
    auto const end = std::min(inner.count, begin + width);
    for (std::int64_t i = 0; i != outer.count; ++i)
      for (auto j = begin; j != end; ++j)
        std::memcpy(to + i * outer.to + j * inner.to, from + i * outer.from + j * inner.from, run);
  }
}

/// Integers keep every bit, and need no double precision.
Type type_of_size(std::size_t bytes)
{
  return bytes == 1   ? Type::u8
         : bytes == 2 ? Type::u16
         : bytes == 4 ? Type::u32
         : bytes == 8 ? Type::u64
                      : Type::cf64;
}

} // namespace

void copy_strided(Full_sizes const& sizes, std::size_t element_size, std::byte const* from,
                  Linear<max_rank> const& from_layout, std::byte* to,
                  Linear<max_rank> const& to_layout)
{
  if (count_of(sizes) == 0)
    return;
  auto run = static_cast<std::int64_t>(element_size);
  from += from_layout.offset * run;
  to += to_layout.offset * run;

  std::array<Axis, max_rank> axes;
  for (dimension_type d = 0; d != max_rank; ++d)
    axes[d] = {static_cast<std::int64_t>(sizes[d]), from_layout.stride[d] * run,
               to_layout.stride[d] * run};
  auto const nearest_first = [](std::int64_t Axis::* step) {
    return [step](Axis const& axis) { return std::pair(axis.count == 1, std::abs(axis.*step)); };
  };
  std::ranges::sort(axes, {}, nearest_first(&Axis::to));
  for (auto& axis : axes)
    if (axis.from == run && axis.to == run)
      run *= std::exchange(axis.count, 1);
  std::ranges::sort(axes, {}, nearest_first(&Axis::to));
  std::ranges::sort(axes.begin() + 1, axes.end(), {}, nearest_first(&Axis::from));

  with_constant_length(static_cast<std::size_t>(run), [&](auto length) {
    for (std::int64_t i = 0; i != axes[3].count; ++i)
      for (std::int64_t j = 0; j != axes[2].count; ++j)
        copy_plane(length, axes[1], axes[0], from + i * axes[3].from + j * axes[2].from,
                   to + i * axes[3].to + j * axes[2].to);
  });
}

void submit_strided_copy(Full_sizes const& sizes, std::size_t element_size, Storage& from,
                         Linear<max_rank> const& from_layout, Storage& to,
                         Linear<max_rank> const& to_layout)
{
  auto const type = type_of_size(element_size);
  auto const load = Token::of(from_layout.operand(&from, type));
  submit_assignment(to_layout.operand(&to, type), {shape_of(sizes), {&load, 1}});
}

} // namespace vsip::impl
