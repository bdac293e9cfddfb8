// Reads what the benchmarks write.
#pragma once

#include "support/catch.hpp"
#include "support/process.hpp"

#include <nlohmann/json.hpp>

namespace test
{

using nlohmann::json;
using Words = std::vector<std::string>;

inline json read_json(std::filesystem::path const& path) { return json::parse(read_file(path)); }

inline std::size_t occurrences(std::string const& text, std::string const& part)
{
  std::size_t count = 0;
  for (auto at = text.find(part); at != text.npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

/// It failed before any measurement, with one line that gives the cause.
inline void check_refusal(Outcome const& outcome, int status, std::string const& cause)
{
  CHECK(outcome.status == status);
  CHECK(outcome.out.empty());
  CHECK(occurrences(outcome.err, "\n") == 1);
  CHECK_THAT(outcome.err, has_text(cause));
}

} // namespace test
