// Which side a task runs on under the `auto` backend: a pure function of a few facts.
//
// It takes the side that is done sooner, transfers counted. That alone would leave a loop on the
// slow side for ever, because no one round pays for a transfer. So each storage remembers how it
// has been used, and a transfer is forgiven once staying has cost as much.
#pragma once

#include "schedule/workload.hpp"

#include <boost/container/small_vector.hpp>

namespace vsip::impl
{

enum class Side : std::uint8_t { host, device };

/// Statements on fewer elements cost less in the inline loop than as a task.
inline constexpr length_type small_statement = 512;

struct Usage
{
  /// What these values have lost by staying where they are, in units of the cost of moving. It is
  /// positive towards the device. A result takes it from the inputs that have the least.
  double affinity = 0;
  /// The nanoseconds that the last task to read a result here would have saved on the device.
  std::optional<double> worth = {};
  /// Its transfers, in units of its size. Each makes the next one harder to forgive.
  double crossings = 0;
  bool was_downloaded = false;
  /// The values come from a task that `place` chose a side for.
  bool is_result = false;
};

/// Of the part of a storage that a task uses.
struct Storage_facts
{
  std::int64_t bytes = 0;
  std::int64_t host_lacks = 0;
  std::int64_t device_lacks = 0;
  bool has_values = true;
  bool is_users = false;
  bool is_pinned = false;
  /// Through a reference. Every task on the device then downloads its results, or uploads its
  /// inputs.
  bool is_read_unseen = false;
  bool is_written_unseen = false;
  Usage usage = {};

  /// The task needs the values that it has.
  bool is_input = false;
  /// The task writes values that no statement has read yet.
  bool is_output = false;
};

struct Task_facts // NOLINT(bugprone-exception-escape): as Kernel_plan
{
  Workload work;
  boost::container::small_vector<Storage_facts, 6> storages = {};
  bool is_reduction = false;
};

/// What a task adds to the usage of its inputs, when it runs.
struct Usage_sample
{
  double affinity;
  double worth_per_byte;
};

struct Placement
{
  Side side;
  /// For the trace.
  char const* reason;
  std::optional<Usage_sample> sample = {};
};

/// If not, the task runs on the host with no need to look for a device.
bool may_want_device(Task_facts const&, bool device_is_started);
Placement place(Task_facts const&, Rates const&);

/// For an input of a task that ran on that side.
void learn(Usage&, Usage_sample const&, Side, std::int64_t bytes, bool is_also_written);

} // namespace vsip::impl
