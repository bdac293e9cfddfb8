// A thread's statements that have been recorded and not yet launched.
#pragma once

#include "runtime/memory/tracked_storage.hpp"
#include "runtime/routine.hpp"

namespace vsip::impl
{

/// Only its own thread records in a window, but any thread may launch it.
class Window final : public Recorder
{
public:
  Window() : Recorder(*this) {}

  /// No other thread may have conflicting work on the task's storages. If the caller
  /// `launches_soon`, the statement may wait although it needs the user's memory.
  void record(char const* call, Task, clvsip::Backend, bool launches_soon = false);
  /// How many statements it has ever taken.
  std::uint64_t recorded();

  void launch_all();
  /// Launches those that came after so many.
  void launch_after(std::uint64_t recorded);
  void launch_before(Storage const&, Use, Window const* spared) override;

private:
  /// The window has one reference to each storage, so a sole owner means that the user has let go.
  struct Held
  {
    Storage_ref storage;
    Statements users = 0;
    Statements writers = 0;
  };

  Statements all() const { return first_statements(static_cast<int>(statements_.size())); }
  Held* find(Storage const&);

  void keep_within_bounds(Form const& next);
  int place_to_cut() const;
  bool keeps_too_much_alive() const;
  void append(Statement);
  bool bind_to_device(Roles const&);

  Statements connected_to(int number) const;
  Batch batch_of(Statements);
  Routine& routine_for(Batch const&);
  /// Those statements, and all that they must follow. With `finished`, also all calls that are so.
  void launch(Statements wanted, bool finished = false);
  void launch_connected(Statements members, Statements wanted, bool finished);
  void abandon(Statements);
  void retire(Statements) noexcept;
  void close_gaps() noexcept;

  Mutex mutex_;
  clvsip::Backend backend_{};
  std::vector<Statement> statements_;
  /// Those that have been launched, and are still in `statements_`.
  Statements retired_ = 0;
  std::uint64_t recorded_ = 0;
  bool has_cut_a_frame_ = false;
  std::vector<Held> held_;
  /// Roughly, on a device, since the last look for finished calls.
  double nanoseconds_recorded_ = 0;

  Forms forms_;
  Routines routines_;
};

/// Launches what must come before this use of the storage, except for what is then in `spared`.
void flush_before(Storage&, Use, Window const* spared = nullptr);
/// Call before a new use of the storage, when the program is sure to have its memory still.
void bound_residency(Storage&);

} // namespace vsip::impl
