#include "schedule/scheduler.hpp"

#include "ir/overlap.hpp"
#include "schedule/folding.hpp"

#include <algorithm>
#include <set>

namespace vsip::impl
{
namespace
{

/// Each number of siblings is a kernel of its own to build.
constexpr std::size_t max_sibling_stores = 8;

bool shares_a_load(Stage const& a, Stage const& b)
{
  return std::ranges::any_of(a.loads, [&](Operand const& load) {
    return load.storage && std::ranges::any_of(b.loads, [&](Operand const& other) {
             return overlap(load, a.shape, other, b.shape) == Overlap::same;
           });
  });
}

/// The lines of one block are a loop's, of which there may be any number.
bool write_apart(Stage const& a, Stage const& b)
{
  return std::ranges::none_of(a.stores, [&](Store const& store) {
    return std::ranges::any_of(b.stores, [&](Store const& other) {
      return store.target.storage == other.target.storage &&
             std::abs(store.target.offset - other.target.offset) != 1;
    });
  });
}

bool are_siblings(Task const& a, Task const& b)
{
  auto const& first = a.stages.front();
  auto const& second = b.stages.front();
  return a.primitives.empty() && b.primitives.empty() &&
         first.stores.size() + second.stores.size() <= max_sibling_stores &&
         shares_a_load(first, second) && write_apart(first, second);
}

/// Keeps the steps in an order that their dependencies allow, and merges them two at a time.
class Scheduler
{
public:
  Scheduler(std::vector<Task> statements, std::function<bool(Storage const&)> const& is_dead,
            Fusion_limits const& limits)
    : dependencies_(dependencies_of(statements)), is_dead_(is_dead), limits_(limits)
  {
    for (int number = 0; auto& task : statements)
    {
      for_each_stage(task, [&](Stage& stage, int) {
        for (auto& store : stage.stores)
          store.statement = number;
      });
      steps_.push_back({std::move(task), only(number), dependencies_[number].after});
      join_producers();
      ++number;
    }
    // Last, because a sibling would keep a map from the primitive that it feeds.
    for (std::size_t later = 0; later < steps_.size(); ++later)
      while (join_sibling(later))
      {
      }
    for (auto& step : steps_)
      drop_unseen_stores(step.task, unseen_beyond(step.statements));
  }

  std::vector<Step> take() { return std::move(steps_); }

private:
  Statements sources_of(Step const& step) const
  {
    Statements sources = 0;
    for_each_number(step.statements, [&](int number) { sources |= dependencies_[number].sources; });
    return sources;
  }

  Is_unseen unseen_beyond(Statements statements) const
  {
    return [this, statements](Store const& store) {
      return is_dead_(*store.target.storage) &&
             (dependencies_[store.statement].readers & ~statements) == 0;
    };
  }

  void join_producers()
  {
    // Maps come first: once the step has a primitive before it, they can no longer join.
    for (auto later = steps_.size() - 1; join_producer(later, true) || join_producer(later, false);)
    {
    }
  }

  bool join_producer(std::size_t& later, bool wants_map)
  {
    auto const sources = sources_of(steps_[later]);
    for (auto earlier = later; earlier-- != 0;)
    {
      auto const& producer = steps_[earlier];
      if ((producer.statements & sources) == 0 || producer.task.primitives.empty() != wants_map)
        continue;
      auto* const obstacle = try_merge(earlier, later, fold);
      if (!obstacle)
        return true;
      steps_[later].obstacle = obstacle;
    }
    return false;
  }

  bool join_sibling(std::size_t& later)
  {
    for (auto earlier = later; earlier-- != 0;)
      if (are_siblings(steps_[earlier].task, steps_[later].task) &&
          !try_merge(earlier, later, fuse))
        return true;
    return false;
  }

  /// The statements of the steps between the two that must follow the earlier one.
  Statements followers(std::size_t earlier, std::size_t later) const
  {
    auto found = steps_[earlier].statements;
    for (auto between = earlier + 1; between != later; ++between)
      if ((steps_[between].after & found) != 0)
        found |= steps_[between].statements;
    return found & ~steps_[earlier].statements;
  }

  bool device_bears(Task const& first, Task const& second) const
  {
    if (!limits_.has_double && uses_double(first) != uses_double(second))
      return false;
    std::set<Storage const*> storages;
    auto count = [&, bytes = std::uint64_t{0}](Task const& task) mutable {
      for_each_access(task, [&](Access const& access) {
        if (storages.insert(access.operand.storage).second)
          bytes += access.operand.storage->bytes();
      });
      return bytes;
    };
    // One task's storages must all be there at once. A quarter is left for scratch and tables.
    auto const alone = count(first);
    auto const together = count(second);
    return together == alone || together <= limits_.memory_bytes / 4 * 3;
  }

  /// Returns what is in the way, or else makes `later` the place of the merged step.
  char const* try_merge(std::size_t earlier, std::size_t& later,
                        Fused (*join)(Task const&, Task const&, Is_unseen const&))
  {
    auto& first = steps_[earlier];
    auto& second = steps_[later];
    auto const behind = followers(earlier, later);
    if ((second.after & behind) != 0)
      return "another statement must run between the two";
    if (!device_bears(first.task, second.task))
      return "the device could not run the two as one";
    auto const statements = first.statements | second.statements;
    auto fused = join(first.task, second.task, unseen_beyond(statements));
    if (!fused)
      return fused.obstacle;
    if (std::cmp_greater(argument_cost(fused.task.value()), limits_.argument_bytes / 4 * 3))
      return "the device allows a kernel too few arguments";

    second = {std::move(fused.task.value()), statements, (first.after | second.after) & ~statements,
              first.obstacle};
    auto const begin = steps_.erase(steps_.begin() + static_cast<std::ptrdiff_t>(earlier));
    auto const moved =
        std::stable_partition(begin, steps_.begin() + static_cast<std::ptrdiff_t>(later),
                              [&](Step const& step) { return (step.statements & behind) == 0; });
    later = static_cast<std::size_t>(moved - steps_.begin()) - 1;
    return nullptr;
  }

  std::vector<Dependencies> dependencies_;
  std::function<bool(Storage const&)> const& is_dead_;
  Fusion_limits limits_;
  std::vector<Step> steps_;
};

} // namespace

std::vector<Step> schedule(std::vector<Task> statements,
                           std::function<bool(Storage const&)> const& is_dead,
                           Fusion_limits const& limits)
{
  return Scheduler(std::move(statements), is_dead, limits).take();
}

} // namespace vsip::impl
