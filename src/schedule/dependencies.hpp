// Which statements must follow which. Views alias and are written in place, so the order comes from
// the overlap of their accesses.
#pragma once

#include "ir/task.hpp"

#include <bit>

namespace vsip::impl
{

/// Some statements of a window: bit n stands for the nth.
using Statements = std::uint64_t;

inline constexpr int window_size = 64;

constexpr Statements only(int number) { return Statements{1} << number; }
constexpr Statements first_statements(int count)
{
  return count == window_size ? ~Statements() : only(count) - 1;
}

void for_each_number(Statements statements, auto visit)
{
  for (; statements != 0; statements &= statements - 1)
    visit(std::countr_zero(statements));
}

struct Dependencies
{
  /// The earlier statements that must run before this one: it reads or overwrites what they write,
  /// or overwrites what they read.
  Statements after = 0;
  /// Of those, the ones whose results it may read.
  Statements sources = 0;
  /// The later statements that may read its results.
  Statements readers = 0;
};

std::vector<Dependencies> dependencies_of(std::span<Task const>);

} // namespace vsip::impl
