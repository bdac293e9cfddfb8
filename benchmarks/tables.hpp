// What is compared, the targets, and what came of it.
#pragma once

#include "peers/roster.hpp"

#include <span>

namespace versus
{

struct Target
{
  enum class Kind : std::uint8_t {
    /// The peer's time over ours is at least `bound`.
    ratio,
    /// Ours is under `bound` seconds more than the peer's.
    excess,
    /// Ours is under `bound` seconds.
    time
  };

  Kind kind;
  double bound;
  /// A ratio with none is against the row's fastest peer.
  std::optional<Peer_id> peer = {};
};

inline Target at_least(double ratio, Peer_id peer) { return {Target::Kind::ratio, ratio, peer}; }

struct Result
{
  enum class Status : std::uint8_t { measured, absent, refused, failed };

  Status status = Status::absent;
  double seconds = 0;
  double relative_error = 0;
  /// The fastest method, or what failed.
  std::string detail = {};

  std::optional<double> time() const
  {
    return status == Status::measured ? std::optional(seconds) : std::nullopt;
  }
};

enum class Timing : std::uint8_t {
  call,
  cold_construction,
  cached_construction,
  call_in_turns,
  call_on_two_threads
};

struct Row
{
  std::string name;
  std::string label;
  measure::Work work;
  std::optional<Target> target = {};
  Timing timing = Timing::call;

  Result ours = {};
  std::map<Peer_id, Result> peers = {};

  /// The peer's time over ours.
  std::optional<double> ratio(Peer_id) const;
  /// The least of them. There is none unless every peer has one.
  std::optional<double> ratio_to_fastest() const;
  /// What the target bounds.
  std::optional<double> achieved() const;
};

/// A geometric mean of ratios.
struct Mean
{
  Peer_id peer;
  std::optional<double> least = {};
};

struct Unit
{
  char const* name;
  double per_second;
};

inline constexpr Unit milliseconds{"ms", 1e3};
inline constexpr Unit microseconds{"µs", 1e6};
inline constexpr Unit nanoseconds{"ns", 1e9};

struct Table
{
  std::string name;
  std::string title;
  std::vector<Peer_id> peers;
  std::vector<Row> rows = {};
  std::vector<Mean> means = {};
  Unit unit = milliseconds;

  /// Over the rows that the peer does not refuse. There is none if one of those has no ratio.
  std::optional<double> mean(Peer_id) const;
};

/// None if there is no figure to judge.
std::optional<bool> is_met(Row const&);
std::optional<bool> is_met(Table const&, Mean const&);

/// The full size is that of the targets. The small one proves quickly that everything runs.
enum class Scale : std::uint8_t { full, small };

/// A row whose label ends in the shape of its work.
Row sized(std::string name, std::string const& label, measure::Work const&,
          std::optional<Target> const& = {});

std::vector<Table> device_tables(Scale);
std::vector<Table> host_tables(Scale);

/// The work whose speed is the copy bandwidth.
measure::Work copy_work(Scale);

/// Those that `names` choose, as TABLE or TABLE/ROW; all if there are none. Targets that do not
/// apply to the choice or the scale are left out.
std::vector<Table> choose_tables(std::vector<Table>, std::span<std::string const> names, Scale);

} // namespace versus
