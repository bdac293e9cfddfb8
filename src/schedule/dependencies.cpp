#include "schedule/dependencies.hpp"

#include "ir/overlap.hpp"

#include <algorithm>

namespace vsip::impl
{
namespace
{

struct Touch
{
  Region region;
  int statement;
  bool writes;
  bool is_total;
  /// Whether a later statement has replaced all that it wrote.
  bool is_overwritten = false;
};

} // namespace

std::vector<Dependencies> dependencies_of(std::span<Task const> statements)
{
  std::vector<Dependencies> all(statements.size());
  std::vector<Touch> earlier;
  for (int number = 0; number != std::ssize(statements); ++number)
  {
    auto const count = earlier.size();
    for_each_access(statements[number], [&](Access const& access) {
      earlier.push_back({{access.operand, access.shape}, number, access.writes, access.is_total});
    });
    // A statement reads before it writes.
    auto const own = std::span(earlier).subspan(count);
    std::ranges::partition(own, std::logical_not(), &Touch::writes);

    for (auto const& now : own)
      for (auto& then : std::span(earlier).first(count))
      {
        if (then.region.operand.storage != now.region.operand.storage ||
            (!then.writes && !now.writes))
          continue;
        auto const found = overlap(then.region, now.region);
        if (found == Overlap::none)
          continue;
        all[number].after |= only(then.statement);
        if (then.writes && !then.is_overwritten && (!now.writes || !now.is_total))
        {
          all[number].sources |= only(then.statement);
          all[then.statement].readers |= only(number);
        }
        then.is_overwritten |= now.writes && now.is_total && found == Overlap::same;
      }
  }
  return all;
}

} // namespace vsip::impl
