#include "runtime/placement.hpp"

#include <algorithm>
#include <cmath>

namespace vsip::impl
{
namespace
{

/// After this many crossings, staying must cost eight transfers before one more is risked.
constexpr unsigned max_crossings = 4;

/// The transfers that a side needs, and the part of them that is not forgiven.
struct Moves
{
  double all = 0;
  double owed = 0;
};

class Comparison
{
public:
  Comparison(Task_facts const& facts, Rates const& rates) : facts_(facts), rates_(rates)
  {
    for (auto const& storage : facts.storages)
      if (storage.is_input)
        add_input(storage);
    for (auto const& storage : facts.storages)
      if (storage.is_output)
        add_output(storage);
  }

  Placement choose() const
  {
    auto const waiting = facts_.is_reduction ? rates_.transfer : 0;
    auto const gain =
        rates_.on_host(facts_.work) - rates_.on_device(facts_.work) - waiting + later_gain_;
    bool const goes = gain > to_device_.owed - to_host_.owed;

    auto const moves_avoided = goes ? to_host_.all : to_device_.all;
    Lesson const lesson{moves_avoided == 0 ? 0 : gain / moves_avoided,
                        (gain - returns_) / std::max(1.0, input_bytes_)};
    char const* reason = goes ? "it is faster there" : "it is faster on the CPU";
    if (goes != (gain > 0))
      reason = "a transfer would cost more than it saves";
    else if (goes != (gain > to_device_.all - to_host_.all))
      reason = goes && facts_.work.is_heavy ? "heavy work" : "repeated work is worth a transfer";
    return {goes ? Side::device : Side::host, reason, lesson};
  }

private:
  double transfer_time(Storage_facts const& storage) const
  {
    return rates_.of_transfer(storage.bytes, storage.is_pinned);
  }

  /// Returns what is owed.
  double charge(Moves& moves, Storage_facts const& storage, double pull) const
  {
    auto const crossings = std::min(storage.habits.crossings, max_crossings);
    auto const price = crossings == 0 ? 1 : std::ldexp(0.5, static_cast<int>(crossings));
    // Until shown otherwise, heavy work is taken for the start of a long stay on the device.
    bool const is_trusted = &moves == &to_device_ && facts_.work.is_heavy && crossings == 0;
    auto const owed = is_trusted ? 0 : transfer_time(storage) * std::clamp(price - pull, 0.0, 1.0);
    moves.all += transfer_time(storage);
    moves.owed += owed;
    return owed;
  }

  void add_input(Storage_facts const& storage)
  {
    if (!storage.on_device)
      charge(to_device_, storage, storage.habits.pull);
    if (!storage.on_host)
      charge(to_host_, storage, -storage.habits.pull);
    host_bytes_ += storage.on_device ? 0 : static_cast<double>(storage.bytes);
    input_bytes_ += static_cast<double>(storage.bytes);
    least_pull_ = std::min(least_pull_.value_or(storage.habits.pull), storage.habits.pull);
  }

  /// A result is expected to go the way that the last one in its place did.
  void add_output(Storage_facts const& storage)
  {
    auto const& habits = storage.habits;
    if (habits.worth)
      later_gain_ += std::clamp(*habits.worth, -transfer_time(storage), transfer_time(storage));

    // The program's own reads of values on the host cannot be seen. A few host values, such as
    // a filter's taps, are no sign of them.
    bool const comes_from_host = 4 * host_bytes_ >= input_bytes_;
    bool const may_be_read = storage.has_values
                                 ? storage.on_host && (habits.was_downloaded || storage.is_users ||
                                                       (!habits.worth && comes_from_host))
                                 : comes_from_host;
    if (may_be_read)
      returns_ += charge(to_device_, storage, least_pull_.value_or(0));
  }

  Task_facts const& facts_;
  Rates const& rates_;
  Moves to_device_;
  Moves to_host_;
  double returns_ = 0;
  /// What later tasks gain if the results are on the device.
  double later_gain_ = 0;
  double input_bytes_ = 0;
  /// Of the inputs that only the host has.
  double host_bytes_ = 0;
  std::optional<double> least_pull_;
};

} // namespace

bool may_want_device(Task_facts const& facts, bool device_is_started)
{
  bool const may_gain = !facts.work.is_small || (device_is_started && facts.work.outlasts_a_launch);
  return may_gain || std::ranges::any_of(facts.storages, [](auto const& storage) {
           return !storage.on_host || (storage.is_output && storage.habits.worth > 0);
         });
}

Placement place(Task_facts const& facts, Rates const& rates)
{
  return Comparison(facts, rates).choose();
}

void learn(Habits& habits, Lesson const& lesson, Side side, std::size_t bytes, bool is_also_written)
{
  auto const pull = habits.pull + lesson.pull;
  habits.pull = side == Side::host ? std::max(pull, 0.0) : std::min(pull, 0.0);
  // A task in place says nothing of who takes its result.
  if (habits.is_result && !is_also_written)
    habits.worth = lesson.worth_per_byte * static_cast<double>(bytes);
}

} // namespace vsip::impl
