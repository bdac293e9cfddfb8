// Which side connected statements run on under the `auto` backend: a pure function of a few facts.
//
// They go together, to the side that is done sooner, transfers counted. Work that has come before
// is judged as if it would go on repeating: a transfer counts only if every repetition needs it.
// What lies beyond the window comes in as a *gain*: the nanoseconds that other work saves if a
// value is on the device. Producers pass theirs forwards, and consumers pass theirs back.
#pragma once

#include "schedule/workload.hpp"

#include <boost/container/small_vector.hpp>

namespace vsip::impl
{

enum class Side : std::uint8_t { host, device };

/// Statements on fewer elements cost less in the inline loop than as a task.
inline constexpr length_type small_statement = 512;

/// Values that the statements read, and that were there before them.
struct Input
{
  enum class Origin : std::uint8_t {
    /// The program wrote them, or work that had no choice of side.
    program,
    /// It did so for the last repetition too.
    program_each_time,
    /// The same statement has read these very values before.
    unchanged,
    /// Work that was placed as this is, and that passed `producers_gain` on.
    placed
  };

  std::int64_t bytes = 0;
  std::int64_t host_lacks = 0;
  std::int64_t device_lacks = 0;
  bool is_pinned = false;
  Origin origin = Origin::program;
  double producers_gain = 0;
  /// Whether the statement that reads them has been placed before.
  bool is_repeated = false;
};

/// What became of a statement's last result.
struct Fate
{
  /// By the program, or by work that had no choice of side.
  std::int64_t bytes_read_on_host = 0;
  double consumers_gain = 0;
};

/// Values that the statements leave.
struct Output
{
  std::int64_t bytes = 0;
  bool is_pinned = false;
  bool is_users = false;
  /// None at a statement's first time.
  std::optional<Fate> expected = {};
};

struct Demand // NOLINT(bugprone-exception-escape): as Kernel_plan
{
  /// Of all the steps, in nanoseconds.
  double host_time = 0;
  double device_time = 0;
  bool is_heavy = false;
  /// All the steps are brief, and none has come before.
  bool is_brief_and_new = false;
  boost::container::small_vector<Input, 6> inputs = {};
  boost::container::small_vector<Output, 4> outputs = {};
};

struct Placement
{
  Side side;
  /// For the trace.
  char const* reason;
  /// By the user's choice of backend.
  bool is_forced = false;
};

inline constexpr char const* brief_and_new = "brief work that has not come before";

class Balance
{
public:
  /// Both must outlive it.
  Balance(Demand const&, Rates const&);

  Placement choice() const;
  /// What the device saves on each repetition.
  double steady_gain() const { return steady_gain_; }

  // Each leaves out what came from the neighbour that it goes to.
  double gain_for_producer(Input const&) const;
  double gain_for_consumer(Output const&) const;

private:
  double transfer_time(std::int64_t bytes, bool is_pinned) const;
  double present_gain(Input const&) const;
  double steady_gain(Input const&) const;
  double consumers_gain(Output const&) const;

  Demand const& demand_;
  Rates const& rates_;
  double steady_gain_ = 0;
  /// The transfers that only this repetition needs, as far as they count and in full.
  double charged_gain_ = 0;
  double whole_gain_ = 0;
};

} // namespace vsip::impl
