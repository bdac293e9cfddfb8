#include "runtime/window.hpp"

#include "runtime/choose_side.hpp"
#include "runtime/execute.hpp"
#include "runtime/exposure.hpp"
#include "support/trace.hpp"

#include <boost/scope_exit.hpp>

namespace vsip::impl
{
namespace
{

/// After so much work, what cannot gain by waiting starts, so that it overlaps with the program.
constexpr double patience_in_nanoseconds = 500'000;
/// Of blocks that the program has destroyed, beside a few of the largest.
constexpr std::size_t most_bytes_kept_alive = 1 << 22;

/// The members' numbers within `members`, and back.
Statements packed(Statements some, Statements members)
{
  Statements result = 0;
  for_each_number(
      members, [&, place = 0](int number) mutable { result |= (some >> number & 1U) << place++; });
  return result;
}

Statements unpacked(Statements some, Statements members)
{
  Statements result = 0;
  for_each_number(
      members, [&, place = 0](int number) mutable { result |= (some >> place++ & 1U) << number; });
  return result;
}

bool uses_users_memory(Task const& task)
{
  bool uses = false;
  for_each_access(task, [&](Access const& access) {
    uses |= Tracked_storage::of(*access.operand.storage).may_lose_host_memory();
  });
  return uses;
}

/// The calls with any of those statements, and those that they must follow.
Statements needed_for(Statements wanted, Routine const& routine, bool finished)
{
  Statements needed = 0;
  for (auto call = routine.calls.rbegin(); call != routine.calls.rend(); ++call)
    if ((call->statements & wanted) != 0 || (finished && call->is_finished))
    {
      needed |= call->statements;
      wanted |= call->after;
    }
  return needed;
}

Statements with_followers(Statements statements, Routine const& routine)
{
  for (auto const& call : routine.calls)
    if ((call.after & statements) != 0)
      statements |= call.statements;
  return statements;
}

} // namespace

void Window::record(char const* call, Task task, clvsip::Backend backend, bool launches_soon)
{
  std::scoped_lock const lock(mutex_);
  if (backend != backend_)
    launch(all());
  backend_ = backend;

  bool const may_wait = settings().fusion && !task.reduction();
  auto const roles =
      may_wait && !launches_soon && uses_users_memory(task) ? roles_in(task) : Roles();
  auto statement = forms_.statement_of(call, std::move(task));
  statement.number = ++recorded_;
  keep_within_bounds(*statement.form);
  append(std::move(statement));

  try
  {
    // Asked once the storages know of it: a thread that takes a reference later will launch it.
    if (!may_wait || is_exposed(statements_.back()) || (!roles.empty() && !bind_to_device(roles)))
      launch(only(static_cast<int>(statements_.size()) - 1));
  }
  catch (...)
  {
    // It may point to memory that its caller is about to free.
    if (!statements_.empty() && statements_.back().number == recorded_)
    {
      abandon(only(static_cast<int>(statements_.size()) - 1));
      close_gaps();
    }
    throw;
  }
}

/// Where the program goes back to its oldest form, a frame or a loop's body starts. Cutting there
/// makes each frame's batches those of the last, however long it is.
int Window::place_to_cut() const
{
  int place = window_size / 2;
  auto oldest = UINT64_MAX;
  for (int number = 1; number <= window_size / 4 * 3; ++number)
    if (auto const serial = statements_[number].form->serial;
        serial <= std::min(oldest, statements_[number - 1].form->serial))
    {
      oldest = serial;
      place = number;
    }
  return place;
}

void Window::keep_within_bounds(Form const& next)
{
  if (keeps_too_much_alive())
    return launch(all());
  if (statements_.size() == window_size)
  {
    nanoseconds_recorded_ = 0;
    return launch(first_statements(place_to_cut()));
  }

  // A launch in the middle of a frame is followed by one at its end, for the reason above.
  bool const goes_back = !statements_.empty() && next.serial <= statements_.back().form->serial;
  if (backend_ != clvsip::Backend::cpu &&
      (nanoseconds_recorded_ > patience_in_nanoseconds || (goes_back && has_cut_a_frame_)))
  {
    nanoseconds_recorded_ = 0;
    has_cut_a_frame_ = !goes_back;
    launch(0, /*finished=*/true);
  }
}

bool Window::keeps_too_much_alive() const
{
  std::size_t total = 0;
  std::size_t largest = 0;
  for (auto const& held : held_)
    if (auto const& storage = held.storage;
        storage.is_sole_owner() && (storage->state() & (Storage::host_stale | Storage::mirrored)) !=
                                       Storage::host_stale) // it has values, and so memory
    {
      total += storage->bytes();
      largest = std::max(largest, storage->bytes());
    }
  return total > std::max(most_bytes_kept_alive, 4 * largest);
}

Window::Held* Window::find(Storage const& storage)
{
  auto const found =
      std::ranges::find(held_, &storage, [](Held const& held) { return held.storage.get(); });
  return found == held_.end() ? nullptr : &*found;
}

void Window::append(Statement statement)
{
  auto const own = only(static_cast<int>(statements_.size()));
  auto const& added = statements_.emplace_back(std::move(statement));
  for (auto slot = added.form->slots.begin(); auto const& base : added.bases)
  {
    auto* held = find(*base.storage);
    if (!held)
      held = &held_.emplace_back(Held{Storage_ref(*base.storage)});
    bool const writes = slot++->is_written;
    if ((writes ? held->writers : held->users) == 0)
      Tracked_storage::of(*base.storage).add_pending(*this, writes ? Use::write : Use::read);
    held->users |= own;
    held->writers |= writes ? own : 0;
  }
  nanoseconds_recorded_ += added.form->work.nanoseconds_on_a_card;
}

/// Programs free admitted memory without releasing it, so a statement that waits must not need it.
/// If the last one is for the device, this uploads what it reads there. False if it must run now.
bool Window::bind_to_device(Roles const& roles)
{
  auto const last = static_cast<int>(statements_.size()) - 1;
  if (backend_ == clvsip::Backend::cpu)
    return false;
  if (backend_ == clvsip::Backend::automatic && !statements_[last].form->belongs_on_device)
  {
    auto const batch = batch_of(connected_to(last));
    if (Side_choice(batch, routine_for(batch), backend_).placement().side == Side::host)
      return false;
  }

  try
  {
    if (!device_is_usable() ||
        (!device().info().has_double && uses_double(statements_[last].task())))
      return false;
    require_fit(roles);
    for (auto const& role : roles)
      if (role.storage->may_lose_host_memory())
      {
        Byte_set coming;
        if (!role.needed.empty())
          for_each_number(find(*role.storage)->writers & ~only(last), [&](int number) {
            auto const earlier = roles_in(statements_[number].task());
            coming =
                coming | std::ranges::find(earlier, role.storage, &Role::storage)->written.set();
          });
        role.storage->upload_ahead(role, coming);
      }
  }
  catch (std::runtime_error const&)
  {
    // Its launch meets the failure again, when no statement that waits holds memory.
    launch(all());
    return true;
  }
  return statements_[last].is_bound_to_device = true;
}

void Window::launch_all()
{
  std::scoped_lock const lock(mutex_);
  launch(all());
}

std::uint64_t Window::recorded()
{
  std::scoped_lock const lock(mutex_);
  return recorded_;
}

void Window::launch_after(std::uint64_t recorded)
{
  std::scoped_lock const lock(mutex_);
  auto const first = std::ranges::upper_bound(statements_, recorded, {}, &Statement::number);
  launch(all() & ~first_statements(static_cast<int>(first - statements_.begin())));
}

void Window::launch_before(Storage const& storage, Use use, Window const* spared)
{
  if (spared == this)
    return;
  std::scoped_lock const lock(mutex_);
  if (auto const* const held = find(storage))
    launch(use == Use::write ? held->users : held->writers);
}

Statements Window::connected_to(int number) const
{
  Statements members = only(number);
  for (Statements before = 0; std::exchange(before, members) != members;)
    for (auto const& held : held_)
      if ((held.users & members) != 0)
        members |= held.users;
  return members;
}

Batch Window::batch_of(Statements members)
{
  Batch batch;
  for_each_number(members, [&](int number) {
    auto& statement = *batch.statements.emplace_back(&statements_[number]);
    for (auto const& base : statement.bases)
      if (std::ranges::find(batch.slots, base.storage, &Batch::Slot::storage) == batch.slots.end())
        batch.slots.push_back({base.storage, find(*base.storage)->storage.is_sole_owner()});
  });
  return batch;
}

Routine& Window::routine_for(Batch const& batch)
{
  std::optional<Fusion_limits> limits;
  if (auto const* const chosen = device_for(batch, backend_))
    limits = {chosen->has_double, chosen->memory_bytes, chosen->argument_bytes};
  return routines_.find(batch, limits);
}

void Window::launch(Statements wanted, bool finished)
{
  BOOST_SCOPE_EXIT_ALL(&) { close_gaps(); };
  for (auto left = finished ? all() : wanted; left != 0;)
  {
    auto const members = connected_to(std::countr_zero(left));
    left &= ~members;
    launch_connected(members, wanted, finished);
  }
}

void Window::launch_connected(Statements members, Statements wanted, bool finished)
{
  auto const batch = batch_of(members);
  auto& routine = routine_for(batch);
  auto const launched = needed_for(packed(wanted, members), routine, finished);
  if (launched == 0)
    return;
  Side_choice const choice(batch, routine, backend_);
  choice.remember(launched);

  for (auto& call : routine.calls)
  {
    if ((call.statements & launched) == 0)
      continue;
    try
    {
      call.bind(batch);
      execute(call, choice.placement(), choice.was_weighed());
    }
    catch (...)
    {
      auto const* const name = batch.statements[std::bit_width(call.statements) - 1]->call;
      abandon(unpacked(with_followers(call.statements, routine), members));
      rethrow_from(name);
    }
    retire(unpacked(call.statements, members));
  }
}

void Window::abandon(Statements statements)
{
  for (auto const& held : held_)
    if ((held.writers & statements) != 0)
      Tracked_storage::of(*held.storage).mark_lost();
  retire(statements);
}

/// A storage that no other statement needs goes at once, so that later calls can have its memory.
// NOLINTNEXTLINE(bugprone-exception-escape): a storage that is held has no puts to commit
void Window::retire(Statements statements) noexcept
{
  retired_ |= statements;
  for (auto held = held_.begin(); held != held_.end();)
  {
    if ((held->users & statements) != 0)
    {
      bool const had_writers = held->writers != 0;
      held->users &= ~statements;
      held->writers &= ~statements;
      if (held->users == 0 || (had_writers && held->writers == 0))
        Tracked_storage::of(*held->storage)
            .remove_pending(*this, held->users == 0 ? Use::read : Use::write);
    }
    if (held->users != 0)
      ++held;
    else
    {
      std::swap(*held, held_.back());
      held_.pop_back();
    }
  }
}

void Window::close_gaps() noexcept
{
  if (retired_ == 0)
    return;
  auto const left = all() & ~retired_;
  for (auto& held : held_)
    std::tie(held.users, held.writers) =
        std::pair(packed(held.users, left), packed(held.writers, left));
  std::erase_if(statements_, [&](Statement const& statement) {
    return (retired_ >> (&statement - statements_.data()) & 1U) != 0;
  });
  retired_ = 0;
  if (statements_.empty())
  {
    nanoseconds_recorded_ = 0;
    has_cut_a_frame_ = false;
  }
}

void flush_before(Storage& storage, Use use, Window const* spared)
{
  for (auto* recorder : Tracked_storage::of(storage).recorders_before(use))
    recorder->launch_before(storage, use, spared);
}

void bound_residency(Storage& storage)
{
  if ((storage.state() & Storage::fragmented) == 0)
    return;
  flush_before(storage, Use::write);
  Tracked_storage::of(storage).defragment();
}

} // namespace vsip::impl
