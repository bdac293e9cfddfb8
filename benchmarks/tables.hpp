// What is compared, and what came of it.
#pragma once

#include "measure/text.hpp"
#include "peers/peer.hpp"

namespace versus
{

using measure::Words;

struct Result
{
  enum class Status : std::uint8_t { measured, absent, refused, failed };

  Status status = Status::absent;
  double seconds = 0;
  double relative_error = 0;
  /// The fastest method, or what failed.
  std::string detail = {};

  bool is_measured() const { return status == Status::measured; }
  char const* status_name() const;
};

struct Row
{
  std::string name;
  std::string label;
  measure::Work work;

  int buffer_sets = 0;
  Result ours = {};
  std::map<Peer_id, Result> peers = {};

  /// The peer's time over ours.
  std::optional<double> ratio(Peer_id) const;
};

struct Table
{
  std::string name;
  std::string title;
  std::vector<Peer_id> peers;
  std::vector<Row> rows = {};
  /// For work bound by the host, whose speed drifts. The table has one peer, with one method.
  bool in_turns = false;

  /// Adds a row whose label ends in the shape of its work.
  Table& add(std::string row_name, std::string const& label, measure::Work const&);
};

/// The small one proves quickly that everything runs.
enum class Scale : std::uint8_t { full, small };

std::vector<Table> device_tables(Scale);
std::vector<Table> host_tables(Scale);

/// The work whose speed is the copy bandwidth.
measure::Work copy_work(Scale);

/// Those that `names` choose, as TABLE or TABLE/ROW; all if there are none.
std::vector<Table> choose_tables(std::vector<Table>, Words const& names);

} // namespace versus
