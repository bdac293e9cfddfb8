// The lines that a loop works on, and the order in which it takes them.

#include "random/loop.hpp"

#include <algorithm>

namespace test::random::loops
{
namespace
{

Order order_of(Loop_shape const& shape, auto const& line_of)
{
  Order order(shape.count);
  for (int i = 0; i != shape.count; ++i)
    order[i] = spare_lines + line_of(i);
  return order;
}

} // namespace

View Lines::at(Loop_shape const& shape, int line, int share) const
{
  Range elements{first, step, shape.length};
  if (!divides_length)
    line = interleaves ? line * shape.shares + share : share * shape.lines() + line;
  else if (interleaves)
    elements = {elements[share], step * shape.shares, shape.length};
  else
    elements.first = elements[share * shape.length];

  if (plane == 0)
    elements.first += line * pitch;
  else
  {
    // The planes start at the first iteration's line, and the lines before it have a plane too.
    line += plane - spare_lines;
    elements.first += line / plane * pitch + line % plane;
  }
  return {block, {0, 1, 1}, elements, true};
}

Loop_shape any_loop_shape(Draft& draft, int shares)
{
  auto& form = draft.form;
  bool const is_nested = form.one_in(4);
  auto const inner = form.between(4, is_nested ? 7 : form.pick({8, 20, 40}));
  Loop_shape shape{is_nested ? inner * form.between(3, 6) : inner, inner, 0, 0, shares};

  // A numbered loop must be the same in blocks of either size.
  auto const side = draft.is_bounded || !form.one_in(4) ? small_side : draft.side;
  auto const most = shares * shape.lines() <= small_side ? side : side / shares;
  shape.length = std::min(most, form.pick({16, 16, 32, 32, 20, 37, 128, most}));
  if (!draft.is_bounded && form.one_in(4))
    shape.length = form.between(8, most);
  auto const half = shape.length / 2;
  shape.head = form.pick({half, half, half + 1, form.between(3, shape.length - 3)});
  return shape;
}

Lines any_lines(Draft& draft, Loop_shape const& shape, int block, bool may_overlap)
{
  auto& form = draft.form;
  auto const side = draft.side;
  bool const divides_length = shape.shares * shape.lines() > small_side ||
                              (shape.shares * shape.length <= small_side && form.one_in(2));
  auto const count = shape.lines() * (divides_length ? 1 : shape.shares);
  auto const length = shape.length * (divides_length ? shape.shares : 1);
  // There is room for the lines to lie either way.
  auto const room = side - std::max(count, length);
  auto const top = draft.detail.between(0, room);
  auto const corner = top * side + draft.detail.between(0, room);
  Lines lines{block, corner, 1, side, 0, divides_length, form.one_in(2)};

  enum Layout { rows, columns, segments, channels, tensor, windows };
  switch (form.pick({rows, rows, rows, columns, columns, segments, channels,
                     shape.is_nested() ? tensor : rows, may_overlap ? windows : segments}))
  {
  case rows: break;
  case columns: std::swap(lines.step, lines.pitch); break;
  case segments: lines.pitch = length + (form.one_in(3) && count < length ? 1 : 0); break;
  case channels:
    lines.step = count;
    lines.pitch = 1;
    break;
  case tensor:
    lines.first = draft.detail.below(side);
    lines.step = lines.plane = shape.inner;
    lines.pitch = shape.inner * length;
    break;
  case windows: lines = overlapping_windows(lines, shape);
  }
  if (form.one_in(12))
  {
    lines.first += (length - 1) * lines.step;
    lines.step = -lines.step;
  }
  return lines;
}

Lines overlapping_windows(Lines lines, Loop_shape const& shape)
{
  // Neighbours have the tail in common, or else a single element.
  auto const hop = shape.count % 2 == 0 ? shape.head : shape.length - 1;
  return {lines.block, lines.first % small_side, 1, hop, 0, false, false};
}

Order regular_order(Draft& draft, Loop_shape const& shape)
{
  bool const descends = draft.form.one_in(5);
  return order_of(shape, [&](int i) { return descends ? shape.count - 1 - i : i; });
}

Order permuted_order(Draft& draft, Loop_shape const& shape)
{
  auto const n = shape.count;
  if (shape.is_nested() && draft.form.one_in(2))
    return order_of(shape,
                    [&](int i) { return i % shape.inner * (n / shape.inner) + i / shape.inner; });
  if (draft.form.one_in(2))
    return order_of(shape, [&](int i) { return (i + n / 2) % n; });

  // After a single exchange, it looks regular at both ends.
  auto order = order_of(shape, std::identity());
  for (auto left = draft.form.pick({1, n, n}); left != 0; --left)
  {
    auto const i = draft.detail.below(n);
    std::swap(order[i], order[draft.detail.below(n)]);
  }
  return order;
}

Order repeating_order(Draft& draft, Loop_shape const& shape)
{
  auto const n = shape.count;
  auto const k = shape.is_nested() ? shape.inner : draft.form.between(2, std::min(n - 1, 8));
  auto const odd_one = draft.detail.between(1, n - 1);
  switch (draft.form.below(6))
  {
  case 0: return order_of(shape, [&](int i) { return i * k / n; });
  case 1: return order_of(shape, [&](int i) { return i / k; });
  case 2:
  case 3: return order_of(shape, [&](int i) { return i % k; });
  case 4: return order_of(shape, [&](int i) { return i == odd_one ? i / 2 : i; });
  default: return order_of(shape, [&](int) { return draft.detail.below(n); });
  }
}

Order fixed_order(Draft& draft, Loop_shape const& shape)
{
  auto const line = draft.detail.pick({0, shape.count - 1, draft.detail.below(shape.count)});
  return order_of(shape, [&](int) { return line; });
}

Order outer_order(Loop_shape const& shape)
{
  return order_of(shape, [&](int i) { return i / shape.inner; });
}

} // namespace test::random::loops
