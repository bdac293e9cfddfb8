#include "core/fusion.hpp"

#include "core/overlap.hpp"

#include <algorithm>

namespace vsip::impl
{
namespace
{

// They bound a kernel's source, and how long work can stay pending.
constexpr int max_statements = 16;
constexpr std::size_t max_nodes = 160;

/// Whether the core may read an input several times or never, and so cannot make a producer's
/// stores.
bool reads_freely(Task const& task)
{
  auto const* fir = task.core<Fir_core>();
  return (fir && (!fir->is_streaming() || fir->interpolation != 1)) || task.core<Stencil_core>() ||
         task.core<Cfar_core>() || task.core<Solve_core>();
}

/// Whether each index of the pass is computed exactly once, by the work-item that later stores it.
bool is_private(Task const& task, int pass)
{
  if (pass < 0)
    return false;
  if (pass != 0)
    return true;
  // A filter's tiles share their edges, and a real inverse transform reads most values twice.
  auto const* fft = task.core<Fft_core>();
  return !task.core<Fir_core>() && !reads_freely(task) &&
         !(fft && fft->kind == Fft_core::Kind::real_inverse);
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
  auto const& fft = *task.core<Fft_core>();
  auto const whole = [&](Access const& access) {
    Region region{access.operand, access.shape};
    if (access.pass == 0)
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

/// Whether a real inverse transform reads from the start of the lines that it writes. It takes in
/// a whole line before it gives out any of it.
bool reads_own_lines(Task const& task, Access const& write, Access const& read)
{
  auto const* fft = task.core<Fft_core>();
  return fft && fft->kind == Fft_core::Kind::real_inverse && write.pass == 1 && !read.writes &&
         read.pass == 0 && read.operand == write.operand &&
         read.shape.size[fft->axis] <= write.shape.size[fft->axis];
}

bool conflict(Task const& task, Access const& write, Access const& other)
{
  if (reads_own_lines(task, write, other))
    return false;
  switch (overlap_within(task, write, other))
  {
  case Overlap::none: return false;
  case Overlap::same:
    return other.pass > write.pass || !is_private(task, write.pass) ||
           !is_private(task, other.pass);
  case Overlap::partial: break;
  }
  return true;
}

bool within_limits(Task const& task)
{
  int cost = 0;
  std::size_t nodes = 0;
  for_each_pass(task, [&](Pass const& pass, int) {
    cost +=
        static_cast<int>(pass.loads.size() + pass.stores.size()) * operand_cost(pass.shape.rank) +
        static_cast<int>(pass.constants.size()) * constant_cost;
    nodes += pass.nodes.size();
  });
  return cost <= argument_budget && nodes <= max_nodes && task.statements <= max_statements;
}

/// A kernel has one core, or two complex transforms along one axis.
bool cores_combine(Task const& chain, Task const& next)
{
  if (reads_freely(next))
    return false;
  if (chain.cores.empty() || next.cores.empty())
    return true;
  auto const* first = chain.core<Fft_core>();
  auto const* second = next.core<Fft_core>();
  return first && second && chain.cores.size() + next.cores.size() == 2 && !first->is_real() &&
         !second->is_real() && first->axis == second->axis && first->type == second->type &&
         !chain.crops_transform() && !next.padding;
}

/// The store of `pass` that writes just what `load` reads.
template <typename Some_pass>
auto* producer_of(Operand const& load, Some_pass& pass)
{
  auto const found = std::ranges::find_if(pass.stores, [&](Store const& store) {
    return overlap(store.target, pass.shape, load, pass.shape) == Overlap::same;
  });
  return found == pass.stores.end() ? nullptr : &*found;
}

/// Whether `next` reads anything that `chain` writes, other than by taking over a value of its
/// last pass.
bool reads_through_memory(Task const& chain, Task const& next)
{
  bool found = false;
  for_each_access(next, [&](Access const& read) {
    if (read.writes || (read.pass == 0 && !is_of_padding(next, read) &&
                        producer_of(read.operand, chain.passes.back())))
      return;
    for_each_access(chain, [&](Access const& write) {
      found |= write.writes &&
               overlap(write.operand, write.shape, read.operand, read.shape) != Overlap::none;
    });
  });
  return found;
}

/// Appends `next`, whose loads take the values that `pass` stores instead of reading them back.
void append(Pass& pass, Pass const& next)
{
  std::vector<Node_id> renamed;
  renamed.reserve(next.nodes.size());
  for (auto node : next.nodes)
  {
    if (node.op == Op::constant)
      renamed.push_back(pass.constant(next.constants[node.argument[0]]));
    else if (node.op != Op::load)
    {
      for (int i = 0; i != node.arity; ++i)
        node.argument[i] = renamed[node.argument[i]];
      renamed.push_back(pass.add(node));
    }
    else if (auto* store = producer_of(next.loads[node.argument[0]], pass))
    {
      store->consumed = true;
      renamed.push_back(store->value);
    }
    else
      renamed.push_back(pass.load(next.loads[node.argument[0]]));
  }
  for (auto const& store : next.stores)
    pass.stores.push_back({store.target, renamed[store.value]});
  if (next.feed)
    pass.feed = renamed[*next.feed];
  if (next.position)
    pass.position = renamed[*next.position];
}

/// Drops the stores that the task's last one overwrites. Fails if one of them was never consumed.
bool drop_overwritten(Task& task)
{
  auto const last = task.passes.back().stores.back();
  Access const overwriting{last.target, task.passes.back().shape, true,
                           static_cast<int>(task.cores.size())};
  task.passes.back().stores.pop_back();
  bool all_consumed = true;
  for_each_pass(task, [&](Pass& pass, int number) {
    std::erase_if(pass.stores, [&](Store const& store) {
      bool const overwritten = overlap_within(task, {store.target, pass.shape, true, number},
                                              overwriting) == Overlap::same;
      all_consumed &= store.consumed || !overwritten;
      return overwritten;
    });
  });
  task.passes.back().stores.push_back(last);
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
  auto const& producer = chain.passes.back();
  auto const& consumer = next.passes.front();
  if (producer.shape != consumer.shape || !cores_combine(chain, next) ||
      std::ranges::none_of(consumer.loads,
                           [&](Operand const& load) { return producer_of(load, producer); }) ||
      reads_through_memory(chain, next))
    return std::nullopt;

  auto fused = chain;
  append(fused.passes.back(), consumer);
  fused.passes.insert(fused.passes.end(), next.passes.begin() + 1, next.passes.end());
  fused.cores.insert(fused.cores.end(), next.cores.begin(), next.cores.end());
  fused.statements += next.statements;
  if (next.padding)
    fused.padding = next.padding;

  bool const stores = !next.passes.back().stores.empty();
  if ((stores && !drop_overwritten(fused)) || !within_limits(fused) || has_hazard(fused))
    return std::nullopt;
  return fused;
}

void drop_unseen_stores(Task& task, std::function<bool(Storage const&)> const& is_unseen)
{
  for_each_pass(task, [&](Pass& pass, int) {
    std::erase_if(pass.stores, [&](Store const& store) {
      return store.consumed && is_unseen(*store.target.storage);
    });
  });
}

} // namespace vsip::impl
