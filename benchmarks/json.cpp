// docs/benchmarks.md describes the format.

#include "report.hpp"

#include <nlohmann/json.hpp>

#include <array>

namespace versus
{
namespace
{

using measure::Json;
using measure::or_null;

constexpr int format_version = 1;

Json json_of(Result const& result)
{
  constexpr std::array statuses{"measured", "absent", "refused", "failed"};
  Json json{{"status", statuses.at(static_cast<std::size_t>(result.status))}};
  if (result.time())
    json.update({{"seconds", result.seconds}, {"relative_error", result.relative_error}});
  if (!result.detail.empty())
    json[result.time() ? "method" : "failure"] = result.detail;
  return json;
}

Json target_of(Row const& row)
{
  if (!row.target)
    return nullptr;
  constexpr std::array kinds{"least_ratio", "most_excess_seconds", "most_seconds"};
  auto const& [kind, bound, peer] = *row.target;
  return {{"kind", kinds.at(static_cast<std::size_t>(kind))},
          {"peer", peer ? Json(name_of(*peer)) : Json()},
          {"bound", bound},
          {"achieved", or_null(row.achieved())},
          {"met", or_null(is_met(row))}};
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
          {"clvsip", json_of(row.ours)},
          {"peers", peers},
          {"target", target_of(row)}};
}

Json json_of(Table const& table)
{
  auto rows = Json::array();
  for (auto const& row : table.rows)
    rows.push_back(json_of(row));
  auto means = Json::object();
  for (auto const& mean : table.means)
    means[name_of(mean.peer)] = {{"ratio", or_null(table.mean(mean.peer))},
                                 {"least_ratio", or_null(mean.least)},
                                 {"met", or_null(is_met(table, mean))}};
  return {{"name", table.name}, {"title", table.title}, {"rows", rows}, {"geometric_means", means}};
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
