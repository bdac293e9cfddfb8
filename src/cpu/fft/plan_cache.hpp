// The host's transform plans. Those that nothing holds are kept within a bound.
#pragma once

#include "ir/primitive.hpp"

#include <functional>
#include <memory>

namespace vsip::impl::cpu
{

struct Plan_key
{
  enum class Family : std::uint8_t { line, smooth, band };

  Family family;
  Type type;
  std::int64_t length;
  /// Only a line's plan depends on it.
  primitive::Fft::Kind kind = {};

  friend auto operator<=>(Plan_key const&, Plan_key const&) = default;
};

struct Any_plan
{
  std::shared_ptr<void const> plan;
  std::int64_t table_bytes;
};

std::shared_ptr<Any_plan const> find_plan(Plan_key const&, std::function<Any_plan()> const& make);

/// `make` gives a unique_ptr to the plan.
template <typename Plan>
std::shared_ptr<Plan const> cached_plan(Plan_key const& key, auto const& make)
{
  auto const found = find_plan(key, [&] {
    auto plan = make();
    auto const bytes = plan->table_bytes();
    return Any_plan{std::move(plan), bytes};
  });
  return {found, static_cast<Plan const*>(found->plan.get())};
}

/// While the result lives, the plans and scratch memory for those transforms of so many bytes stay
/// once they have been made, however large.
std::shared_ptr<void const> keep_plans(std::span<primitive::Fft const>, std::int64_t bytes);

} // namespace vsip::impl::cpu
