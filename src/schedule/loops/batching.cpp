#include "schedule/loops/batching.hpp"

#include "ir/overlap.hpp"
#include "schedule/loops/filters.hpp"
#include "schedule/loops/lifting.hpp"
#include "schedule/loops/scratch.hpp"

namespace vsip::impl::loops
{
namespace
{

/// For the rows of all a loop's scratch, most of which fusion leaves without memory.
constexpr std::int64_t most_scratch_bytes = std::int64_t{1} << 29;

/// Batches the innermost loops of a listing.
class Pass
{
public:
  Pass(Listing const& listing, Workspace& workspace, std::vector<Verdict>& verdicts, bool is_outer)
    : listing_(listing), workspace_(workspace), verdicts_(verdicts), is_outer_(is_outer),
      finder_(listing, workspace.slots)
  {
    workspace.table_capacity = std::ssize(listing.values) * std::int64_t{sizeof(Value_bytes)};
    for (int next = 0; next != listing.size();)
      next = batch_from(next);
    if (result_.size() != 0)
      result_.add(listing, copied_, listing.size());
  }

  Listing take() { return std::move(result_); }

private:
  /// Returns the next statement that may start a loop.
  int batch_from(int first)
  {
    auto const affine = finder_.affine_at(first);
    if (first >= irregular_refused_until_)
      if (auto const irregular = finder_.irregular_at(first, affine))
      {
        auto const [next, obstacle] = attempt(*irregular);
        if (!obstacle)
          return next;
        if (!affine)
          report(*irregular, obstacle);
        irregular_refused_until_ = irregular->end();
      }
    if (!affine || !moves(*affine))
      return affine ? affine->end() : first + 1;
    auto const [next, obstacle] = attempt(*affine);
    if (obstacle)
      report(*affine, obstacle);
    return obstacle ? affine->end() : next;
  }

  /// Batches the loop, or finds that it starts with a later statement. Gives the next to look at.
  std::pair<int, Obstacle> attempt(Loop const& whole)
  {
    auto const starts_later = [&] {
      auto const phase = whole.first == rephased_ ? 0 : finder_.phase_of(whole);
      rephased_ = whole.first + phase;
      return phase != 0;
    };
    // One that ends with a whole body is most likely in phase.
    if (finder_.ends_within_body(whole) && starts_later())
      return {rephased_, nullptr};
    auto const loop = trimmed(whole);
    auto const* const obstacle = batch(loop);
    if (obstacle && starts_later())
      return {rephased_, nullptr};
    if (!obstacle)
      report(loop, nullptr);
    return {loop.end(), obstacle};
  }

  void report(Loop const& loop, Obstacle obstacle)
  {
    auto& verdict = verdicts_.emplace_back(Verdict{{}, loop.iterations, obstacle, is_outer_});
    for (auto const& entry : std::span(listing_.entries).subspan(loop.first, loop.period))
      verdict.patterns.push_back(entry.pattern);
  }

  /// If not, it is the same work again and again, and no loop over lines.
  static bool moves(Loop const& loop)
  {
    return !std::equal(loop.locations(0), loop.locations(1), loop.locations(1),
                       [](Location a, Location b) { return a.offset == b.offset; });
  }

  bool is_local(Loop const& loop, int iteration, int column)
  {
    if (lives_.empty())
    {
      lives_.assign(workspace_.slots.size(), {listing_.size(), 0});
      for (int statement = 0; statement != listing_.size(); ++statement)
        for (auto const [slot, offset] : listing_.locations_of(statement))
          lives_[slot] = {std::min(lives_[slot].first, statement), statement};
    }
    auto const slot = loop.locations(iteration)[column].slot;
    auto const start = loop.first + iteration * loop.period;
    return workspace_.slots.is_dead(slot) && lives_[slot].first >= start &&
           lives_[slot].second < start + loop.period;
  }

  /// Calls `visit` with each column and its place.
  void for_each_column(Loop const& loop, auto const& visit) const
  {
    for (int column = 0;
         auto const& entry : std::span(listing_.entries).subspan(loop.first, loop.period))
      for (auto const& place : entry.pattern->places)
        visit(column++, place);
  }

  static bool stays(Loop const& loop, int column)
  {
    for (int iteration = 1; iteration != (loop.is_affine ? 2 : loop.iterations); ++iteration)
      if (loop.locations(iteration)[column].offset != loop.locations(0)[column].offset)
        return false;
    return true;
  }

  /// Leaves out the iterations whose scratch would be too much, or whose own storages outlive them
  /// as those of the first do not.
  Loop trimmed(Loop loop)
  {
    std::int64_t bytes = 1;
    for_each_column(loop, [&](int column, Pattern::Place const& place) {
      bool const changes_storage = loop.changes_storage(column);
      if (changes_storage || !loop.is_affine || (place.writes && stays(loop, column)))
        bytes += bytes_in(place.region);
      if (!changes_storage || !is_local(loop, 0, column))
        return;
      int local = 1;
      while (local != loop.iterations && is_local(loop, local, column))
        ++local;
      if (local >= fewest_iterations)
        loop.iterations = local;
    });
    loop.iterations = static_cast<int>(std::min<std::int64_t>(
        loop.iterations, std::max<std::int64_t>(fewest_iterations, most_scratch_bytes / bytes)));
    return loop;
  }

  std::optional<Scratch::Series> series_of(Storage const* storage, Loop const& loop)
  {
    for (int column = 0; column != loop.columns(); ++column)
      if (workspace_.slots[loop.locations(0)[column].slot] == storage &&
          loop.changes_storage(column))
      {
        Scratch::Series series{{}, true};
        for (int iteration = 0; iteration != loop.iterations; ++iteration)
        {
          series.slots.push_back(loop.locations(iteration)[column].slot);
          series.is_local &= is_local(loop, iteration, column);
        }
        return series;
      }
    return std::nullopt;
  }

  /// Sorts the body's storages into scratch, and those that the iterations share.
  void analyse(Body& body, std::vector<Scratch>& scratch, Ordering& ordering)
  {
    for (auto rest = touches_of(body); !rest.empty();)
    {
      auto const* const storage = *rest.front().storage;
      auto const is_other = [&](Touch const& touch) { return *touch.storage != storage; };
      std::vector<Touch> touches;
      std::ranges::remove_copy_if(rest, std::back_inserter(touches), is_other);
      std::erase_if(rest, std::not_fn(is_other));

      auto const needs_rows = [&](Touch const& touch) {
        return touch.writes || is_filter_state(body.statements[touch.statement].task, touch);
      };
      auto series = series_of(storage, body.loop);
      if (!series && std::ranges::none_of(touches, needs_rows))
        continue;
      if (std::ranges::none_of(touches, &Touch::step))
        scratch.emplace_back(body, std::move(touches), std::move(series))
            .add_dependencies(ordering);
      else
        for (auto a = touches.begin(); a != touches.end(); ++a)
          for (auto b = a; b != touches.end(); ++b)
            ordering.require_between(*a, *b, body);
    }
    while (std::ranges::any_of(scratch,
                               [&](Scratch& each) { return each.turns_out_serial(ordering); }))
    {
    }
  }

  /// Scratch must end with the last iteration's values. If that iteration runs as it was written,
  /// the rows of the others are never seen again, and fusion can do without them.
  static void leave_last_iteration(Body& body)
  {
    --body.iterations;
    for (auto& [call, task] : body.statements)
      set_iterations(task, body.iterations);
    for (auto& task : body.prologue)
      set_iterations(task, body.iterations);
  }

  Obstacle batch(Loop const& loop)
  {
    Body body{loop, loop.iterations};
    if (auto const* const obstacle = lift(body, workspace_))
      return obstacle;
    split_filter_states(body, workspace_);

    std::vector<Scratch> scratch;
    Ordering ordering(static_cast<int>(body.statements.size()));
    analyse(body, scratch, ordering);
    if (std::ranges::any_of(scratch, &Scratch::misses_last_values))
      leave_last_iteration(body);
    std::vector<std::vector<Task>> before(body.statements.size());
    for (auto& each : scratch)
      if (auto const* const obstacle = each.expand(workspace_, before))
        return obstacle;

    std::vector<Batched> ordered;
    auto const add_copies = [&](std::vector<Task>& tasks) {
      for (auto& task : tasks)
        ordered.push_back({"assignment", std::move(task)});
    };
    add_copies(body.prologue);
    for (auto const group : ordering.groups())
    {
      for_each_number(group, [&](int number) { add_copies(before[number]); });
      auto const first = std::countr_zero(group);
      if (!ordering.is_in_cycle(first))
        ordered.push_back(body.statements[first]);
      else if (auto recurrence = recurrence_of(body, group))
        ordered.push_back({body.statements[first].call, std::move(*recurrence)});
      else
        return "an iteration depends on an earlier one, other than element by element";
    }
    add_copies(body.epilogue);

    result_.add(listing_, copied_, loop.first);
    for (auto const& [kind, slots] : body.stacks)
      result_.add(kind, slots);
    for (auto& [call, task] : ordered)
      result_.add(call, std::move(task), workspace_.patterns, workspace_.slots);
    for (auto const& [kind, slots] : body.unstacks)
      result_.add(kind, slots);
    copied_ = loop.first + body.iterations * loop.period;
    return nullptr;
  }

  Listing const& listing_;
  Workspace& workspace_;
  std::vector<Verdict>& verdicts_;
  bool is_outer_;
  Loop_finder finder_;
  /// For each slot, the first and the last statement that use it.
  std::vector<std::pair<int, int>> lives_;
  int irregular_refused_until_ = 0;
  int rephased_ = -1;

  Listing result_;
  /// The statements before this one are in the result.
  int copied_ = 0;
};

} // namespace

Listing batch_loops(Listing const& listing, Workspace& workspace, std::vector<Verdict>& verdicts)
{
  // Once its inner loops are statements, a nest is a loop like any other.
  auto result = Pass(listing, workspace, verdicts, false).take();
  if (result.size() >= fewest_iterations)
    if (auto outer = Pass(result, workspace, verdicts, true).take(); outer.size() != 0)
      return outer;
  return result;
}

} // namespace vsip::impl::loops
