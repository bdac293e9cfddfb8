#include "runtime/form.hpp"

#include "ir/types.hpp"

namespace vsip::impl
{
namespace
{

constexpr std::size_t most_forms = 4096;

/// Takes the parameters out of the task.
Form form_of(Task task, Statement& statement)
{
  Form form{std::move(task), {}, {}};
  auto const parameters = parameters_of(form.task);
  auto& bases = statement.bases;
  for (auto const& [storage, operand] : parameters.places)
  {
    auto const offset = operand ? operand->offset * size_of(operand->type) : 0;
    auto base = std::ranges::find(bases, *storage, &Base::storage);
    if (base == bases.end())
    {
      base = bases.insert(base, {*storage, offset});
      form.slots.push_back({(*storage)->bytes()});
    }
    form.slot_numbers.push_back(static_cast<int>(base - bases.begin()));
    if (operand)
      operand->offset = offset - base->origin; // in bytes, since a storage may have several types
    *storage = any_storage();
  }
  for (auto const value : parameters.values)
  {
    std::ranges::copy(value, statement.values.emplace_back().begin());
    std::ranges::fill(value, std::byte());
  }
  return form;
}

std::size_t hash_of(Form const& form)
{
  auto hash = hash_of(form.task);
  for (auto const& slot : form.slots)
    hash = 31 * hash + slot.bytes;
  return hash;
}

bool are_alike(Form const& a, Form const& b)
{
  return a.slot_numbers == b.slot_numbers && a.task == b.task &&
         std::ranges::equal(a.slots, b.slots, {}, &Form::Slot::bytes, &Form::Slot::bytes);
}

} // namespace

Task Statement::task() const
{
  auto task = form->task;
  auto const parameters = parameters_of(task);
  for (auto number = form->slot_numbers.begin(); auto const& [storage, operand] : parameters.places)
  {
    auto const& base = bases[*number++];
    *storage = base.storage;
    if (operand)
      operand->offset = (operand->offset + base.origin) / size_of(operand->type);
  }
  for (auto next = values.begin(); auto const value : parameters.values)
    std::copy_n(next++->begin(), value.size(), value.begin());
  return task;
}

Statement Forms::statement_of(char const* call, Task task)
{
  Statement statement{call, {}, {}, {}};
  auto form = form_of(std::move(task), statement);
  auto const hash = hash_of(form);
  for (auto [known, end] = by_hash_.equal_range(hash); known != end; ++known)
    if (are_alike(*known->second, form))
    {
      statement.form = known->second;
      return statement;
    }

  auto& fresh = *(statement.form = std::make_shared<Form>(std::move(form)));
  fresh.serial = ++last_serial_;
  auto const whole = statement.task();
  fresh.work = workload_of(whole);
  for_each_access(whole, [&](Access const& access) {
    auto const base = std::ranges::find(statement.bases, access.operand.storage, &Base::storage);
    if (base == statement.bases.end())
      throw std::logic_error("clVSIP: a primitive uses a storage that it does not list");
    fresh.slots[base - statement.bases.begin()].is_written |= access.writes;
  });
  if (by_hash_.size() == most_forms)
    by_hash_.clear();
  by_hash_.emplace(hash, statement.form);
  return statement;
}

} // namespace vsip::impl
