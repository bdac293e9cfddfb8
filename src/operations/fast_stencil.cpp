// A transform spreads a NaN, and the rounding errors of its largest inputs, over all its outputs.
// So the outputs are made in *rounds*, from the loudest to the quietest. An output's *level* is the
// largest magnitude among its own inputs. A round has a peak, takes any larger input as zero, and
// makes the outputs whose levels are near the peak. Most images need one round.

#include "operations/fast_stencil.hpp"

#include "ir/postfix.hpp"
#include "operations/constant_storage.hpp"
#include "runtime/submit.hpp"

#include <vsip/impl/signal/fft_plan.hpp>

#include <cmath>
#include <limits>

namespace vsip::impl
{
namespace
{

using primitive::Stencil;

/// A round makes the levels within this factor of its peak, as in cpu/outliers.hpp.
constexpr double masking = 1024;
constexpr double infinity = std::numeric_limits<double>::infinity();

// Costs, in terms of a direct sum. Finding the levels costs about as much as a round.
constexpr double terms_per_round = 1 << 24;
constexpr double terms_per_real_point = 400;
constexpr double terms_per_complex_point = 200;

/// Dropping one as soon as it has been read frees its memory early.
using Matrix_ptr = std::unique_ptr<Temporary>;

Postfix zero(Type type) { return Scalar{type}; }

Postfix choose(Type type, Postfix const& condition, Postfix const& yes, Postfix const& no)
{
  return {Op::select, type, {condition, yes, no}};
}

Postfix compare(Op op, Postfix const& values, Type real, double limit)
{
  return {op, Type::boolean, {values, real_scalar(real, limit)}};
}

Postfix converted(Postfix const& values, Type type)
{
  return values.tokens.back().type == type ? values : Postfix(Op::cast, type, {values});
}

Postfix times_power_of_two(Postfix const& values, Type type, int exponent)
{
  return {is_complex(type) ? Op::scale : Op::mul,
          type,
          {values, real_scalar(type, std::ldexp(1, exponent))}};
}

Postfix not_a_number(Type type)
{
  Postfix const part = real_scalar(type, std::numeric_limits<double>::quiet_NaN());
  return is_complex(type) ? Postfix(Op::cmplx, type, {part, part}) : part;
}

Postfix is_nan(Postfix const& values) { return {Op::is_nan, Type::boolean, {values}}; }

/// The magnitude of the larger part, or `of_nan`.
Postfix level_of(Postfix const& values, Type type, double of_nan = infinity)
{
  auto const real = real_type(type);
  auto const size_of_part = [&](Op part) {
    return Postfix(Op::mag, real, {{part, real, {values}}});
  };
  return choose(real, is_nan(values), real_scalar(real, of_nan),
                is_complex(type)
                    ? Postfix(Op::max, real, {size_of_part(Op::real), size_of_part(Op::imag)})
                    : Postfix(Op::mag, real, {values}));
}

/// Dividing by this power of two brings `peak` near 1, so that no transform overflows. Both it and
/// its reciprocal are normal numbers.
int exponent_of(double peak, Type type)
{
  int const limit = is_double(type) ? 1000 : 120;
  return std::clamp(std::ilogb(peak), -limit, limit);
}

/// A length with small factors. There are few to choose from, because each has its own kernels.
std::int64_t length_from(std::int64_t least)
{
  auto best = std::numeric_limits<std::int64_t>::max();
  for (std::int64_t const odd : {1, 3, 5, 9, 15})
    best = std::min(best, 2 * odd * power_of_two_above(ceil_div(least, 2 * odd)));
  return best;
}

Operand advanced(Operand operand, int axis, std::int64_t count)
{
  operand.offset += count * operand.stride[axis];
  return operand;
}

Shape resized(Shape shape, int axis, std::int64_t size)
{
  shape.size[axis] = size;
  return shape;
}

class Fast_stencil
{
public:
  Fast_stencil(char const* call, Shape const& input, Stencil const& stencil, Shape const& output,
               Precision precision)
    : call_(call), stencil_(stencil), type_(stencil.type), real_(real_type(type_)),
      working_(precision == Precision::of_values ? type_
               : is_complex(type_)               ? Type::cf64
                                                 : Type::f64),
      given_(input), inputs_(input), outputs_(output), kernel_(input), lengths_(input)
  {
    for (int d = 0; d != 2; ++d)
    {
      auto const& side = stencil.sides[d];
      kernel_.size[d] = side.length;
      phase_[d] = side.phase;
      if (stencil.border != Border::zero)
      {
        inputs_.size[d] = reach(d);
        phase_[d] = side.length - 1;
      }
      // The zeros after the input also stand for those before it.
      lengths_.size[d] =
          length_from(std::max({inputs_.size[d] + side.length - 1 - phase_[d], side.length,
                                phase_[d] + reach(d) - (side.length - 1)}));
    }
  }

  /// The most rounds that are faster than direct sums.
  double affordable_rounds() const
  {
    auto const size = [](Shape const& shape, int d) { return static_cast<double>(shape.size[d]); };
    auto const direct =
        size(outputs_, 0) *
        (stencil_.separable
             ? size(given_, 1) * size(kernel_, 0) + size(outputs_, 1) * size(kernel_, 1)
             : size(outputs_, 1) * size(kernel_, 0) * size(kernel_, 1));
    auto const per_point = (is_complex(type_) ? terms_per_complex_point : terms_per_real_point) *
                           (working_ == type_ ? 1 : 2);
    return direct / (terms_per_round + per_point * size(lengths_, 0) * size(lengths_, 1)) - 1;
  }

  bool submit(Formula const& input, Operand const& output) const
  {
    auto const taps = kernel();
    auto const largest_tap = maximum(level_of(taps, type_), kernel_);
    if (largest_tap == infinity)
    {
      if (has_infinity(taps, kernel_))
        return false;
      store({output, outputs_}, not_a_number(type_));
      return true;
    }

    // A copy, because the output may overlap the input.
    auto const image = with_border(input);
    auto const level_of_input = level_of(image->formula(), type_);
    auto levels = greatest_along(0, level_of_input, inputs_);
    levels = greatest_along(1, levels->formula(), levels->region().shape);
    Postfix const level = levels->formula();
    auto const greatest_below = [&](double limit) {
      return maximum(choose(real_, compare(Op::lt, level, real_, limit), level, zero(real_)),
                     outputs_);
    };
    auto peak = maximum(level, outputs_);
    if (peak == infinity)
    {
      if (has_infinity(image->formula(), inputs_))
        return false;
      peak = greatest_below(infinity);
    }
    std::vector<double> peaks;
    while (peak != 0)
    {
      peaks.push_back(peak);
      if (static_cast<double>(peaks.size()) > affordable_rounds())
        return false;
      peak = greatest_below(peak / masking);
    }

    // No round makes the outputs whose inputs are all zero, or include a NaN.
    auto earlier =
        choose(type_, compare(Op::eq, level, real_, 0), zero(type_), not_a_number(type_));
    if (peaks.empty())
    {
      store({output, outputs_}, earlier);
      return true;
    }
    auto const tap_exponent = exponent_of(largest_tap, type_);
    auto const response = spectrum_of(
        times_power_of_two(converted(taps, working_), working_, -tap_exponent), kernel_);
    for (double const top : peaks)
    {
      auto const exponent = exponent_of(top, type_);
      auto const kept =
          choose(type_, compare(Op::le, level_of_input, real_, top), image->formula(), zero(type_));
      auto const rows =
          convolved(times_power_of_two(converted(kept, working_), working_, -exponent), *response);
      // In two steps, as the whole factor may be out of range.
      auto const total = exponent + tap_exponent;
      auto const sums = times_power_of_two(
          times_power_of_two(decimated(rows->region().operand, 1, phase_[1]), working_, total / 2),
          working_, total - total / 2);
      Postfix const is_made(Op::land, Type::boolean,
                            {compare(Op::gt, level, real_, 0), compare(Op::le, level, real_, top)});
      store({output, outputs_}, choose(type_, is_made, converted(sums, type_), earlier));
      earlier = output;
    }
    return true;
  }

private:
  /// Along an axis, from the first output's oldest input to the last one's newest.
  std::int64_t reach(int d) const
  {
    return (outputs_.size[d] - 1) * stencil_.sides[d].decimation + stencil_.sides[d].length;
  }

  Operand decimated(Operand const& operand, int axis, std::int64_t first) const
  {
    auto result = advanced(operand, axis, first);
    result.stride[axis] *= stencil_.sides[axis].decimation;
    return result;
  }

  void store(Region const& target, Postfix const& values) const
  {
    if (target.shape.count() != 0)
      impl::submit(call_, map_task(target.operand, values.over(target.shape)));
  }

  Matrix_ptr stored(Postfix const& values, Shape const& shape) const
  {
    auto matrix = std::make_unique<Temporary>(values.tokens.back().type, shape);
    store(matrix->region(), values);
    return matrix;
  }

  double maximum(Postfix const& levels, Shape const& shape) const
  {
    auto const found = run_reduction(call_, Reduction::maximum, levels.over(shape)).value;
    return is_double(type_) ? found.as<double>() : static_cast<double>(found.as<float>());
  }

  bool has_infinity(Postfix const& values, Shape const& shape) const
  {
    return maximum(level_of(values, type_, 0), shape) == infinity;
  }

  Postfix kernel() const
  {
    auto const& [down, across] = stencil_.sides;
    if (!stencil_.separable)
      return Operand{stencil_.taps,
                     type_,
                     down.first_tap + across.first_tap,
                     {down.tap_stride, across.tap_stride}};
    return {Op::mul,
            type_,
            {Operand{stencil_.taps, type_, down.first_tap, {down.tap_stride, 0}},
             Operand{stencil_.taps, type_, across.first_tap, {0, across.tap_stride}}}};
  }

  /// The input, and as much of its border as the outputs meet unless that is zero.
  Matrix_ptr with_border(Formula const& input) const
  {
    auto image = stored(input, given_);
    if (stencil_.border == Border::zero)
      return image;
    auto const source = image->region();
    auto const offsets_along = [&](int d) {
      auto const& side = stencil_.sides[d];
      std::vector<std::int64_t> offsets(inputs_.size[d]);
      for (auto i = side.phase - (side.length - 1); auto& offset : offsets)
        offset = index_within(i++, given_.size[d], stencil_.border) * source.operand.stride[d];
      return storage_holding<std::int64_t>(offsets);
    };
    auto const rows = offsets_along(0);
    auto const columns = offsets_along(1);
    Postfix const element(
        Op::add, Type::i64,
        {Operand{rows.get(), Type::i64, 0, {1, 0}}, Operand{columns.get(), Type::i64, 0, {0, 1}}});
    auto whole = std::make_unique<Temporary>(type_, inputs_);
    impl::submit(call_, {{input_stage(element.over(inputs_)), output_stage(whole->region())},
                         {primitive::Gather{type_, source}}});
    return whole;
  }

  /// For each output along an axis, the greatest of the levels that it meets there. Each pass takes
  /// the greatest of a few windows of the pass before.
  Matrix_ptr greatest_along(int axis, Postfix const& levels, Shape const& shape) const
  {
    constexpr std::int64_t radix = 4;
    auto const window = kernel_.size[axis];
    auto const before = window - 1 - phase_[axis];
    auto const inside = std::min(shape.size[axis], reach(axis) - before);
    auto maxima = std::make_unique<Temporary>(real_, resized(shape, axis, reach(axis)));
    auto const fill = [&](std::int64_t first, std::int64_t count, Postfix const& values) {
      store({advanced(maxima->region().operand, axis, first), resized(shape, axis, count)}, values);
    };
    fill(0, before, zero(real_));
    fill(before, inside, levels);
    fill(before + inside, reach(axis) - before - inside, zero(real_));

    for (std::int64_t span = 1;; span *= radix)
    {
      auto const wider = std::min(window, span * radix);
      bool const is_last = wider == window;
      auto const from = [&](std::int64_t first) {
        auto const& operand = maxima->region().operand;
        return is_last ? decimated(operand, axis, first) : advanced(operand, axis, first);
      };
      Postfix greatest = from(wider - span);
      for (std::int64_t first = 0; first < wider - span; first += span)
        greatest = {Op::max, real_, {greatest, from(first)}};
      maxima = stored(
          greatest, resized(shape, axis, is_last ? outputs_.size[axis] : reach(axis) - wider + 1));
      if (is_last)
        return maxima;
    }
  }

  /// Along one axis. The input is padded with zeros.
  Matrix_ptr transformed(Postfix const& values, Shape const& shape, int axis, Type result,
                         bool is_forward) const
  {
    Fft_plan const plan{call_,      values.tokens.back().type,
                        result,     resized(shape, axis, lengths_.size[axis]),
                        axis,       Fft_plan::Scope::one_axis_resizing,
                        is_forward, is_forward ? 1 : 1 / static_cast<double>(lengths_.size[axis])};
    auto matrix = std::make_unique<Temporary>(result, plan.output_shape());
    plan.submit(values.over(shape), matrix->region());
    return matrix;
  }

  Matrix_ptr transformed(Matrix_ptr values, int axis, bool is_forward) const
  {
    auto const& [operand, shape] = values->region();
    return transformed(operand, shape, axis, operand.type, is_forward);
  }

  Matrix_ptr spectrum_of(Postfix const& values, Shape const& shape) const
  {
    return transformed(transformed(values, shape, 1, complex_type(working_), true), 0, true);
  }

  /// The rows of the circular convolution that have outputs.
  Matrix_ptr convolved(Postfix const& values, Temporary const& response) const
  {
    auto const spectral = complex_type(working_);
    auto const& shape = response.region().shape;
    auto matrix = spectrum_of(values, inputs_);
    matrix = transformed({Op::mul, spectral, {matrix->formula(), response.formula()}}, shape, 0,
                         spectral, false);
    return transformed(decimated(matrix->region().operand, 0, phase_[0]),
                       resized(shape, 0, outputs_.size[0]), 1, working_, false);
  }

  char const* call_;
  Stencil stencil_;
  Type type_;
  Type real_;
  /// What the transforms take and give.
  Type working_;
  Shape given_;
  /// With any border but zeros. `phase_` counts from their start.
  Shape inputs_;
  Shape outputs_;
  Shape kernel_;
  Shape lengths_;
  std::array<std::int64_t, 2> phase_{};
};

} // namespace

bool submit_by_transforms(char const* call, Formula const& input, Stencil const& stencil,
                          Region const& output, Precision precision)
{
  if (output.shape.count() == 0)
    return false;
  Fast_stencil const fast(call, input.shape, stencil, output.shape, precision);
  return fast.affordable_rounds() >= 1 && fast.submit(input, output.operand);
}

} // namespace vsip::impl
