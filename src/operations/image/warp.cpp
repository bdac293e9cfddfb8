// warp, resize and pyramid_up: bilinear interpolation, each at its own places.

#include "ir/postfix.hpp"
#include "operations/bounded_formula.hpp"

#include <clvsip/impl/image.hpp>

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

void interpolate(char const* call, Region const& image, Postfix const& rows, Postfix const& columns,
                 Border border, Region const& output)
{
  if (output.shape.count() == 0)
    return;
  if (image.shape.count() == 0 ||
      std::ranges::max(image.shape.size) > primitive::Bilinear::farthest)
    reject(call, fmt::format("the image has size {}, but must have from 1 to {} pixels a side.",
                             to_string(image.shape), primitive::Bilinear::farthest));
  auto const type = output.operand.type;
  Postfix const places(Op::cmplx, complex_type(type), {rows, columns});
  submit(call,
         {{input_stage(Bounded_formula(call, places.over(output.shape))), output_stage(output)},
          {primitive::Bilinear{type, image, border}}});
}

/// first + step i, where i is the index along dimension d.
Postfix steps_along(int d, Type pixel, double first, double step)
{
  auto const type = real_type(pixel);
  Operand index{nullptr, Type::i64};
  index.stride[d] = 1;
  Postfix const distance(Op::mul, type, {{Op::cast, type, {index}}, real_scalar(type, step)});
  return {Op::add, type, {distance, real_scalar(type, first)}};
}

} // namespace

void submit_warp(Region const& image, Formula const& rows, Formula const& columns, Border border,
                 Operand const& output)
{
  char const* const call = "clvsip::warp";
  if (rows.shape != columns.shape)
    reject(call, fmt::format("the rows have size {}, but the columns have {}.",
                             to_string(rows.shape), to_string(columns.shape)));
  interpolate(call, image, rows, columns, border, {output, rows.shape});
}

void submit_resize(Region const& image, Region const& output)
{
  auto const places = [&](int d) {
    auto const step = static_cast<double>(image.shape.size[d]) /
                      static_cast<double>(std::max<std::int64_t>(output.shape.size[d], 1));
    return steps_along(d, output.operand.type, (step - 1) / 2, step);
  };
  interpolate("clvsip::resize", image, places(0), places(1), Border::clamp, output);
}

void submit_pyramid_up(Region const& image, Border border, Region const& output)
{
  char const* const call = "clvsip::pyramid_up";
  auto const& size = output.shape.size;
  if (Shape const halved{2, {ceil_div(size[0], 2), ceil_div(size[1], 2)}}; halved != image.shape)
    reject(call, fmt::format("the size {} halves to {}, but the image has size {}.",
                             to_string(output.shape), to_string(halved), to_string(image.shape)));
  auto const places = [&](int d) { return steps_along(d, output.operand.type, 0, 0.5); };
  interpolate(call, image, places(0), places(1), border, output);
}

} // namespace vsip::impl
