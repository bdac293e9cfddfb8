#include "report.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace versus
{
namespace
{

using measure::rounded;

/// Another library's message, as code, so that it cannot be taken for markup.
std::string as_code(std::string text)
{
  std::ranges::replace_if(
      text, [](char c) { return c == '`' || std::iscntrl(static_cast<unsigned char>(c)); }, ' ');
  return '`' + text + '`';
}

std::string text_of(Result const& result)
{
  if (!result.is_measured())
    return result.status_name();
  return rounded(1e6 * result.seconds) +
         (result.detail.empty() ? "" : ' ' + as_code(result.detail));
}

std::string text_of(Table const& table)
{
  std::vector<Words> lines{{"Work", "Sets", "clVSIP, µs"}};
  for (auto const peer : table.peers)
    lines[0].insert(lines[0].end(), {fmt::format("{}, µs", name_of(peer)), "Ratio"});
  for (auto const& row : table.rows)
  {
    Words cells{row.label, fmt::to_string(row.buffer_sets), text_of(row.ours)};
    for (auto const peer : table.peers)
      cells.insert(cells.end(),
                   {text_of(row.peers.at(peer)), row.ratio(peer) ? rounded(*row.ratio(peer)) : ""});
    lines.push_back(cells);
  }
  return fmt::format("\n## {}\n\n{}", table.title, measure::table(lines));
}

std::string preamble(Report const& report)
{
  auto text = fmt::format("# clVSIP against other libraries\n\nThe output of {}.\n\n- {}\n- {}\n",
                          as_code(report.command), report.machine.device_text(),
                          report.machine.host_text());
  for (auto const& [id, entry] : report.roster.entries())
    text += fmt::format("- {}: {}\n", name_of(id),
                        entry.peer ? entry.peer->version : "absent; " + as_code(entry.why_absent));
  if (report.copy_bandwidth)
    text +=
        fmt::format("- A copy reads and writes {} GB/s\n", rounded(*report.copy_bandwidth / 1e9));
  return text +
         "\nA ratio is the peer's time over clVSIP's, so above 1 clVSIP is faster.\n"
         "Sets counts the sets of buffers that the calls take in turn, to keep the data out of\n"
         "the cache. With one set, work of under 2 MiB stays in the cache.\n"
         "A peer is marked refused where this program has no way to do the work with it.\n";
}

} // namespace

Words failures_of(Table const& table, Row const& row)
{
  Words lines;
  auto const add = [&](char const* who, Result const& result) {
    if (result.status == Result::Status::failed)
      lines.push_back(
          fmt::format("{}/{}, {}: {}", table.name, row.name, who, as_code(result.detail)));
  };
  add("clVSIP", row.ours);
  for (auto const& [id, result] : row.peers)
    add(name_of(id), result);
  return lines;
}

std::string markdown_of(Report const& report)
{
  auto text = preamble(report);
  std::string failures;
  for (auto const& table : report.tables)
  {
    text += text_of(table);
    for (auto const& row : table.rows)
      for (auto const& failure : failures_of(table, row))
        failures += fmt::format("- {}\n", failure);
  }
  return failures.empty() ? text : text + "\n## Failures\n\n" + failures;
}

} // namespace versus
