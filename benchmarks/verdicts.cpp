// From times to ratios and verdicts.

#include "tables.hpp"

namespace versus
{

std::optional<double> Row::ratio(Peer_id peer) const
{
  auto const theirs = peers.at(peer).time();
  return theirs && ours.time() ? std::optional(*theirs / ours.seconds) : std::nullopt;
}

std::optional<double> Row::ratio_to_fastest() const
{
  std::optional<double> least;
  for (auto const& entry : peers)
  {
    auto const next = ratio(entry.first);
    if (!next)
      return std::nullopt;
    least = std::min(*next, least.value_or(*next));
  }
  return least;
}

std::optional<double> Row::achieved() const
{
  if (!target || !ours.time())
    return std::nullopt;
  if (target->kind == Target::Kind::time)
    return ours.seconds;
  if (target->kind == Target::Kind::ratio)
    return target->peer ? ratio(*target->peer) : ratio_to_fastest();
  auto const theirs = peers.at(*target->peer).time();
  return theirs ? std::optional(ours.seconds - *theirs) : std::nullopt;
}

std::optional<double> Table::mean(Peer_id peer) const
{
  double logarithms = 0;
  int count = 0;
  for (auto const& row : rows)
  {
    if (row.peers.at(peer).status == Result::Status::refused)
      continue;
    auto const ratio = row.ratio(peer);
    if (!ratio)
      return std::nullopt;
    logarithms += std::log(*ratio);
    ++count;
  }
  return count != 0 ? std::optional(std::exp(logarithms / count)) : std::nullopt;
}

std::optional<bool> is_met(Row const& row)
{
  auto const value = row.achieved();
  if (!value)
    return std::nullopt;
  auto const bound = row.target->bound;
  return row.target->kind == Target::Kind::ratio ? *value >= bound : *value < bound;
}

std::optional<bool> is_met(Table const& table, Mean const& mean)
{
  auto const value = table.mean(mean.peer);
  return value && mean.least ? std::optional(*value >= *mean.least) : std::nullopt;
}

} // namespace versus
