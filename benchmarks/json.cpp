// docs/dev/benchmarks.md describes the format.

#include "report.hpp"

#include <nlohmann/json.hpp>

namespace versus
{
namespace
{

using measure::Json;
using measure::or_null;

constexpr int format_version = 2;

Json json_of(Result const& result)
{
  Json json{{"status", result.status_name()}};
  if (result.is_measured())
    json.update({{"seconds", result.seconds}, {"relative_error", result.relative_error}});
  if (!result.detail.empty())
    json[result.is_measured() ? "method" : "failure"] = result.detail;
  return json;
}

Json json_of(Row const& row)
{
  auto peers = Json::object();
  for (auto const& [id, result] : row.peers)
    (peers[name_of(id)] = json_of(result))["ratio"] = or_null(row.ratio(id));
  return {{"name", row.name},
          {"label", row.label},
          {"shape", {row.work.rows, row.work.columns}},
          {"batch", row.work.batch},
          {"buffer_sets", row.buffer_sets},
          {"clvsip", json_of(row.ours)},
          {"peers", peers}};
}

Json json_of(Table const& table)
{
  auto rows = Json::array();
  for (auto const& row : table.rows)
    rows.push_back(json_of(row));
  return {{"name", table.name}, {"title", table.title}, {"rows", rows}};
}

} // namespace

Json json_of(Report const& report)
{
  auto document = report.machine.document("clvsip-versus", format_version);
  document["scale"] = report.scale == Scale::full ? "full" : "small";
  document["copy_bytes_per_second"] = or_null(report.copy_bandwidth);
  document["peers"] = Json::object();
  for (auto const& [id, entry] : report.roster.entries())
    document["peers"][name_of(id)] =
        entry.peer ? Json{{"version", entry.peer->version}} : Json{{"absent", entry.why_absent}};
  for (auto const& table : report.tables)
    document["tables"].push_back(json_of(table));
  return document;
}

} // namespace versus
