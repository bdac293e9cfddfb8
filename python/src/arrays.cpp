// Work along an axis. Each function makes its own result, so that no sizes can disagree.

#include "operations/math/lines.hpp"
#include "term.hpp"

#include <clvsip/impl/arrays.hpp>
#include <vsip/impl/signal/fft_plan.hpp>

namespace clvsip::python
{
namespace
{

using impl::Reduction;

void require_axis(Shape const& shape, int axis, int least_rank = 1)
{
  if (axis < 0 || axis >= shape.rank || shape.rank < least_rank)
    refuse("axis {} does not suit an array of shape {}", axis, text_of(shape));
}

/// Sums need at least 32 bits. The low bits are the same whatever the width.
Term summable(Term const& term) { return size_of(term.type()) < 4 ? cast(term, Type::i32) : term; }

Term ordered(Term const& term)
{
  if (is_complex(term.type()))
    throw nb::type_error("complex values have no order; take abs() first");
  return term.type() == Type::boolean ? cast(term, Type::u8) : term;
}

View reduce(Reduction kind, Term const& values)
{
  if (values.shape.count() == 0)
    refuse("the array is empty");
  auto const term = kind == Reduction::sum ? summable(values) : ordered(values);
  View result(term.type(), {});
  submit_reduction("clvsip::reduce", kind, term.formula(), result.operand());
  return result;
}

View sum_along(Term const& values, int axis)
{
  require_axis(values.shape, axis, 2);
  auto const term = summable(values);
  View sums(term.type(), without(term.shape, axis));
  submit_sum("clvsip::sum", term.formula(), sums.operand(), axis);
  return sums;
}

/// The values, and their first places. Both skip NaN.
std::pair<View, View> extremum_along(Reduction kind, Term const& values, int axis)
{
  require_axis(values.shape, axis, 2);
  auto const term = ordered(values);
  auto const shape = without(term.shape, axis);
  std::pair<View, View> found({term.type(), shape}, {Type::i64, shape});
  submit_extremum(kind, term.formula(), axis, found.first.operand(), &found.second.region);
  return found;
}

View median_along(Term const& values, int axis)
{
  require_axis(values.shape, axis, 2);
  require_inexact(values.type());
  View medians(values.type(), without(values.shape, axis));
  submit_median(ordered(values).formula(), axis, medians.operand());
  return medians;
}

View scan(Term const& values, int axis)
{
  require_axis(values.shape, axis);
  auto const term = summable(values);
  View sums(term.type(), term.shape);
  submit_scan("clvsip::cumsum", term.formula(), sums.operand(), axis);
  return sums;
}

/// The sorted values, or where they came from.
View sort(Term const& values, int axis, bool gives_indices)
{
  require_axis(values.shape, axis);
  auto const term = ordered(values);
  View const sorted(term.type(), term.shape);
  View const indices(Type::i64, term.shape);
  submit_sort(term.formula(), axis, sorted.region, gives_indices ? &indices.region : nullptr);
  return gives_indices ? indices : sorted;
}

View unwrap(View const& phase, int axis, double period)
{
  require_axis(phase.shape(), axis);
  require_inexact(ordered(phase).type());
  View result(phase.type(), phase.shape());
  submit_unwrap(phase.region, axis, period, result.operand());
  return result;
}

/// The result starts at index `first`, and wraps round.
View rotate(View const& input, Sizes const& first)
{
  auto const start = shape_of(first);
  View result(input.type(), input.shape());
  for (int d = 0; d != input.shape().rank; ++d)
    if (start.size[d] >= std::max<std::int64_t>(input.shape().size[d], 1))
      refuse("index {} lies outside an array of shape {}", text_of(start), text_of(input.shape()));
  submit_rotation("clvsip::roll", input.whole(), start, result.operand());
  return result;
}

View take(View const& source, View const& indices, int axis, Out_of_range mode)
{
  require_axis(source.shape(), axis);
  require_axis(indices.shape(), 0);
  if (is_inexact(indices.type()) || indices.type() == Type::boolean)
    throw nb::index_error("the indices must be integers");
  Sizes sizes(source.shape().size.begin(), source.shape().size.begin() + source.shape().rank);
  auto const& added = indices.shape();
  sizes.insert(sizes.erase(sizes.begin() + axis), added.size.begin(),
               added.size.begin() + added.rank);
  View result(source.type(), shape_of(sizes));
  submit_take(source.region, axis, indices.region, mode, result.region);
  return result;
}

/// The indices differ from each other.
void put(View const& target, View const& indices, Term const& values)
{
  if (target.shape().rank != 1 || indices.shape().rank != 1 || indices.type() != Type::i64 ||
      values.shape != indices.shape())
    refuse("put takes a vector, and as many values as indices");
  if (values.shape.count() != 0)
    submit_scatter(cast(values, target.type()).formula(), indices.region, target.region);
}

/// Of `length` points. A shorter input is padded with zeros.
View transform(Term const& input, Type output, int axis, std::int64_t length, bool forward,
               double scale)
{
  require_axis(input.shape, axis);
  require_inexact(input.type());
  if (length < 1 || real_type(output) != real_type(input.type()) ||
      !is_complex(forward ? output : input.type()))
    refuse("there is no such transform of {} points", length);
  Sizes sizes(input.shape.size.begin(), input.shape.size.begin() + input.shape.rank);
  sizes[axis] = length;
  impl::Fft_plan const plan{"clvsip::fft",   input.type(), output,
                            shape_of(sizes), axis,         impl::Fft_plan::Scope::one_axis_resizing,
                            forward,         scale};
  if (input.shape.count() == 0)
    return evaluate({impl::Scalar{output}, plan.output_shape()});
  View result(output, plan.output_shape());
  plan.submit(input.formula(), result.region);
  return result;
}

} // namespace

void bind_arrays(nb::module_& module)
{
  using namespace nb::literals;
  nb::enum_<Reduction>(module, "Reduction")
      .value("sum", Reduction::sum)
      .value("maximum", Reduction::maximum)
      .value("minimum", Reduction::minimum);
  nb::enum_<Out_of_range>(module, "OutOfRange")
      .value("error", Out_of_range::raise)
      .value("wrap", Out_of_range::wrap)
      .value("clip", Out_of_range::clip);
  module.def("reduce", &reduce, "kind"_a, "values"_a, Without_gil());
  module.def("sum_along", &sum_along, "values"_a, "axis"_a, Without_gil());
  module.def("extremum_along", &extremum_along, "kind"_a, "values"_a, "axis"_a, Without_gil());
  module.def("median_along", &median_along, "values"_a, "axis"_a, Without_gil());
  module.def("scan", &scan, "values"_a, "axis"_a, Without_gil());
  module.def("sort", &sort, "values"_a, "axis"_a, "gives_indices"_a, Without_gil());
  module.def("unwrap", &unwrap, "phase"_a, "axis"_a, "period"_a, Without_gil());
  module.def("rotate", &rotate, "input"_a, "first"_a, Without_gil());
  module.def("take", &take, "source"_a, "indices"_a, "axis"_a, "mode"_a, Without_gil());
  module.def("put", &put, "target"_a, "indices"_a, "values"_a, Without_gil());
  module.def("transform", &transform, "input"_a, "output"_a, "axis"_a, "length"_a, "forward"_a,
             "scale"_a, Without_gil());
}

} // namespace clvsip::python
