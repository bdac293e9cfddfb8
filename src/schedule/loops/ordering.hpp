// The order in which a body's statements can each run for all iterations.
#pragma once

#include "schedule/dependencies.hpp"
#include "schedule/loops/body.hpp"

namespace vsip::impl::loops
{

class Ordering
{
public:
  explicit Ordering(int statements) : before_(statements) {}

  /// Some iteration of the first statement must run before some iteration of the second.
  void require(int earlier, int later);
  /// For two touches of one storage, which the iterations share. The first is not the later one.
  void require_between(Touch const&, Touch const&, Body const&);

  /// Whether it depends on itself, and so must run iteration by iteration.
  bool is_in_cycle(int statement) const { return (before_[statement] & only(statement)) != 0; }
  /// Each group is one statement, or all those of a cycle.
  std::vector<Statements> groups() const;

private:
  /// For each statement, all that it depends on, however indirectly.
  std::vector<Statements> before_;
};

/// One task for the statements of a cycle, if they are an elementwise recurrence.
std::optional<Task> recurrence_of(Body&, Statements);

} // namespace vsip::impl::loops
