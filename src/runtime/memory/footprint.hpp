// The parts of storages that a task or the host uses.
#pragma once

#include "ir/byte_set.hpp"
#include "ir/task.hpp"

namespace vsip::impl
{

class Tracked_storage;

/// Some elements of one storage. Most uses are settled without their Byte_set, so that is made only
/// on demand.
class Footprint // NOLINT(bugprone-exception-escape): as Kernel_plan
{
public:
  Footprint() = default;
  Footprint(Region const& region, std::size_t element_size)
  {
    add(region.operand, region.shape, static_cast<std::int64_t>(element_size));
  }

  static Footprint all_of(Storage const&);

  void add(Operand const&, Shape const&, std::int64_t element_size);

  bool empty() const { return !is_whole_ && parts_.empty(); }
  /// It may say no to a whole that is made of several parts.
  bool is_whole() const { return is_whole_; }
  /// At most. Elements that several parts share count several times.
  std::int64_t bytes() const { return bytes_; }
  Byte_set set() const;

private:
  struct Part
  {
    Region region;
    std::int64_t element_size;
  };

  boost::container::small_vector<Part, 1> parts_;
  std::int64_t bytes_ = 0;
  bool is_whole_ = false;
};

/// All that a task does to one storage.
struct Role // NOLINT(bugprone-exception-escape): as Kernel_plan
{
  Tracked_storage* storage;
  /// The elements whose old values matter.
  Footprint needed = {};
  Footprint written = {};
  /// Whether the task may leave some of the `needed` elements to other threads.
  bool reads_sparsely = false;

  bool overwrites_all() const { return needed.empty() && written.is_whole(); }
};

using Roles = boost::container::small_vector<Role, 6>;

Roles roles_in(Task const&);

} // namespace vsip::impl
