#include "schedule/fusion.hpp"

#include "ir/overlap.hpp"

#include <algorithm>

namespace vsip::impl
{
namespace
{

// They bound a kernel's source, and how long work can stay pending.
constexpr int max_statements = 16;
constexpr std::size_t max_nodes = 160;

/// Whether each index of the stage is computed exactly once, by the work-item that later stores it.
bool is_private(Task const& task, int stage)
{
  return stage > 0 || (stage == 0 && task.reads() == Reads::once);
}

bool is_of_padding(Task const& task, Access const& access)
{
  return task.padding && &access.shape == &task.padding->shape;
}

/// As overlap(), but `same` goes by the index in a transform's whole line, padding included.
Overlap overlap_within(Task const& task, Access const& a, Access const& b)
{
  auto const found = overlap(a.operand, a.shape, b.operand, b.shape);
  if (!task.padding || found == Overlap::none ||
      (found == Overlap::same && !is_of_padding(task, a) && !is_of_padding(task, b)))
    return found;
  auto const& fft = *task.transform();
  auto const whole = [&](Access const& access) {
    Region region{access.operand, access.shape};
    if (access.stage == 0)
      region.shape.size[fft.axis] = fft.length;
    if (is_of_padding(task, access))
      region.operand.offset -= task.shape().size[fft.axis] * access.operand.stride[fft.axis];
    return region;
  };
  auto const [first, second] = std::pair(whole(a), whole(b));
  return overlap(first.operand, first.shape, second.operand, second.shape) == Overlap::same
             ? Overlap::same
             : Overlap::partial;
}

bool conflict(Task const& task, Access const& write, Access const& other)
{
  switch (overlap_within(task, write, other))
  {
  case Overlap::none: return false;
  case Overlap::same:
    return other.stage > write.stage || !is_private(task, write.stage) ||
           !is_private(task, other.stage);
  case Overlap::partial: break;
  }
  return true;
}

bool within_limits(Task const& task)
{
  int cost = 0;
  std::size_t nodes = 0;
  for_each_stage(task, [&](Stage const& stage, int) {
    cost += static_cast<int>(stage.loads.size() + stage.stores.size()) *
                operand_cost(stage.shape.rank) +
            static_cast<int>(stage.constants.size()) * constant_cost;
    nodes += stage.nodes.size();
  });
  return cost <= argument_budget && nodes <= max_nodes && task.statements <= max_statements;
}

/// A kernel has one primitive, or two complex transforms along one axis.
bool primitives_combine(Task const& chain, Task const& next)
{
  if (next.reads() == Reads::freely)
    return false;
  if (chain.primitives.empty() || next.primitives.empty())
    return true;
  auto const* first = chain.transform();
  auto const* second = next.transform();
  return first && second && chain.primitives.size() + next.primitives.size() == 2 &&
         !first->is_real() && !second->is_real() && first->axis == second->axis &&
         first->type == second->type && !chain.crops_transform() && !next.padding;
}

/// The store of `stage` that writes just what `load` reads.
template <typename Some_stage>
auto* producer_of(Operand const& load, Some_stage& stage)
{
  auto const found = std::ranges::find_if(stage.stores, [&](Store const& store) {
    return overlap(store.target, stage.shape, load, stage.shape) == Overlap::same;
  });
  return found == stage.stores.end() ? nullptr : &*found;
}

/// Whether `next` reads anything that `chain` writes, other than by taking over a value of its
/// last stage.
bool reads_through_memory(Task const& chain, Task const& next)
{
  bool found = false;
  for_each_access(next, [&](Access const& read) {
    if (read.writes || (read.stage == 0 && !is_of_padding(next, read) &&
                        producer_of(read.operand, chain.stages.back())))
      return;
    for_each_access(chain, [&](Access const& write) {
      found |= write.writes &&
               overlap(write.operand, write.shape, read.operand, read.shape) != Overlap::none;
    });
  });
  return found;
}

/// Appends `next`, whose loads take the values that `stage` stores instead of reading them back.
void append(Stage& stage, Stage const& next)
{
  std::vector<Node_id> renamed;
  renamed.reserve(next.nodes.size());
  for (auto node : next.nodes)
  {
    if (node.op == Op::constant)
      renamed.push_back(stage.constant(next.constants[node.argument[0]]));
    else if (node.op != Op::load)
    {
      for (int i = 0; i != node.arity; ++i)
        node.argument[i] = renamed[node.argument[i]];
      renamed.push_back(stage.add(node));
    }
    else if (auto* store = producer_of(next.loads[node.argument[0]], stage))
    {
      store->consumed = true;
      renamed.push_back(store->value);
    }
    else
      renamed.push_back(stage.load(next.loads[node.argument[0]]));
  }
  for (auto const& store : next.stores)
    stage.stores.push_back({store.target, renamed[store.value]});
  if (next.feed)
    stage.feed = renamed[*next.feed];
  if (next.position)
    stage.position = renamed[*next.position];
}

/// Drops the stores that the task's last one overwrites. Fails if one of them was never consumed.
bool drop_overwritten(Task& task)
{
  auto const last = task.stages.back().stores.back();
  Access const overwriting{last.target, task.stages.back().shape, true,
                           static_cast<int>(task.primitives.size())};
  task.stages.back().stores.pop_back();
  bool all_consumed = true;
  for_each_stage(task, [&](Stage& stage, int number) {
    std::erase_if(stage.stores, [&](Store const& store) {
      bool const overwritten = overlap_within(task, {store.target, stage.shape, true, number},
                                              overwriting) == Overlap::same;
      all_consumed &= store.consumed || !overwritten;
      return overwritten;
    });
  });
  task.stages.back().stores.push_back(last);
  return all_consumed;
}

} // namespace

bool has_hazard(Task const& task)
{
  bool found = false;
  int write_number = 0;
  for_each_access(task, [&](Access const& write) {
    int other_number = 0;
    if (write.writes)
      for_each_access(task, [&](Access const& other) {
        found |= other_number++ != write_number && conflict(task, write, other);
      });
    ++write_number;
  });
  return found;
}

std::optional<Task> fuse(Task const& chain, Task const& next)
{
  auto const& producer = chain.stages.back();
  auto const& consumer = next.stages.front();
  if (producer.shape != consumer.shape || !primitives_combine(chain, next) ||
      std::ranges::none_of(consumer.loads,
                           [&](Operand const& load) { return producer_of(load, producer); }) ||
      reads_through_memory(chain, next))
    return std::nullopt;

  auto fused = chain;
  append(fused.stages.back(), consumer);
  fused.stages.insert(fused.stages.end(), next.stages.begin() + 1, next.stages.end());
  fused.primitives.insert(fused.primitives.end(), next.primitives.begin(), next.primitives.end());
  fused.statements += next.statements;
  if (next.padding)
    fused.padding = next.padding;

  bool const stores = !next.stages.back().stores.empty();
  if ((stores && !drop_overwritten(fused)) || !within_limits(fused) || has_hazard(fused))
    return std::nullopt;
  return fused;
}

void drop_unseen_stores(Task& task, std::function<bool(Storage const&)> const& is_unseen)
{
  for_each_stage(task, [&](Stage& stage, int) {
    std::erase_if(stage.stores, [&](Store const& store) {
      return store.consumed && is_unseen(*store.target.storage);
    });
  });
}

} // namespace vsip::impl
