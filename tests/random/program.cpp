#include "random/program.hpp"

#include "random/dice.hpp"

namespace test::random
{

View View::all_of(int block, Shape const& shape)
{
  return {block, {0, 1, shape.rows}, {0, 1, shape.columns}, shape.is_line};
}

Shape View::shape() const
{
  return is_transposed ? Shape{columns.count, rows.count}
                       : Shape{rows.count, columns.count, is_line};
}

int View::position(int i, int j, int width) const
{
  return is_transposed ? rows[j] * width + columns[i] : rows[i] * width + columns[j];
}

bool View::fits(Shape const& block_shape) const
{
  auto const room = is_line ? Shape::line(block_shape.count()) : block_shape;
  return rows.least() >= 0 && rows.greatest() < room.rows && columns.least() >= 0 &&
         columns.greatest() < room.columns;
}

View View::crop(int i, int j, Shape const& shape) const
{
  auto cropped = *this;
  auto& down = is_transposed ? cropped.columns : cropped.rows;
  auto& across = is_transposed ? cropped.rows : cropped.columns;
  down = {down[i], down.step, shape.rows};
  across = {across[j], across.step, shape.columns};
  return cropped;
}

View View::with(Part wanted) const
{
  auto view = *this;
  view.part = wanted;
  return view;
}

Values Design::taps() const
{
  // The gain is about 1.
  auto values = noise(size + 100 * number, size);
  for (auto& value : values)
    value = (is_real ? value.real() : value) / std::sqrt(size);
  return values;
}

std::array<Value, 5> Design::section(int index) const
{
  // The poles are within 0.6 of the origin, and the gain is about 1.
  auto const change = noise(size + 100 * number, size)[index] / 16.0;
  return {0.625 + change, 0.25, -0.125, -0.375 + change, 0.25};
}

bool computes(Action const& action)
{
  return holds_alternative<Assign>(action) || holds_alternative<Assign_kept>(action) ||
         holds_alternative<Transform>(action) || holds_alternative<Convolve>(action) ||
         holds_alternative<Filter>(action) || holds_alternative<Reduce>(action);
}

Values noise(unsigned seed, int count)
{
  Dice dice(seed);
  return tabulate(count, [&](std::size_t) {
    auto const real = dice.signed_fraction();
    return Value(real, dice.signed_fraction());
  });
}

} // namespace test::random
