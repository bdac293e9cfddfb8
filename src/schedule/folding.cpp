#include "schedule/folding.hpp"

#include "ir/overlap.hpp"
#include "schedule/indexing.hpp"
#include "schedule/padding.hpp"

#include <algorithm>

namespace vsip::impl
{
namespace
{

/// A store of the producer's last stage, and a load of the consumer's first that may read it.
class Link
{
public:
  Link(Task const& producer, Store const& store, Task const& consumer, int load,
       Is_unseen const& is_unseen)
    : producer_(producer), consumer_(consumer), is_unseen_(is_unseen), load_(load),
      written_{store.target, producer.stages.back().shape},
      read_{consumer.stages.front().loads[load], consumer.shape()}
  {}

  std::optional<Task> fold() const
  {
    auto const map = locate(read_, written_);
    if (!map)
      return std::nullopt;
    if (auto const* wrap = consumer_.stages.front().wrap_of(load_))
      return through_wrap(*map, *wrap);
    if (read_.shape.count() != written_.shape.count())
      return !is_only_use()      ? std::nullopt
             : is_map(producer_) ? moving_producer(*map)
                                 : cropping(*map);
    return is_map(producer_) ? moving_producer(*map) : moving_consumer();
  }

private:
  static bool is_map(Task const& task) { return task.primitives.empty(); }

  /// If so, the producer need compute no more than this load reads.
  bool is_only_use() const
  {
    auto const& stores = producer_.stages.back().stores;
    return std::ranges::all_of(stores, [&](Store const& store) {
      return is_unseen_(store) && (store.consumed || store.target == written_.operand);
    });
  }

  std::optional<Task> with_last_stage(std::optional<Stage> stage) const
  {
    if (!stage)
      return std::nullopt;
    auto moved = producer_;
    moved.stages.back() = std::move(*stage);
    return fuse(moved, consumer_, is_unseen_).task;
  }

  std::optional<Task> moving_producer(Index_map const& map) const
  {
    return reads_elsewhere() ? std::nullopt
                             : with_last_stage(reindexed(producer_.stages.back(), map));
  }

  std::optional<Task> moving_consumer() const
  {
    auto const map = is_map(consumer_) ? locate(written_, read_) : std::nullopt;
    auto stage = map ? reindexed(consumer_.stages.front(), *map) : std::nullopt;
    if (!stage)
      return std::nullopt;
    return fuse(producer_, {{std::move(*stage)}, {}, consumer_.statements}, is_unseen_).task;
  }

  /// A transform can leave out the start and the end of each line.
  std::optional<Task> cropping(Index_map const& map) const
  {
    if (!producer_.transform() || !is_map(consumer_) || reads_elsewhere())
      return std::nullopt;
    auto const axis = producer_.transform()->axis;
    auto lines = written_;
    lines.shape.size[axis] = read_.shape.size[axis];
    lines.operand.offset += map.origin[axis] * lines.operand.stride[axis];
    auto stage = overlap(lines, read_) == Overlap::same ? reindexed(producer_.stages.back(), map)
                                                        : std::nullopt;
    if (!stage)
      return std::nullopt;
    auto cropped = producer_;
    cropped.stages.back() = std::move(*stage);
    cropped.skipped_outputs += map.origin[axis];
    return fuse(cropped, consumer_, is_unseen_).task;
  }

  /// The producer's loads wrap round instead.
  std::optional<Task> through_wrap(Index_map const& map, Wrap const& wrap) const
  {
    if (!is_map(producer_) || !is_only_use() || reads_elsewhere(/*counts_twins=*/true))
      return std::nullopt;
    auto stage = reindexed(producer_.stages.back(), map);
    if (stage)
      stage = wrapped_round(std::move(*stage), wrap.shifts);
    if (!stage)
      return std::nullopt;
    auto straight = consumer_;
    auto& first = straight.stages.front();
    std::erase_if(first.wraps, [&](Wrap const& each) { return each.load == load_; });
    for (auto& node : first.nodes)
      if (node.op == Op::wrapped_load && node.argument[0] == load_)
        node.op = Op::load;
    // Its stores would now hold other values, so they must all go.
    for (auto& store : stage->stores)
      store.consumed = true;
    return fuse({{std::move(*stage)}, {}, producer_.statements}, straight, is_unseen_).task;
  }

  /// Whether the consumer has another use for the producer's results, which a producer that is cut
  /// down would no longer serve.
  bool reads_elsewhere(bool counts_twins = false) const
  {
    if (!counts_twins && read_.shape.count() == written_.shape.count())
      return false;
    auto const& last = producer_.stages.back();
    auto const& own = consumer_.stages.front().loads[load_];
    bool found = false;
    for_each_access(consumer_, [&](Access const& access) {
      for (auto const& store : last.stores)
        found |= &access.operand != &own && (!access.writes || !access.is_total) &&
                 overlap(store.target, last.shape, access.operand, access.shape) != Overlap::none;
    });
    return found;
  }

  Task const& producer_;
  Task const& consumer_;
  Is_unseen const& is_unseen_;
  int load_;
  Region written_;
  Region read_;
};

/// Whether the consumer's first stage takes a result of the producer's last, index for index.
bool takes_result(Task const& producer, Task const& consumer)
{
  auto const& last = producer.stages.back();
  auto const& first = consumer.stages.front();
  for (int load = 0; load != std::ssize(first.loads); ++load)
    for (auto const& store : last.stores)
      if (!first.wrap_of(load) &&
          overlap(store.target, last.shape, first.loads[load], first.shape) == Overlap::same)
        return true;
  return false;
}

} // namespace

Fused fold(Task const& producer, Task const& consumer, Is_unseen const& is_unseen)
{
  if (takes_result(producer, consumer))
    return fuse(producer, consumer, is_unseen);
  if (auto padded = fuse_padding(producer, consumer, is_unseen))
    return std::move(*padded);
  auto const loads = std::ssize(consumer.stages.front().loads);
  for (auto const& store : producer.stages.back().stores)
    for (int load = 0; load != loads; ++load)
      if (auto folded = Link(producer, store, consumer, load, is_unseen).fold())
        return std::move(*folded);
  return producer.primitives.empty() || consumer.primitives.empty()
             ? "it reads that result in a way that needs it in memory"
             : "neither is elementwise";
}

} // namespace vsip::impl
