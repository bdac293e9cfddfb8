// Fir: its state, and its calls as tasks.

#include "core/postfix.hpp"
#include "core/types.hpp"
#include "operations/bounded_formula.hpp"

#include <vsip/impl/errors.hpp>
#include <vsip/impl/signal/fir_filter.hpp>

namespace vsip::impl
{
namespace
{

std::int64_t as_signed(length_type length) { return static_cast<std::int64_t>(length); }

} // namespace

Fir_filter::Fir_filter(Region const& taps, length_type input_size, length_type decimation,
                       obj_state continuity)
  : taps_(*taps.operand.storage), type_(taps.operand.type),
    kernel_size_(static_cast<length_type>(taps.shape.count())), input_size_(input_size),
    decimation_(decimation), continuity_(continuity)
{
  if (kernel_size_ == 0)
    reject("Fir", "the kernel is empty.");
  if (as_signed(decimation) < 1)
    reject("Fir", "the decimation is " + std::to_string(as_signed(decimation)) +
                      ", but must be at least 1.");
  state_ = fresh_state();

  Temporary const input(type_, vector_shape(as_signed(input_size_)));
  Temporary const output(type_, vector_shape(as_signed(output_size())));
  prepare(task_for(input.formula(), output.region().operand));
}

Fir_filter::Fir_filter(Fir_filter const& other)
  : taps_(other.taps_), type_(other.type_), kernel_size_(other.kernel_size_),
    input_size_(other.input_size_), decimation_(other.decimation_), continuity_(other.continuity_),
    state_(fresh_state())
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

Shape Fir_filter::history_shape() const { return vector_shape(as_signed(kernel_size_ - 1)); }

Fir_filter::State Fir_filter::fresh_state() const
{
  auto const history = [&] { return create_temporary_storage(history_shape(), size_of(type_)); };
  return {{history(), history()}};
}

length_type Fir_filter::next_count() const
{
  return (input_size_ + decimation_ - 1 - state_.phase) / decimation_;
}

Task Fir_filter::task_for(Formula const& input, Operand const& output) const
{
  return {{input_pass(input), output_pass({output, vector_shape(as_signed(next_count()))})},
          {Fir_core{.type = type_,
                    .length = as_signed(kernel_size_),
                    .decimation = as_signed(decimation_),
                    .phase = as_signed(state_.phase),
                    .taps = taps_.get(),
                    .history = state_.history[0].get(),
                    .primed = state_.primed,
                    .next_history = state_.history[1].get()}}};
}

void Fir_filter::submit(Formula const& input, Operand const& output)
{
  impl::submit("Fir", task_for(Bounded_formula("Fir", input), output));
  if (continuity_ == state_no_save || input_size_ == 0)
    return;
  state_.phase = state_.phase + next_count() * decimation_ - input_size_;
  state_.primed = true;
  std::swap(state_.history[0], state_.history[1]);
}

void Fir_filter::reset()
{
  state_.primed = false;
  state_.phase = 0;
}

} // namespace vsip::impl
