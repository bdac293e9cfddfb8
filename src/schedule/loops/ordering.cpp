#include "schedule/loops/ordering.hpp"

#include "ir/overlap.hpp"
#include "schedule/fusion.hpp"

namespace vsip::impl::loops
{
namespace
{

bool meet(Region const& a, Region const& b) { return overlap(a, b) != Overlap::none; }

bool keep_their_distance(Touch const& a, Touch const& b)
{
  return a.step() * size_of(a.line.operand.type) == b.step() * size_of(b.line.operand.type);
}

/// Whether `b` may touch in some iteration what `a` did in an earlier one.
bool meets_later(Touch const& a, Touch const& b, int iterations)
{
  return meet(a.lines(0, keep_their_distance(a, b) ? 1 : iterations - 1),
              b.lines(1, iterations - 1));
}

/// Whether one work-item for each element of a line can do both, in every iteration.
bool stay_with_an_element(Touch const& write, Touch const& other, int iterations)
{
  if (!meet(write.lines(0, iterations), other.lines(0, iterations)))
    return true;
  auto const& target = write.line.operand;
  if (write.step() != 0 && meets_later(write, write, iterations))
    return false;
  // The first turn reads a line from before the loop, which no turn may write.
  return other.line.operand == target ||
         (!other.writes &&
          primitive::Serial{target.type, 0}.is_carried(other.line.operand, target) &&
          !meet(other.line, write.lines(0, iterations)));
}

} // namespace

void Ordering::require(int earlier, int later)
{
  auto const gained = before_[earlier] | only(earlier);
  for (int statement = 0; statement != std::ssize(before_); ++statement)
    if (statement == later || (before_[statement] & only(later)) != 0)
      before_[statement] |= gained;
}

void Ordering::require_between(Touch const& a, Touch const& b, Body const& body)
{
  auto const iterations = body.iterations;
  if ((!a.writes && !b.writes) || !meet(a.lines(0, iterations), b.lines(0, iterations)))
    return;
  bool const is_one_statement = a.statement == b.statement;
  // Any statement but a recurrence reads all its input before it writes.
  bool const keeps_order_itself =
      is_one_statement && !a.writes && body.statements[a.statement].task.reads() != Reads::in_turn;
  if (!is_one_statement && (!keep_their_distance(a, b) || meet(a.line, b.line)))
    require(a.statement, b.statement);
  if (!keeps_order_itself && meets_later(a, b, iterations))
    require(a.statement, b.statement);
  if (meets_later(b, a, iterations))
    require(b.statement, a.statement);
}

std::vector<Statements> Ordering::groups() const
{
  auto const count = static_cast<int>(before_.size());
  std::vector<Statements> all;
  Statements done = 0;
  for (int next = 0; next != count;)
  {
    auto group = only(next);
    for_each_number(before_[next], [&](int other) {
      group |= (before_[other] & only(next)) != 0 ? only(other) : 0;
    });
    if ((done & group) != 0 || (before_[next] & ~done & ~group) != 0)
      ++next;
    else
    {
      done |= all.emplace_back(group);
      next = 0;
    }
  }
  return all;
}

std::optional<Task> recurrence_of(Body& body, Statements members)
{
  auto touches = touches_of(body);
  std::erase_if(touches, [&](Touch const& each) { return (members & only(each.statement)) == 0; });
  for (auto const& write : touches)
    for (auto const& other : touches)
      if (write.writes && !stay_with_an_element(write, other, body.iterations))
        return std::nullopt;

  std::optional<Task> turn;
  for (; members != 0; members &= members - 1)
  {
    auto const number = std::countr_zero(members);
    auto next = body.statements[number].task;
    if (!next.primitives.empty() || !next.stages.front().wraps.empty())
      return std::nullopt;
    set_iterations(next, 1);
    for (auto& store : next.stages.front().stores)
      store.statement = number;
    turn = turn ? fuse(*turn, next, [](Store const&) { return false; }).task
                : checked(std::move(next)).task;
    if (!turn)
      return std::nullopt;
  }

  auto& stage = turn.value().stages.front();
  primitive::Serial const serial{stage.stores.front().target.type, 0};
  // The next turn needs a carried value, whoever else can see it.
  for (auto& store : stage.stores)
    for (auto const& load : stage.loads)
      store.consumed &= !serial.is_carried(load, store.target);
  set_iterations(*turn, body.iterations);
  turn->primitives.emplace_back(serial);
  return turn;
}

} // namespace vsip::impl::loops
