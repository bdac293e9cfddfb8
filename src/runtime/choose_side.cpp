#include "runtime/choose_side.hpp"

#include "runtime/memory/tracked_storage.hpp"
#include "runtime/tuning.hpp"

namespace vsip::impl
{
namespace
{

using clvsip::Backend;

bool may_gain(Workload const& work)
{
  return !work.is_small || (work.outlasts_a_launch && device_is_started());
}

bool is_brief_and_new(Batch const& batch)
{
  return std::ranges::all_of(batch.statements, [](Statement const* statement) {
    return statement->form->work.is_brief && !statement->form->was_launched;
  });
}

bool cannot_repay_a_start(Batch const& batch)
{
  return !device_is_started() && is_brief_and_new(batch);
}

} // namespace

clvsip::Device_info const* device_for(Workload const& work, Backend backend)
{
  if (backend != Backend::opencl && !may_gain(work))
    return nullptr;
  auto const& chosen = device_for(backend);
  return chosen ? &*chosen : nullptr;
}

clvsip::Device_info const* device_for(Batch const& batch, Backend backend)
{
  if (backend != Backend::opencl && cannot_repay_a_start(batch))
    return nullptr;
  for (auto const* statement : batch.statements)
    if (auto const* const chosen = device_for(statement->form->work, backend))
      return chosen;
  return nullptr;
}

bool must_stay_on_host(std::int64_t elements, Backend backend)
{
  return backend == Backend::cpu || (elements >= small_elements && !device_for(backend));
}

bool is_bound_for_device(Workload const& work, Backend backend)
{
  bool const is_forced = backend == Backend::opencl;
  auto const* const chosen =
      (work.is_heavy && !work.is_brief) || is_forced ? device_for(work, backend) : nullptr;
  if (!chosen || is_forced)
    return chosen != nullptr;
  auto const& rates = tuning_for(*chosen).rates;
  return rates.on_device(work) < rates.on_host(work);
}

Side_choice::Side_choice(Batch const& batch, Routine const& routine, Backend backend)
  : batch_(batch), routine_(routine)
{
  if (backend == Backend::cpu)
    placement_ = {Side::host, "the backend is cpu"};
  else if (backend == Backend::opencl)
    placement_ = {Side::device, "the backend is opencl", true};
  else if (std::ranges::none_of(routine.calls, may_gain, &Routine::Call::work) &&
           reads_only_host_values())
    placement_ = {Side::host, "small work"};
  else if (cannot_repay_a_start(batch))
    placement_ = {Side::host, brief_and_new};
  // The data may be on a device that `auto` would not pick; it then comes back.
  else if (auto const& chosen = device_for(backend))
    weigh(tuning_for(*chosen).rates);
  else
    placement_ = {Side::host, "there is no GPU"};

  if (placement_.side == Side::host &&
      std::ranges::any_of(batch.statements, &Statement::is_bound_to_device))
    placement_ = {Side::device, "its input was uploaded at the call"};
}

bool Side_choice::reads_only_host_values() const
{
  return std::ranges::none_of(routine_.inputs, [&](Routine::Flow const& input) {
    constexpr unsigned partly_on_device = Storage::host_stale | Storage::mirrored;
    return (batch_.slots[input.slot].storage->state() & partly_on_device) == partly_on_device;
  });
}

Form::Slot& Side_choice::slot_of(Routine::Flow const& flow) const
{
  return batch_.statements[flow.statement]->form->slots[flow.form_slot];
}

std::size_t Side_choice::reader_of(Routine::Flow const& flow) const
{
  auto const& statement = *batch_.statements[flow.statement];
  return boost::hash_value(std::pair(statement.form.get(), statement.bases[flow.form_slot].origin));
}

void Side_choice::weigh(Rates const& rates)
{
  demand_.is_brief_and_new = is_brief_and_new(batch_);
  for (auto const& call : routine_.calls)
  {
    demand_.host_time += rates.on_host(call.work);
    demand_.device_time +=
        rates.on_device(call.work) + (call.task.reduction() ? rates.transfer : 0);
    demand_.is_heavy |= call.work.is_heavy;
  }
  for (auto const& flow : routine_.inputs)
  {
    auto& input = demand_.inputs.emplace_back(Tracked_storage::of(*batch_.slots[flow.slot].storage)
                                                  .as_input(flow.bytes, reader_of(flow)));
    input.is_repeated = batch_.statements[flow.statement]->form->was_placed;
    if (input.origin == Input::Origin::program && slot_of(flow).was_fresh)
      input.origin = Input::Origin::program_each_time;
  }
  for (auto const& flow : routine_.outputs)
  {
    auto& output = demand_.outputs.emplace_back(
        Tracked_storage::of(*batch_.slots[flow.slot].storage).as_output(flow.bytes));
    if (batch_.slots[flow.slot].is_dead)
      output.expected = Fate();
    else if (auto const& fate = slot_of(flow).fate; fate && !output.expected)
      output.expected = {fate->bytes_read_on_host, fate->consumers_gain};
  }
  placement_ = balance_.emplace(demand_, rates).choice();
}

void Side_choice::remember(Statements launched) const
{
  for_each_number(launched,
                  [&](int number) { batch_.statements[number]->form->was_launched = true; });
  if (!balance_)
    return;
  auto const storage_of = [&](Routine::Flow const& flow) -> auto& {
    return Tracked_storage::of(*batch_.slots[flow.slot].storage);
  };
  for (auto input = demand_.inputs.begin(); auto const& flow : routine_.inputs)
  {
    if ((launched & only(flow.statement)) != 0)
    {
      slot_of(flow).was_fresh = input->origin == Input::Origin::program ||
                                input->origin == Input::Origin::program_each_time;
      storage_of(flow).note_placed_read(reader_of(flow), balance_->gain_for_producer(*input));
    }
    ++input;
  }

  for_each_number(launched, [&](int number) {
    auto const& statement = *batch_.statements[number];
    auto& form = *statement.form;
    form.was_placed = true;
    form.belongs_on_device = placement_.side == Side::device && balance_->steady_gain() > 0;
  });

  // The last write that is launched may not be the batch's last.
  for (auto output = demand_.outputs.begin(); auto const& flow : routine_.outputs)
  {
    auto const gain = balance_->gain_for_consumer(*output++);
    if ((launched & flow.writers) == 0)
      continue;
    auto const& statement = *batch_.statements[std::bit_width(launched & flow.writers) - 1];
    auto const base = std::ranges::find(statement.bases, &storage_of(flow), &Base::storage);
    auto& fate = statement.form->slots[base - statement.bases.begin()].fate;
    if (!fate)
      fate = std::make_shared<Shared_fate>();
    fate->bytes_read_on_host = 0;
    fate->consumers_gain = 0;
    storage_of(flow).note_placed_write(fate, gain);
  }
}

} // namespace vsip::impl
