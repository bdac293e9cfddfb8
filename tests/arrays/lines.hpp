// Plain work along one dimension of row-major values.
#pragma once

#include "support/test.hpp"

#include <functional>

namespace test
{

using Extents = std::vector<std::size_t>;

/// Replaces each line along `axis` by `change(line)`. All results have one length.
inline Values each_line(Values const& x, Extents const& sizes, std::size_t axis,
                        std::function<Values(Values)> const& change)
{
  std::size_t inner = 1;
  for (auto d = axis + 1; d != sizes.size(); ++d)
    inner *= sizes[d];
  auto const length = sizes[axis];
  auto const lines = x.size() / length;
  Values result;
  for (std::size_t line = 0; line != lines; ++line)
  {
    auto const place = [&](std::size_t i, std::size_t count) {
      return (line / inner * count + i) * inner + line % inner;
    };
    auto const changed =
        change(tabulate(length, [&](std::size_t i) { return x[place(i, length)]; }));
    result.resize(lines * changed.size());
    for (std::size_t i = 0; i != changed.size(); ++i)
      result[place(i, changed.size())] = changed[i];
  }
  return result;
}

} // namespace test
