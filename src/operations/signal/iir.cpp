// Iir: its tables and its state, and its calls as tasks.

#include "ir/canonicalise.hpp"
#include "ir/postfix.hpp"
#include "operations/bounded_formula.hpp"
#include "operations/constant_storage.hpp"

#include <vsip/impl/signal/iir_cascade.hpp>

namespace vsip::impl
{
namespace
{

template <typename W>
std::vector<Section<W>> sections_of(char const* call, Packed<2, W> const& b, Packed<2, W> const& a)
{
  auto const count = b.sizes()[0];
  if (b.sizes()[1] != 3 || a.sizes() != Sizes<2>{count, 2})
    reject(call, "B is " + to_string(shape_of(b.sizes())) + " and A is " +
                     to_string(shape_of(a.sizes())) +
                     ", but M sections need M x 3 and M x 2. Leave the leading 1 out of A.");
  std::vector<Section<W>> sections;
  sections.reserve(count);
  for (index_type m = 0; m != count; ++m)
  {
    auto const above = b.values().subspan(3 * m);
    auto const below = a.values().subspan(2 * m);
    sections.push_back({above[0], above[1], above[2], below[0], below[1]});
  }
  return sections;
}

template <typename W>
std::vector<Section<W>> sections_of(char const* call, Packed<2, W> const& rows)
{
  constexpr length_type width = 6;
  if (rows.sizes()[1] != width)
    reject(call, "the sections are " + to_string(shape_of(rows.sizes())) +
                     ", but each must be a row of b0, b1, b2, a0, a1 and a2.");
  std::vector<Section<W>> sections;
  sections.reserve(rows.sizes()[0]);
  for (auto row = rows.values(); !row.empty(); row = row.subspan(width))
  {
    auto const a0 = row[3];
    if (a0 == W())
      reject(call, "a0 is 0 in section " + std::to_string(sections.size()) + ".");
    sections.push_back({row[0] / a0, row[1] / a0, row[2] / a0, row[4] / a0, row[5] / a0});
  }
  return sections;
}

/// As with the inline loop, the data must be on the host already.
bool is_too_small_for_a_task(Formula const& input, Operand const& output)
{
  auto const* source = input.tokens.size() == 1 ? input.tokens.front().operand.storage : nullptr;
  return input.shape.rank == 1 && std::cmp_less(input.shape.count(), inline_limit) && source &&
         source->host_may_read() && output.storage->host_may_write();
}

} // namespace

template <typename W>
struct Iir_cascade<W>::Design
{
  Storage_ref coefficients;
  Storage_ref powers;
  Power_layout power_layout;
};

template <typename W>
Iir_cascade<W>::Iir_cascade(char const* call, Packed<2, W> const& b, Packed<2, W> const& a,
                            Type type, Shape const& shape)
  : Iir_cascade(call, sections_of(call, b, a), type, shape)
{}

template <typename W>
Iir_cascade<W>::Iir_cascade(char const* call, Packed<2, W> const& sections, Type type,
                            Shape const& shape)
  : Iir_cascade(call, sections_of(call, sections), type, shape)
{}

template <typename W>
Iir_cascade<W>::Iir_cascade(char const* call, std::span<Section<W> const> sections, Type type,
                            Shape const& shape)
  : call_(call), sections_(sections.size()), planned_(shape), states_{fresh_state(), fresh_state()}
{
  auto const table = power_table(sections, line_length(shape));
  design_ = std::make_shared<Design>(
      Design{storage_holding(sections), storage_holding(std::span(table.values)), table.layout});
  if (sections_ == 0)
    return;
  Temporary const input(type, shape);
  Temporary const output(type, shape);
  prepare(task_for(input.formula(), output.region().operand));
}

template <typename W>
Iir_cascade<W>::Iir_cascade(Iir_cascade const& other)
  : call_(other.call_), sections_(other.sections_), planned_(other.planned_),
    design_(other.design_), states_{fresh_state(), fresh_state()}, primed_(other.primed_)
{
  if (!primed_)
    return;
  auto const shape = state_shape();
  Postfix const source = packed_operand(other.states_[0].get(), type_of<W>, shape);
  submit_assignment(packed_operand(states_[0].get(), type_of<W>, shape), source.over(shape));
}

template <typename W>
Iir_cascade<W>& Iir_cascade<W>::operator=(Iir_cascade const& other)
{
  *this = Iir_cascade(other);
  return *this;
}

template <typename W>
Shape Iir_cascade<W>::state_shape() const
{
  return {2, {line_count(planned_), static_cast<std::int64_t>(order())}};
}

template <typename W>
Storage_ref Iir_cascade<W>::fresh_state() const
{
  return create_temporary_storage(state_shape(), sizeof(W));
}

template <typename W>
Task Iir_cascade<W>::task_for(Formula const& input, Operand const& output) const
{
  return {{input_stage(input), output_stage({output, input.shape})},
          {primitive::Iir{.type = output.type,
                          .sections = static_cast<std::int64_t>(sections_),
                          .coefficients = design_->coefficients.get(),
                          .powers = design_->powers.get(),
                          .power_layout = design_->power_layout,
                          .state = states_[0].get(),
                          .primed = primed_,
                          .next_state = states_[1].get()}}};
}

template <typename W>
void Iir_cascade<W>::filter_at_once(Region const& input, Operand const& output)
{
  auto& storage = *states_[0];
  if (!storage.host_may_write())
    acquire_for_writing(storage);
  auto* const states = reinterpret_cast<Section_state<W>*>(storage.host());
  if (!std::exchange(primed_, true))
    std::fill_n(states, sections_, Section_state<W>{});

  auto const filter = [&]<typename T>(T) {
    auto const element = [](Operand const& vector, std::int64_t i) -> T& {
      return reinterpret_cast<T*>(vector.storage->host())[vector.offset + i * vector.stride[0]];
    };
    std::vector<W> samples(input.shape.count());
    for (std::int64_t i = 0; auto& sample : samples)
      sample = element(input.operand, i++);
    run_sections({reinterpret_cast<Section<W> const*>(design_->coefficients->host()), sections_},
                 states, std::span(samples));
    for (std::int64_t i = 0; auto const& sample : samples)
      element(output, i++) = convert<T>(sample);
  };
  is_double(output.type) ? filter(W()) : filter(Like<W, float>());
}

template <typename W>
void Iir_cascade<W>::check_call(Shape const& input, Shape const& output) const
{
  require_block(call_, input, planned_);
  require_room(call_, output, planned_, static_cast<length_type>(line_length(input)));
}

template <typename W>
void Iir_cascade<W>::submit(Formula const& input, Operand const& output)
{
  if (sections_ == 0 || input.shape.count() == 0)
    return static_cast<void>(submit_assignment(output, input));
  if (is_too_small_for_a_task(input, output))
    return filter_at_once({input.tokens.front().operand, input.shape}, output);
  impl::submit(call_, task_for(Bounded_formula(call_, input), output));
  primed_ = true;
  std::swap(states_[0], states_[1]);
}

template class Iir_cascade<double>;
template class Iir_cascade<complex<double>>;

} // namespace vsip::impl
