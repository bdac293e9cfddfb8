#include "schedule/loops/filters.hpp"

#include "schedule/indexing.hpp"

namespace vsip::impl::loops
{
namespace
{

bool is_state_shared(Storage const* state, Body const& body, Slots const& slots)
{
  for (int column = 0; column != body.loop.columns(); ++column)
    if (slots[body.loop.locations(0)[column].slot] == state)
      return !body.loop.changes_storage(column);
  return false;
}

} // namespace

void split_filter_states(Body& body, Workspace& workspace)
{
  for (auto each = body.statements.begin(); each != body.statements.end(); ++each)
  {
    auto& task = each->task;
    if (!task.first_as<primitive::Fir>())
      continue;
    auto& fir = std::get<primitive::Fir>(task.primitives.front());
    if (!fir.primed || !is_state_shared(fir.next_history, body, workspace.slots))
      continue;
    auto const state = with_outer_dimension(writing(fir.next_history, fir.type).region, 1);
    auto const order = line_length(state.shape);
    auto const& input = task.stages.front();
    if (order == 0 || order > line_length(input.shape) || !input.wraps.empty())
      continue;

    auto end = rest_of(input, 1, line_length(input.shape) - order);
    end.stores.push_back({state.operand, std::exchange(end.feed, std::nullopt).value()});
    fir.next_history = workspace.temporary(order * size_of(fir.type));
    each = std::next(body.statements.insert(each, {each->call, {{std::move(end)}}}));
  }
}

Obstacle give_rows_to_filter(Task& task, Touch const& touch)
{
  auto& fir = std::get<primitive::Fir>(task.primitives.front());
  if (touch.storage != &fir.taps)
    return nullptr;
  fir.has_taps_by_line = true;
  return task.shape().rank == 2 && fir.interpolation == 1 && touch.line.shape.count() == fir.length
             ? nullptr
             : "its filters have taps of their own, and resample or have several channels";
}

bool is_filter_state(Task const& task, Touch const& touch)
{
  return !touch.operand && touch.storage != &task.first_as<primitive::Fir>()->taps;
}

bool is_unused_state(Task const& task, Touch const& touch)
{
  return is_filter_state(task, touch) && !touch.writes && !task.first_as<primitive::Fir>()->primed;
}

} // namespace vsip::impl::loops
