#include "schedule/placement.hpp"

#include <algorithm>
#include <cmath>

namespace vsip::impl
{
namespace
{

/// After this many crossings, staying must cost eight transfers before one more is risked.
constexpr double max_crossings = 4;

/// The transfers that a side needs, and the part of them that is not forgiven.
struct Moves
{
  double all = 0;
  double charged = 0;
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
    bool const goes = gain > to_device_.charged - to_host_.charged;

    auto const moves_avoided = goes ? to_host_.all : to_device_.all;
    Usage_sample const sample{moves_avoided == 0 ? 0 : gain / moves_avoided,
                              (gain - returns_) / std::max(1.0, input_bytes_)};
    char const* reason = goes ? "it is faster there" : "it is faster on the CPU";
    if (goes != (gain > 0))
      reason = "a transfer would cost more than it saves";
    else if (goes != (gain > to_device_.all - to_host_.all))
      reason = goes && facts_.work.is_heavy ? "heavy work" : "repeated work is worth a transfer";
    return {goes ? Side::device : Side::host, reason, sample};
  }

private:
  double transfer_time(Storage_facts const& storage, std::int64_t bytes) const
  {
    return rates_.of_transfer(static_cast<std::size_t>(bytes), storage.is_pinned);
  }

  /// Returns what is charged. A transfer that every repetition needs is never forgiven.
  double charge(Moves& moves, Storage_facts const& storage, std::int64_t bytes, double affinity,
                bool recurs = false) const
  {
    auto const crossings = std::min(std::round(storage.usage.crossings), max_crossings);
    auto const price = crossings == 0 ? 1 : std::exp2(crossings - 1);
    // Until shown otherwise, heavy work is taken for the start of a long stay on the device.
    bool const is_trusted = &moves == &to_device_ && facts_.work.is_heavy && crossings == 0;
    auto const share = recurs ? 1 : is_trusted ? 0 : std::clamp(price - affinity, 0.0, 1.0);
    auto const time = transfer_time(storage, bytes);
    moves.all += time;
    moves.charged += time * share;
    return time * share;
  }

  void add_input(Storage_facts const& storage)
  {
    if (storage.device_lacks != 0)
      charge(to_device_, storage, storage.device_lacks, storage.usage.affinity,
             storage.is_written_unseen);
    if (storage.host_lacks != 0)
      charge(to_host_, storage, storage.host_lacks, -storage.usage.affinity);
    host_bytes_ += static_cast<double>(storage.device_lacks);
    input_bytes_ += static_cast<double>(storage.bytes);
    least_affinity_ =
        std::min(least_affinity_.value_or(storage.usage.affinity), storage.usage.affinity);
  }

  /// A result is expected to go the way that the last one in its place did.
  void add_output(Storage_facts const& storage)
  {
    auto const& usage = storage.usage;
    if (auto const most = transfer_time(storage, storage.bytes);
        usage.worth && !storage.is_written_unseen)
      later_gain_ += std::clamp(*usage.worth, -most, most);

    // The program's own reads of values on the host cannot be seen. A few host values, such as
    // a filter's taps, are no sign of them.
    bool const comes_from_host = 4 * host_bytes_ >= input_bytes_;
    bool const may_be_read =
        storage.has_values ? storage.host_lacks == 0 && (usage.was_downloaded || storage.is_users ||
                                                         (!usage.worth && comes_from_host))
                           : comes_from_host;
    if (may_be_read || storage.is_read_unseen)
      returns_ += charge(to_device_, storage, storage.bytes, least_affinity_.value_or(0),
                         storage.is_read_unseen);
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
  std::optional<double> least_affinity_;
};

} // namespace

bool may_want_device(Task_facts const& facts, bool device_is_started)
{
  bool const may_gain = !facts.work.is_small || (device_is_started && facts.work.outlasts_a_launch);
  return may_gain || std::ranges::any_of(facts.storages, [](auto const& storage) {
           return (storage.is_input && storage.host_lacks != 0) ||
                  (storage.is_output && storage.usage.worth > 0);
         });
}

Placement place(Task_facts const& facts, Rates const& rates)
{
  return Comparison(facts, rates).choose();
}

void learn(Usage& usage, Usage_sample const& sample, Side side, std::int64_t bytes,
           bool is_also_written)
{
  auto const affinity = usage.affinity + sample.affinity;
  usage.affinity = side == Side::host ? std::max(affinity, 0.0) : std::min(affinity, 0.0);
  // A task in place says nothing of who takes its result.
  if (usage.is_result && !is_also_written)
    usage.worth = sample.worth_per_byte * static_cast<double>(bytes);
}

} // namespace vsip::impl
