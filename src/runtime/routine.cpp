#include "runtime/routine.hpp"

#include "ir/canonicalise.hpp"
#include "ir/overlap.hpp"
#include "support/trace.hpp"

namespace vsip::impl
{
namespace
{

/// In all the routines of a thread.
constexpr std::size_t most_statements = 8192;

int number_in(auto const& bases, Storage const* storage)
{
  return static_cast<int>(
      std::ranges::find(bases, storage, [](auto& base) { return base.storage; }) - bases.begin());
}

/// Some of those statements must use it.
Batch::Use first_use(Batch const& batch, Statements among, Storage const* storage)
{
  for (;; among &= among - 1)
  {
    auto const statement = std::countr_zero(among);
    auto const& bases = batch.statements[statement]->bases;
    if (auto const slot = number_in(bases, storage); slot != std::ssize(bases))
      return {statement, slot};
  }
}

bool keeps_consumed_store(Task const& task)
{
  bool keeps = false;
  for_each_stage(task, [&](Stage const& stage, int) {
    keeps |= std::ranges::any_of(stage.stores, &Store::consumed);
  });
  return keeps;
}

} // namespace

Routine::Call::Call(Step step, Batch const& batch,
                    std::span<std::pair<int, int> const> value_sources)
  : Step(std::move(step)), work(workload_of(task))
{
  canonicalise(task);
  auto const parameters = parameters_of(task);
  for (auto const& place : parameters.places)
  {
    auto const use = first_use(batch, statements, *place.storage);
    auto const offset = place.operand ? place.operand->offset * size_of(place.operand->type) : 0;
    places_.push_back({place, use, offset - batch[use].origin});
  }
  for (auto const value : parameters.values)
  {
    int label = 0;
    std::memcpy(&label, value.data(), sizeof label);
    values_.push_back({value, value_sources[label].first, value_sources[label].second});
  }
}

void Routine::Call::bind(Batch const& batch)
{
  for (auto const& place : places_)
  {
    auto const& base = batch[place.use];
    *place.storage = base.storage;
    if (place.operand)
      place.operand->offset = (place.offset + base.origin) / size_of(place.operand->type);
  }
  for (auto const& [place, statement, number] : values_)
    std::copy_n(batch.statements[statement]->values[number].begin(), place.size(), place.begin());
}

Routine::Routine(Batch const& batch, Fusion_limits const& limits)
{
  ++counters.plans;
  // Each value is replaced by a label, which shows where the scheduler has put it.
  std::vector<Task> tasks;
  std::vector<std::pair<int, int>> value_sources;
  for (int statement = 0; statement != std::ssize(batch.statements); ++statement)
  {
    auto const parameters = parameters_of(tasks.emplace_back(batch.statements[statement]->task()));
    for (int number = 0; auto const value : parameters.values)
    {
      int const label = static_cast<int>(value_sources.size());
      std::memcpy(value.data(), &label, sizeof label);
      value_sources.emplace_back(statement, number++);
    }
  }
  find_flows(batch, tasks);

  auto const is_dead = [&](Storage const& storage) {
    return batch.slots[number_in(batch.slots, &storage)].is_dead;
  };
  for (auto& step : schedule(std::move(tasks), is_dead, limits))
    calls.emplace_back(std::move(step), batch, value_sources);

  Statements awaited = 0;
  for (auto call = calls.rbegin(); call != calls.rend(); awaited |= call++->after)
    call->is_finished = (call->statements & awaited) != 0 && !keeps_consumed_store(call->task);
  for (auto const& slot : batch.slots)
    find_ties(batch, slot);
}

// Calls that already keep the program's order on a storage do so wherever in it their views lie.
// Then only the uses within a call are tied, and a row may move along a matrix from frame to frame.
void Routine::find_ties(Batch const& batch, Batch::Slot const& slot)
{
  Statements users = 0;
  Statements writers = 0;
  for (int number = 0; auto const* statement : batch.statements)
  {
    if (auto const own = number_in(statement->bases, slot.storage);
        own != std::ssize(statement->bases))
    {
      users |= only(number);
      writers |= statement->form->slots[own].is_written ? only(number) : 0;
    }
    ++number;
  }

  bool keeps_order = !slot.is_dead || writers == 0;
  std::vector<Statements> ancestors;
  for (auto const& call : calls)
  {
    auto before = call.after;
    for (std::size_t earlier = 0; earlier != ancestors.size(); ++earlier)
      if ((calls[earlier].statements & call.after) != 0)
        before |= calls[earlier].statements | ancestors[earlier];
    ancestors.push_back(before);
    for_each_number(call.statements & users, [&](int number) {
      auto const rivals = (only(number) & writers) != 0 ? users : writers;
      keeps_order &= (rivals & (only(number) - 1) & ~call.statements & ~before) == 0;
    });
  }

  for (auto const& call : calls)
    for_each_number(call.statements & users, [&](int number) {
      auto const from = first_use(batch, keeps_order ? call.statements : users, slot.storage);
      auto const to = first_use(batch, only(number), slot.storage);
      if (from.statement != number)
        ties_.push_back({from, to, batch[to].origin - batch[from].origin});
    });
}

bool Routine::fits(Batch const& batch) const
{
  return std::ranges::all_of(ties_, [&](Tie const& tie) {
    return batch[tie.to].origin - batch[tie.from].origin == tie.bytes;
  });
}

void Routine::find_flows(Batch const& batch, std::span<Task const> tasks)
{
  std::vector<Region> read;
  std::vector<Region> written;
  auto const add = [&](std::vector<Flow>& flows, std::vector<Region>& earlier, int statement,
                       Region const& region) -> Flow& {
    auto const* const storage = region.operand.storage;
    auto const slot = number_in(batch.slots, storage);
    auto flow = std::ranges::find(flows, slot, &Flow::slot);
    if (flow == flows.end())
      flow = flows.insert(flow, {slot, statement, 0, 0});
    if (&flows == &outputs)
      flow->statement = statement;
    flow->form_slot = number_in(batch.statements[flow->statement]->bases, storage);
    if (std::ranges::find(earlier, region) == earlier.end())
      flow->bytes = std::min<std::int64_t>(flow->bytes + bytes_in(region), storage->bytes());
    earlier.push_back(region);
    return *flow;
  };

  for (int statement = 0; statement != std::ssize(tasks); ++statement)
  {
    for_each_access(tasks[statement], [&](Access const& access) {
      Region const region{access.operand, access.shape};
      auto const meets = [&](Region const& other) {
        return overlap(region, other) != Overlap::none;
      };
      if ((!access.writes || !access.is_total) && std::ranges::none_of(written, meets))
        add(inputs, read, statement, region);
    });
    for_each_access(tasks[statement], [&](Access const& access) {
      if (access.writes)
        add(outputs, written, statement, {access.operand, access.shape}).writers |= only(statement);
    });
  }
}

Routine& Routines::find(Batch const& batch, std::optional<Fusion_limits> const& limits)
{
  // There is one device, so its limits are always the same.
  key_.assign(1, limits.has_value());
  for (auto const* statement : batch.statements)
  {
    key_.push_back(static_cast<std::int64_t>(statement->form->serial));
    for (auto const& base : statement->bases)
    {
      auto const number = number_in(batch.slots, base.storage);
      key_.push_back(2 * number + batch.slots[number].is_dead);
    }
  }
  if (auto const known = by_key_.find(key_); known != by_key_.end())
    for (auto& routine : known->second)
      if (routine.fits(batch))
        return routine;

  if (statements_ >= most_statements)
  {
    by_key_.clear();
    statements_ = 0;
  }
  statements_ += batch.statements.size();
  return by_key_[key_].emplace_front(batch, limits.value_or(Fusion_limits()));
}

} // namespace vsip::impl
