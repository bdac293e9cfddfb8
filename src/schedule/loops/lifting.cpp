#include "schedule/loops/lifting.hpp"

#include "ir/overlap.hpp"
#include "ir/postfix.hpp"
#include "schedule/fusion.hpp"

#include <numeric>

namespace vsip::impl::loops
{
namespace
{

void add_outer_dimension(Task& task, int iterations)
{
  for_each_stage(task, [&](Stage& stage, int) {
    for_each_operand(
        stage, [](Operand& operand) { operand = with_outer_dimension({operand, {}}, 1).operand; });
    stage.shape = with_outer_dimension({{}, stage.shape}, iterations).shape;
  });
  for (auto& primitive : task.primitives)
    std::visit(
        []<typename Kind>(Kind& kind) {
          if constexpr (Batches<Kind>)
            kind.add_outer_dimension();
        },
        primitive);
}

/// Has the stage read that column of the loop's values in place of a constant, if it changes.
void tabulate(Stage& stage, int constant, Body const& body, int column, Workspace& workspace)
{
  auto const value = [&](int iteration) -> auto& { return body.loop.values(iteration)[column]; };
  int alike = 1;
  while (alike != body.iterations && value(alike) == value(0))
    ++alike;
  if (alike == body.iterations)
    return;

  auto const type = stage.constants[constant].type;
  auto [next, operand] = workspace.table(type, body.iterations);
  for (int iteration = 0; iteration != body.iterations; ++iteration)
    next = std::copy_n(value(iteration).begin(), size_of(type), next);
  for (auto& node : stage.nodes)
    if (node.op == Op::constant && node.argument[0] == constant)
      node = {Op::load, type, 0, {static_cast<int>(stage.loads.size())}};
  stage.loads.push_back(operand);
}

/// The lines of one column, at offsets with no constant step.
class Irregular_lines
{
public:
  Irregular_lines(Touch const& touch, Loop const& loop, int column)
    : touch_(touch), all_(touch.line)
  {
    for (int iteration = 0; iteration != loop.iterations; ++iteration)
      offsets_.push_back(loop.locations(iteration)[column].offset);
    auto const [least, greatest] = std::ranges::minmax(offsets_);
    std::int64_t step = 0;
    for (auto const offset : offsets_)
      if (step == 0 || (offset - least) % step != 0)
        step = std::gcd(step, offset - least);
    all_.operand.offset = least;
    all_.operand.stride[0] = step;
    all_.shape.size[0] = (greatest - least) / step + 1;
  }

  Touch const& touch() const { return touch_; }
  /// The evenly spaced lines among which they are.
  Region const& all() const { return all_; }

  /// Whether they are enough of those to be worth bringing all to the device.
  bool are_many() const
  {
    constexpr std::int64_t greatest_waste = 8;
    auto const [first, last] = reach_of(all_.operand, all_.shape);
    return std::min(bytes_in(all_), (last - first + 1) * size_of(all_.operand.type)) <=
           greatest_waste * std::ssize(offsets_) * bytes_in(touch_.line);
  }

  bool covers_all() const
  {
    if (all_.shape.size[0] > std::ssize(offsets_))
      return false;
    std::vector<bool> is_used(all_.shape.size[0]);
    for (auto const offset : offsets_)
      is_used[number_of(offset)] = true;
    return std::ranges::find(is_used, false) == is_used.end();
  }

  bool are_distinct() const
  {
    Touch const sorted{.statement = 0, .storage = {}, .operand = {}, .line = all_, .writes = true};
    return all_.shape.size[0] == std::ssize(offsets_) &&
           overlap(sorted.lines(0, 1), sorted.lines(1, std::ssize(offsets_) - 1)) == Overlap::none;
  }

  void redirect(Body& body, Workspace& workspace) const
  {
    auto const line = without_broadcasts(touch_.lines(0, body.iterations));
    auto const type = line.operand.type;
    Region inner{
        packed_operand(workspace.temporary(line.shape.count() * size_of(type)), type, line.shape),
        line.shape};
    if (touch_.writes)
    {
      // If the last iteration is left to run later, its line takes any values until then.
      std::vector<std::int64_t> starts(offsets_.size());
      for (int iteration = 0; iteration != body.iterations; ++iteration)
        starts[number_of(offsets_[iteration])] = iteration * inner.operand.stride[0];
      body.epilogue.push_back(gather(all_, inner, starts, /*is_sparse=*/false, workspace));
    }
    else
      body.prologue.push_back(gather(inner, all_, offsets_, !covers_all(), workspace));
    for (int d = 1; d != line.shape.rank; ++d)
      inner.operand.stride[d] *= line.operand.stride[d] != 0;
    *touch_.operand = inner.operand;
  }

private:
  std::int64_t number_of(std::int64_t offset) const
  {
    return (offset - all_.operand.offset) / all_.operand.stride[0];
  }

  /// Line n of the target is the source's that starts at element `starts[n]` of its storage.
  static Task gather(Region const& target, Region const& source,
                     std::span<std::int64_t const> starts, bool is_sparse, Workspace& workspace)
  {
    auto const [room, start] = workspace.table(Type::i64, static_cast<int>(starts.size()));
    std::ranges::copy(std::as_bytes(starts), room);
    Operand along{nullptr, Type::i64, 0, source.operand.stride};
    along.stride[0] = 0;
    return {{input_stage(Postfix(Op::add, Type::i64, {start, along}).over(target.shape)),
             output_stage(target)},
            {primitive::Gather{source.operand.type, source, is_sparse}}};
  }

  Touch touch_;
  Region all_;
  std::vector<std::int64_t> offsets_;
};

bool has_constant_step(Loop const& loop, int column, std::int64_t step)
{
  for (int iteration = 2; !loop.is_affine && iteration != loop.iterations; ++iteration)
    if (loop.locations(iteration)[column].offset !=
        loop.locations(0)[column].offset + iteration * step)
      return false;
  return true;
}

/// `columns` has each irregular operand with its column.
Obstacle reorder_lines(Body& body, std::span<std::pair<Operand const*, int> const> columns,
                       Workspace& workspace)
{
  auto const touches = touches_of(body);
  std::vector<Irregular_lines> irregular;
  std::vector<Region> reaches;
  for (auto const& touch : touches)
  {
    auto const column = std::ranges::find(columns, touch.operand, [](auto& c) { return c.first; });
    reaches.push_back(column == columns.end()
                          ? touch.lines(0, body.loop.iterations)
                          : irregular.emplace_back(touch, body.loop, column->second).all());
  }
  for (auto const& lines : irregular)
  {
    auto const& own = lines.touch();
    if (own.writes ? !lines.covers_all() || !lines.are_distinct() : !lines.are_many())
      return "it skips or rewrites lines irregularly";
    for (auto reach = reaches.begin(); auto const& other : touches)
      if (overlap(lines.all(), *reach++) != Overlap::none && other.operand != own.operand &&
          (own.writes || other.writes))
        return "it reads and writes the same lines in an irregular order";
  }
  for (auto const& lines : irregular)
    lines.redirect(body, workspace);
  return nullptr;
}

} // namespace

Obstacle obstacle_to_lifting(Task const& task)
{
  auto const batches = []<typename Kind>(Kind const&) { return Batches<Kind>; };
  for (auto const& primitive : task.primitives)
    if (!std::visit(batches, primitive))
      return "one of its operations has no batched form";
  auto const* const fir = task.first_as<primitive::Fir>();
  // The state of a filter's lines is in their order, which is settled only if they have one index.
  bool const has_lines_in_order = fir && (fir->is_streaming() || fir->has_taps_by_line);
  if (task.shape().rank >= (has_lines_in_order ? 2 : VSIP_MAX_DIMENSION) ||
      task.stages.back().shape.rank == 0)
    return "its statements have too many dimensions";
  return task.stages.back().shape.count() == 0 ? "one of its statements has no result" : nullptr;
}

Obstacle lift(Body& body, Workspace& workspace)
{
  auto const& loop = body.loop;
  std::vector<std::pair<Operand const*, int>> irregular;
  int column = 0;
  body.statements.reserve(loop.period);
  for (int statement = loop.first; statement != loop.first + loop.period; ++statement)
  {
    auto& [call, task] =
        body.statements.emplace_back(Batched{loop.listing->entries[statement].pattern->call,
                                             loop.listing->task_of(statement, workspace.slots)});
    if (auto const* const obstacle = obstacle_to_lifting(task))
      return obstacle;
    add_outer_dimension(task, body.iterations);
    for (auto const& [storage, operand] : parameters_of(task).places)
    {
      if (operand)
      {
        operand->stride[0] = loop.locations(1)[column].offset - operand->offset;
        if (!has_constant_step(loop, column, operand->stride[0]))
          irregular.emplace_back(operand, column);
      }
      ++column;
    }
  }
  if (!irregular.empty())
    if (auto const* const obstacle = reorder_lines(body, irregular, workspace))
      return obstacle;

  // No primitive that batches has a value of its own, so the constants are all of them.
  column = 0;
  for (auto& [call, task] : body.statements)
  {
    for_each_stage(task, [&](Stage& stage, int) {
      for (int constant = 0; constant != std::ssize(stage.constants); ++constant)
        tabulate(stage, constant, body, column++, workspace);
    });
    if (!within_limits(task))
      return "a kernel would be too large";
  }
  return nullptr;
}

} // namespace vsip::impl::loops
