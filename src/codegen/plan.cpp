// The part of a plan that all primitives share: operands, constants and the structure key.

#include "codegen/plan.hpp"

#include "codegen/map/sliding_map.hpp"
#include "codegen/primitives.hpp"
#include "ir/canonicalise.hpp"
#include "ir/overlap.hpp"
#include "ir/types.hpp"

#include <algorithm>

namespace vsip::impl::codegen
{
namespace
{

Plan plan_launches(Task const& task, Device_limits const& limits)
{
  if (task.primitives.empty())
    return plan_map(task, limits);
  return std::visit([&](auto const& primitive) { return plan_primitive(task, primitive, limits); },
                    task.primitives.front());
}

/// Only the steps that change the generated code enough to be worth a program of their own.
Binding::Step step_of(std::int64_t stride)
{
  return stride == 0 ? Binding::Step::zero : stride == 1 ? Binding::Step::one : Binding::Step::any;
}

/// Binds the operand that is next in order. `base` is the binding whose pointer it shares.
void bind(Kernel_plan& plan, Operand const& operand, Shape const& shape, bool written, int base,
          std::optional<Binding::Shift> shift = {})
{
  int const number = static_cast<int>(plan.bindings.size());
  auto& binding = plan.bindings.emplace_back(Binding{base, {}, shift});
  if (!shift)
    plan.arguments.push_back(
        {{"offset", number}, Argument::Index{operand.offset}, &operand.offset});
  if (base == number && operand.storage)
    plan.arguments.push_back(
        {{"data", number}, Argument::Buffer{operand.storage, operand.type, written}});
  for (int d = 0; d != shape.rank; ++d)
  {
    binding.step[d] = step_of(operand.stride[d]);
    if (base == number && binding.step[d] == Binding::Step::any)
      plan.arguments.push_back({{"stride", number, d}, Argument::Index{operand.stride[d]}});
  }
  plan.wide_index |= needs_wide_index({operand, shape});
}

void bind_wrap(Kernel_plan& plan, int operand, Operand const& shifts, Shape const& shape)
{
  for (int d = 0; d != shape.rank; ++d)
    if (auto& binding = plan.bindings[operand];
        shifts.stride[d] != 0 && binding.step[d] != Binding::Step::zero)
    {
      binding.wraps |= 1U << d;
      plan.arguments.insert(
          plan.arguments.end(),
          {{{"shift", operand, d}, Argument::Index{shifts.stride[d]}},
           {{"seam", operand, d}, Argument::Index{shape.size[d] - shifts.stride[d]}}});
    }
}

/// Any of the places that hold a storage will do, since they change together.
void bind_buffers(Kernel_plan& plan, Parameters const& parameters)
{
  for (auto& argument : plan.arguments)
    if (auto const* buffer = std::get_if<Argument::Buffer>(&argument.value))
      if (auto const* storage = std::get_if<Storage*>(&buffer->source))
      {
        auto const place = std::ranges::find(parameters.places, *storage,
                                             [](auto const& each) { return *each.storage; });
        if (place == parameters.places.end())
          throw std::logic_error("clVSIP: a kernel uses a storage that its task does not list");
        argument.parameter = static_cast<void const*>(place->storage);
      }
}

void bind_stages(Kernel_plan& plan)
{
  auto const& task = *plan.task;
  int constants = 0;
  for_each_stage(task, [&](Stage const& stage, int number) {
    if (!plan.runs_stage(number))
      return;
    int const first = static_cast<int>(plan.bindings.size());
    for (auto const& load : stage.loads)
    {
      int base = 0;
      while (&stage.loads[base] != &load && !is_shifted_copy(stage.loads[base], load))
        ++base;
      bool const may_bake = plan.bakes_shifts && &stage.loads[base] != &load;
      bind(plan, load, stage.shape, false, first + base,
           may_bake ? small_shift(stage.loads[base], load) : std::nullopt);
    }
    for (auto const& wrap : stage.wraps)
      bind_wrap(plan, first + wrap.load, wrap.shifts, stage.shape);
    // A store has its own pointer, so a statement in place shares its program with one that is not.
    for (auto const& store : stage.stores)
      bind(plan, store.target, stage.shape, true, static_cast<int>(plan.bindings.size()));
    for (auto const& constant : stage.constants)
      plan.arguments.push_back({{"constant", constants++}, constant, constant.bytes});
  });
  for (int d = 1; d < task.shape().rank - 1; ++d)
    if (plan.bakes_sizes)
      plan.constants.push_back({d == 1 ? "size1" : "size2", task.shape().size[d]});
    else
      plan.arguments.push_back({{"size", d}, Argument::Index{task.shape().size[d]}});
}

class Key
{
public:
  template <typename... Ts>
  void add(Ts... values)
  {
    auto const size = bytes_.size();
    bytes_.resize(size + (sizeof values + ...), boost::container::default_init);
    auto* next = bytes_.data() + size;
    ((next = std::copy_n(reinterpret_cast<char const*>(&values), sizeof values, next)), ...);
  }

  std::string text() const { return {bytes_.data(), bytes_.size()}; }

private:
  small_vector<char, 1024> bytes_;
};

} // namespace

int across_balance(Task const& task, std::optional<int> stage)
{
  int balance = 0;
  int const rank = task.shape().rank;
  for_each_access(task, [&](Access const& access) {
    auto const& stride = access.operand.stride;
    if ((!stage || access.stage == stage) && rank > 1 && stride[rank - 2] != 0 &&
        stride[rank - 1] != 0)
      balance += (lies_across_lines(access.operand, rank) ? 1 : -1) * (access.writes ? 3 : 2);
  });
  return balance;
}

bool needs_wide_index(Region const& region)
{
  auto const reach = reach_of(region.operand, region.shape);
  return std::max({reach.last, -reach.first, region.shape.count()}) > narrow_index_limit;
}

std::int64_t group_size_up_to(std::int64_t wanted, Device_limits const& limits)
{
  return power_of_two_below(std::min(wanted, limits.max_group_size));
}

char const* refusal(Task const& task, Device_limits const& limits)
{
  auto const of = [&](auto const& primitive) -> char const* {
    if constexpr (requires { refusal_of(task, primitive, limits); })
      return refusal_of(task, primitive, limits);
    return nullptr;
  };
  return task.primitives.empty() ? nullptr : std::visit(of, task.primitives.front());
}

std::int64_t Kernel_plan::argument_bytes() const
{
  std::int64_t bytes = 0;
  for (auto const& argument : arguments)
  {
    auto const* const scalar = std::get_if<Scalar>(&argument.value);
    bool const is_narrow = std::holds_alternative<Argument::Index>(argument.value) && !wide_index;
    auto const size = scalar ? size_of(scalar->type) : is_narrow ? 4 : 8;
    bytes = (ceil_div(bytes, size) + 1) * size;
  }
  return bytes;
}

Argument::Buffer Plan::add_scratch(Type type, std::int64_t count)
{
  scratch_bytes.push_back(count * size_of(type));
  return {Scratch{static_cast<int>(scratch_bytes.size() - 1)}, type, true};
}

Plan plan_task(Task const& task, Device_limits const& limits)
{
  auto plan = plan_launches(task, limits);
  // One kernel hands positions to the next, and a stage may have no operand to show its size.
  bool is_wide = !limits.has_narrow_index || task.shape().count() > narrow_index_limit;
  auto const parameters = parameters_of(const_cast<Task&>(task)); // only for their addresses
  for (auto& kernel : plan.kernels)
  {
    bind_stages(kernel);
    bind_buffers(kernel, parameters);
    is_wide |= kernel.wide_index;
  }
  for (auto& kernel : plan.kernels)
  {
    kernel.wide_index = is_wide;
    kernel.constants.insert(kernel.constants.end(),
                            {{"GROUP_SIZE", kernel.group_size},
                             {"RANK", task.shape().rank},
                             {"WIDE_INDEX", kernel.wide_index},
                             {"MAX_REGISTERS", kernel.max_registers},
                             {"USES_DOUBLE", is_double(kernel.type) || uses_double(task)}});
  }
  return plan;
}

std::string structure_key(Kernel_plan const& plan)
{
  Key key;
  key.add(reinterpret_cast<std::uintptr_t>(plan.kernel_template), plan.kernel_template->serial,
          plan.type, plan.stages, plan.constants.size(), plan.arguments.size(),
          plan.bindings.size(), plan.fetched_loads.value_or(0));
  if (plan.carries)
  {
    key.add(plan.carries->size());
    for (auto const& carry : *plan.carries)
      key.add(carry);
  }
  for (auto const& constant : plan.constants)
    key.add(constant.value);
  for (auto const& binding : plan.bindings)
  {
    key.add(binding.base, binding.step, binding.shift.has_value(), binding.wraps);
    if (binding.shift)
      key.add(*binding.shift);
  }
  for_each_stage(*plan.task, [&](Stage const& stage, int number) {
    if (!plan.runs_stage(number))
      return;
    key.add(stage.shape.rank, stage.nodes.size(), stage.stores.size(), stage.feed.value_or(-1),
            stage.position.value_or(-1));
    for (auto const& node : stage.nodes)
      key.add(node.op, node.type, node.argument);
    for (auto const& load : stage.loads)
      key.add(load.storage != nullptr);
    for (auto const& store : stage.stores)
      key.add(store.value);
  });
  return key.text();
}

} // namespace vsip::impl::codegen
