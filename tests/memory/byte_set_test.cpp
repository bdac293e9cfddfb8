// Sets of bytes, against a flag for each byte.

#include "random/dice.hpp"
#include "support/catch.hpp"

#include "ir/byte_set.hpp"
#include "ir/overlap.hpp"

#include <algorithm>

using namespace vsip::impl;
using test::random::Dice;

namespace
{

constexpr std::int64_t universe = 6000;

/// How often each byte is named.
using Counts = std::vector<int>;

Counts counts_of(Byte_set const& set)
{
  Counts counts(universe);
  set.for_each_rectangle([&](Rectangle const& part) {
    for (std::int64_t row = 0; row != part.rows; ++row)
      for (std::int64_t i = 0; i != part.width; ++i)
        ++counts.at(part.offset + row * part.pitch + i);
  });
  return counts;
}

/// With any strides: reversed, broadcast, nested or overlapping.
std::pair<Byte_set, Counts> some_region(Dice& dice)
{
  for (;;)
  {
    std::int64_t const size = dice.pick({1, 2, 4, 8});
    Operand operand{.offset = dice.below(universe / size)};
    Shape shape{3};
    for (int d = 0; d != shape.rank; ++d)
    {
      shape.size[d] = dice.pick({1, 1, 2, 3, 7, 20, 100});
      operand.stride[d] = dice.pick({0, 1, 1, 2, 3, -1, -2, 7, 10, 30, -30, 31, 300});
    }
    if (auto const [first, last] = reach_of(operand, shape);
        first < 0 || (last + 1) * size > universe || shape.count() > universe)
      continue;
    Counts counts(universe);
    for (std::int64_t n = 0; n != shape.count(); ++n)
    {
      auto element = operand.offset;
      for (std::int64_t d = 0, rest = n; d != shape.rank; rest /= shape.size[d++])
        element += rest % shape.size[d] * operand.stride[d];
      std::fill_n(counts.begin() + element * size, size, 1);
    }
    return {Byte_set(operand, shape, size), counts};
  }
}

Byte_set lines_of(std::int64_t offset, std::int64_t count, std::int64_t stride)
{
  return {{.offset = offset, .stride = {stride}}, {1, {count}}, 8};
}

} // namespace

TEST_CASE("sets of strided regions unite, intersect, subtract and shift exactly")
{
  for (int seed = 0; seed != 300; ++seed)
  {
    CAPTURE(seed);
    Dice dice(seed);
    auto [set, expected] = std::pair(Byte_set(), Counts(universe));
    for (int step = 0; step != 12; ++step)
    {
      auto const [other, others] = some_region(dice);
      auto const operation = dice.pick({'|', '|', '|', '-', '-', '~', '&'});
      set = operation == '|'   ? set | other
            : operation == '-' ? set - other
            : operation == '&' ? set & other
                               : Byte_set(0, universe) - set - other;
      std::ranges::transform(expected, others, expected.begin(), [&](bool a, bool b) {
        return operation == '|'   ? a || b
               : operation == '&' ? a && b
                                  : a == (operation == '-') && !b;
      });
      REQUIRE(counts_of(set) == expected);
      REQUIRE(set.bytes() == std::ranges::count(expected, 1));
      REQUIRE(set.empty() == (set.bytes() == 0));
    }
    auto const distance = dice.below(100);
    REQUIRE(counts_of(set.shifted(distance).shifted(-distance)) == expected);
    REQUIRE((set | (Byte_set(0, universe) - set)).is_interval(0, universe));
  }
}

TEST_CASE("a loop over the lines of a block keeps its set small")
{
  std::int64_t const planes = 5;
  std::int64_t const rows = 1000;
  std::int64_t const columns = 1001;
  Byte_set const all(0, planes * rows * columns * 8);
  Byte_set done;
  std::int64_t greatest = 0;
  auto const add = [&](Byte_set const& line) {
    done = done | line;
    greatest = std::max({greatest, done.complexity(), (all - done).complexity()});
  };
  SECTION("rows")
  {
    for (std::int64_t row = planes * rows; row-- != 0;)
      add(lines_of(row * columns, columns, 1));
  }
  SECTION("columns, of each plane in turn")
  {
    for (std::int64_t column = 0; column != columns; ++column)
      for (std::int64_t plane = 0; plane != planes; ++plane)
        add(lines_of(plane * rows * columns + column, rows, columns));
  }
  SECTION("every seventh element")
  {
    for (std::int64_t first : {3, 0, 6, 1, 5, 2, 4})
      add(lines_of(first, planes * rows * columns / 7, 7));
  }
  CHECK(greatest <= 8);
  CHECK(done.is_interval(0, all.bytes()));
}
