#include "cpu/fft/plan_cache.hpp"

#include "cpu/scratch.hpp"
#include "support/cache.hpp"

#include <vector>

namespace vsip::impl::cpu
{
namespace
{

constexpr std::size_t most_idle_bytes = 1 << 26;
/// For what a plan has beside its tables.
constexpr std::int64_t overhead_bytes = 1 << 10;

auto& plans()
{
  return once([] { return Cache<Plan_key, Any_plan>(most_idle_bytes); });
}

} // namespace

std::shared_ptr<Any_plan const> find_plan(Plan_key const& key,
                                          std::function<Any_plan()> const& make)
{
  return plans().find(key, make,
                      [](Any_plan const& made) { return made.table_bytes + overhead_bytes; });
}

std::shared_ptr<void const> keep_plans(std::span<primitive::Fft const> transforms,
                                       std::int64_t bytes)
{
  using enum Plan_key::Family;
  auto kept = std::make_shared<std::vector<std::shared_ptr<void const>>>();
  for (auto const& fft : transforms)
    kept->insert(kept->end(), {plans().keep({line, fft.type, fft.length, fft.kind}),
                               plans().keep({smooth, fft.type, fft.length}),
                               plans().keep({band, fft.type, fft.length})});
  // Bluestein's method takes the most: two padded lines and a plain one.
  kept->push_back(keep_scratch(6 * bytes));
  return kept;
}

} // namespace vsip::impl::cpu
