// The part of a plan that all cores share: operands, constants and the structure key.

#include "codegen/plan.hpp"

#include "codegen/cores.hpp"
#include "codegen/plan_sliding.hpp"
#include "core/arrange.hpp"
#include "core/overlap.hpp"
#include "core/types.hpp"

#include <algorithm>

namespace vsip::impl::codegen
{
namespace
{

constexpr char const* constant_stem = "constant";

Plan plan_launches(Task const& task, Device_limits const& limits)
{
  if (task.cores.empty())
    return plan_map(task, limits);
  return std::visit([&](auto const& core) { return plan_core(task, core, limits); },
                    task.cores.front());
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
    plan.arguments.push_back({{"offset", number}, Argument::Index{operand.offset}});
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

void bind_passes(Kernel_plan& plan)
{
  auto const& task = *plan.task;
  int constants = 0;
  for_each_pass(task, [&](Pass const& pass, int number) {
    if (!plan.runs_pass(number))
      return;
    int const first = static_cast<int>(plan.bindings.size());
    for (auto const& load : pass.loads)
    {
      int base = 0;
      while (&pass.loads[base] != &load && !is_shifted_copy(pass.loads[base], load))
        ++base;
      bool const may_bake = plan.bakes_shifts && &pass.loads[base] != &load;
      bind(plan, load, pass.shape, false, first + base,
           may_bake ? small_shift(pass.loads[base], load) : std::nullopt);
    }
    // A store has its own pointer, so a statement in place shares its program with one that is not.
    for (auto const& store : pass.stores)
      bind(plan, store.target, pass.shape, true, static_cast<int>(plan.bindings.size()));
    for (auto const& constant : pass.constants)
      plan.arguments.push_back({{constant_stem, constants++}, constant});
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

int across_balance(Task const& task, std::optional<int> pass)
{
  int balance = 0;
  int const rank = task.shape().rank;
  for_each_access(task, [&](Access const& access) {
    auto const& stride = access.operand.stride;
    if ((!pass || access.pass == pass) && rank > 1 && stride[rank - 2] != 0 &&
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

bool can_generate(Task const& task, Device_limits const& limits)
{
  auto const fits = [&](auto const& core) {
    if constexpr (requires { can_plan(task, core, limits); })
      return can_plan(task, core, limits);
    return true;
  };
  return task.cores.empty() || std::visit(fits, task.cores.front());
}

Argument::Buffer Plan::add_scratch(Type type, std::int64_t count)
{
  scratch_bytes.push_back(count * size_of(type));
  return {Scratch{static_cast<int>(scratch_bytes.size() - 1)}, type, true};
}

Plan plan_task(Task const& task, Device_limits const& limits)
{
  auto plan = plan_launches(task, limits);
  // One kernel hands positions to the next, and a pass may have no operand to show its size.
  bool is_wide = !limits.has_narrow_index || task.shape().count() > narrow_index_limit;
  for (auto& kernel : plan.kernels)
  {
    bind_passes(kernel);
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

void rebind_constants(Plan& plan)
{
  auto const is_constant = [](Argument const& argument) {
    return argument.name.stem == std::string_view(constant_stem);
  };
  for (auto& kernel : plan.kernels)
  {
    auto next = kernel.arguments.begin();
    for_each_pass(*kernel.task, [&](Pass const& pass, int number) {
      if (kernel.runs_pass(number))
        for (auto const& constant : pass.constants)
        {
          next = std::find_if(next, kernel.arguments.end(), is_constant);
          next++->value = constant;
        }
    });
  }
}

std::string structure_key(Kernel_plan const& plan)
{
  Key key;
  key.add(reinterpret_cast<std::uintptr_t>(plan.skeleton), plan.type, plan.passes,
          plan.constants.size(), plan.arguments.size(), plan.bindings.size(),
          plan.fetched_loads.value_or(0));
  for (auto const& constant : plan.constants)
    key.add(constant.value);
  for (auto const& binding : plan.bindings)
  {
    key.add(binding.base, binding.step, binding.shift.has_value());
    if (binding.shift)
      key.add(*binding.shift);
  }
  for_each_pass(*plan.task, [&](Pass const& pass, int number) {
    if (!plan.runs_pass(number))
      return;
    key.add(pass.shape.rank, pass.nodes.size(), pass.stores.size(), pass.feed.value_or(-1),
            pass.position.value_or(-1));
    for (auto const& node : pass.nodes)
      key.add(node.op, node.type, node.argument);
    for (auto const& load : pass.loads)
      key.add(load.storage != nullptr);
    for (auto const& store : pass.stores)
      key.add(store.value);
  });
  return key.text();
}

} // namespace vsip::impl::codegen
