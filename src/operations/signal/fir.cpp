// Fir: its state, and its calls as tasks.

#include "operations/signal/fir.hpp"

#include "ir/canonicalise.hpp"
#include "ir/postfix.hpp"
#include "ir/types.hpp"
#include "operations/bounded_formula.hpp"
#include "runtime/loops/tape.hpp"

#include <vsip/impl/errors.hpp>
#include <vsip/impl/signal/fir_filter.hpp>

namespace vsip::impl
{
namespace
{

std::int64_t as_signed(length_type length) { return static_cast<std::int64_t>(length); }

length_type samples_in(Shape const& shape) { return static_cast<length_type>(line_length(shape)); }

Shape with_samples(Shape shape, length_type samples)
{
  shape.size[shape.rank - 1] = as_signed(samples);
  return shape;
}

} // namespace

void submit_filter(char const* call, Formula const& input, Region const& output,
                   primitive::Fir const& fir)
{
  Primitive blank = fir;
  Parameters own;
  std::get<primitive::Fir>(blank).list_parameters(own);
  boost::container::static_vector<Storage*, 3> storages;
  for (auto const& place : own.places)
    storages.push_back(std::exchange(*place.storage, any_storage()));
  if (!record_on_tape({call,
                       input,
                       output.operand,
                       output.shape,
                       &blank,
                       1,
                       {storages.data(), storages.size()}}))
    submit(call, {{input_stage(Bounded_formula(call, input)), output_stage(output)}, {fir}});
}

Fir_filter::Fir_filter(char const* call, Region const& taps, Shape const& input,
                       length_type decimation, obj_state continuity, alg_hint_type hint,
                       length_type interpolation)
  : call_(call), taps_(*taps.operand.storage), type_(taps.operand.type),
    kernel_size_(static_cast<length_type>(taps.shape.count())), input_(input),
    decimation_(decimation), interpolation_(interpolation), continuity_(continuity), hint_(hint)
{
  if (kernel_size_ == 0)
    reject(call, "the kernel is empty.");
  if (as_signed(decimation) < 1)
    reject(call, "the decimation is " + std::to_string(as_signed(decimation)) +
                     ", but must be at least 1.");
  state_ = fresh_state();

  Temporary const samples(type_, input);
  Temporary const output(type_, output_shape(input));
  prepare({{input_stage(samples.formula()), output_stage(output.region())}, {next_call()}});
}

Fir_filter::Fir_filter(Fir_filter const& other)
  : call_(other.call_), taps_(other.taps_), type_(other.type_), kernel_size_(other.kernel_size_),
    input_(other.input_), decimation_(other.decimation_), interpolation_(other.interpolation_),
    continuity_(other.continuity_), hint_(other.hint_), state_(fresh_state())
{
  state_.primed = other.state_.primed;
  state_.phase = other.state_.phase;
  if (!state_.primed)
    return;
  auto const shape = history_shape();
  Postfix const source = packed_operand(other.state_.history[0].get(), type_, shape);
  submit_assignment(packed_operand(state_.history[0].get(), type_, shape), source.over(shape));
}

Fir_filter& Fir_filter::operator=(Fir_filter const& other) { return *this = Fir_filter(other); }

Shape Fir_filter::history_shape() const
{
  return {2, {as_signed(channels()), as_signed((kernel_size_ - 1) / interpolation_)}};
}

Fir_filter::State Fir_filter::fresh_state() const
{
  auto const history = [&] { return create_temporary_storage(history_shape(), size_of(type_)); };
  return {{history(), history()}};
}

length_type Fir_filter::count_for(length_type samples) const
{
  return (samples * interpolation_ + decimation_ - 1 - state_.phase) / decimation_;
}

length_type Fir_filter::checked_count(Shape const& input, Shape const& output) const
{
  require_block(call_, input, input_);
  auto const count = count_for(samples_in(input));
  require_room(call_, output, with_samples(input_, output_size()), count);
  return count;
}

Shape Fir_filter::output_shape(Shape const& input) const
{
  return with_samples(input, count_for(samples_in(input)));
}

primitive::Fir Fir_filter::next_call() const
{
  return {.type = type_,
          .length = as_signed(kernel_size_),
          .decimation = as_signed(decimation_),
          .phase = as_signed(state_.phase),
          .taps = taps_.get(),
          .history = state_.history[0].get(),
          .primed = state_.primed,
          .next_history = state_.history[1].get(),
          .interpolation = as_signed(interpolation_),
          .sums_directly = hint_ == alg_noise};
}

void Fir_filter::submit(Formula const& input, Operand const& output)
{
  submit_filter(call_, input, {output, output_shape(input.shape)}, next_call());
  if (continuity_ == state_no_save || input.shape.count() == 0)
    return;
  auto const samples = samples_in(input.shape);
  state_.phase = state_.phase + count_for(samples) * decimation_ - samples * interpolation_;
  state_.primed = true;
  std::swap(state_.history[0], state_.history[1]);
}

void Fir_filter::reset()
{
  state_.primed = false;
  state_.phase = 0;
}

} // namespace vsip::impl
