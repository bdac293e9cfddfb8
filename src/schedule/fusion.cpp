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
  // Where outputs are skipped, one index means two places in the line.
  if (auto const last = std::ssize(task.primitives);
      task.skipped_outputs != 0 && (a.stage == last) != (b.stage == last))
    return found == Overlap::none ? found : Overlap::partial;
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

/// A kernel has one primitive, or two complex transforms along one axis.
bool primitives_combine(Task const& earlier, Task const& next)
{
  if (earlier.primitives.empty() || next.primitives.empty())
    return true;
  auto const* first = earlier.transform();
  auto const* second = next.transform();
  return first && second && earlier.primitives.size() + next.primitives.size() == 2 &&
         !first->is_real() && !second->is_real() && first->axis == second->axis &&
         first->type == second->type && !earlier.crops_transform() && !next.padding;
}

/// Whether it is worth computing again wherever a primitive reads it.
bool is_cheap(Stage const& stage)
{
  return stage.loads.size() <= 1 && stage.wraps.empty() &&
         std::ranges::none_of(stage.nodes, is_costly, &Node::op);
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

/// Whether `next` reads anything that `earlier` writes, other than by taking over a value of its
/// last stage.
bool reads_through_memory(Task const& earlier, Task const& next)
{
  bool found = false;
  for_each_access(next, [&](Access const& read) {
    if (read.writes || (read.stage == 0 && !is_of_padding(next, read) &&
                        producer_of(read.operand, earlier.stages.back())))
      return;
    for_each_access(earlier, [&](Access const& write) {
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
    auto const number = node.argument[0];
    if (node.op == Op::constant)
      renamed.push_back(stage.constant(next.constants[number]));
    else if (node.op == Op::wrapped_load)
      renamed.push_back(stage.wrapped_load(next.loads[number], next.wrap_of(number)->shifts));
    else if (node.op != Op::load)
    {
      for (int i = 0; i != node.arity; ++i)
        node.argument[i] = renamed[node.argument[i]];
      renamed.push_back(stage.add(node));
    }
    else if (auto* store = producer_of(next.loads[number], stage))
    {
      store->consumed = true;
      renamed.push_back(store->value);
    }
    else
      renamed.push_back(stage.load(next.loads[number]));
  }
  for (auto store : next.stores)
  {
    store.value = renamed[store.value];
    stage.stores.push_back(store);
  }
  if (next.feed)
    stage.feed = renamed[*next.feed];
  if (next.position)
    stage.position = renamed[*next.position];
}

/// Drops the stores that a later statement's overwrites. Fails if one of them was never consumed.
bool drop_overwritten(Task& task)
{
  auto const is_overwritten = [&](Store const& store, Stage const& stage, int number) {
    bool found = false;
    for_each_stage(task, [&](Stage const& other_stage, int other_number) {
      for (auto const& other : other_stage.stores)
        found |= other.statement > store.statement &&
                 overlap_within(task, {store.target, stage.shape, true, number},
                                {other.target, other_stage.shape, true, other_number}) ==
                     Overlap::same &&
                 other_stage.shape.count() >= stage.shape.count();
    });
    return found;
  };
  bool all_consumed = true;
  for_each_stage(task, [&](Stage& stage, int number) {
    for (auto store = stage.stores.begin(); store != stage.stores.end();)
      if (is_overwritten(*store, stage, number))
      {
        all_consumed &= store->consumed;
        store = stage.stores.erase(store);
      }
      else
        ++store;
  });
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

int argument_cost(Task const& task)
{
  int cost = 0;
  for_each_stage(task, [&](Stage const& stage, int) {
    cost += static_cast<int>(stage.loads.size() + stage.stores.size()) *
                operand_cost(stage.shape.rank) +
            static_cast<int>(stage.constants.size() + stage.wraps.size() * stage.shape.rank) *
                constant_cost;
  });
  return cost;
}

bool within_limits(Task const& task)
{
  std::size_t nodes = 0;
  for_each_stage(task, [&](Stage const& stage, int) { nodes += stage.nodes.size(); });
  return argument_cost(task) <= argument_budget && nodes <= max_nodes &&
         task.statements <= max_statements;
}

Fused checked(Task task)
{
  if (!drop_overwritten(task))
    return "it overwrites a result that nothing has read";
  if (!within_limits(task))
    return "the kernel would be too large";
  if (has_hazard(task))
    return "one work-item could overwrite what another has yet to read";
  return task;
}

Fused fuse(Task const& first, Task const& second, Is_unseen const& is_unseen)
{
  if (first.reads() == Reads::in_turn || second.reads() == Reads::in_turn)
    return "a recurrence has a kernel to itself";
  if (!primitives_combine(first, second))
    return "neither is elementwise";
  if (first.stages.back().shape != second.shape() || reads_through_memory(first, second))
    return "it reads that result in a way that needs it in memory";

  auto fused = first;
  append(fused.stages.back(), second.stages.front());
  fused.stages.insert(fused.stages.end(), second.stages.begin() + 1, second.stages.end());
  fused.primitives.insert(fused.primitives.end(), second.primitives.begin(),
                          second.primitives.end());
  fused.statements += second.statements;
  fused.skipped_outputs += second.skipped_outputs;
  if (second.padding)
    fused.padding = second.padding;

  // A padded transform may yet take a fill, which needs to see that its head is overwritten.
  if (!second.padding)
    drop_unseen_stores(fused, is_unseen);
  if (second.reads() == Reads::freely &&
      (!fused.stages.front().stores.empty() || !is_cheap(first.stages.front())))
    return "it reads each value of that result several times";
  return checked(std::move(fused));
}

void drop_unseen_stores(Task& task, Is_unseen const& is_unseen)
{
  for_each_stage(task, [&](Stage& stage, int) {
    std::erase_if(stage.stores,
                  [&](Store const& store) { return store.consumed && is_unseen(store); });
  });
}

} // namespace vsip::impl
