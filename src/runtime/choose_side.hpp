// Gathers what placement needs to know of a batch, and remembers what came of it.
#pragma once

#include "runtime/routine.hpp"

namespace vsip::impl
{

/// The device, if the backend allows one and the work may be worth looking for it. Under `opencl`,
/// throws std::runtime_error if there is none.
clvsip::Device_info const* device_for(Workload const&, clvsip::Backend);
/// The same, for the work of any of the statements.
clvsip::Device_info const* device_for(Batch const&, clvsip::Backend);
/// Whether there is no device to choose. It does not look for one on behalf of small work.
bool must_stay_on_host(std::int64_t elements, clvsip::Backend);
/// For such work, on new data.
bool is_bound_for_device(Workload const&, clvsip::Backend);

class Side_choice
{
public:
  Side_choice(Batch const&, Routine const&, clvsip::Backend);

  Side_choice(Side_choice const&) = delete;
  Side_choice& operator=(Side_choice const&) = delete;

  Placement const& placement() const { return placement_; }
  /// False if the backend or the work's small size left no choice.
  bool was_weighed() const { return balance_.has_value(); }

  /// Call before those statements run.
  void remember(Statements) const;

private:
  bool reads_only_host_values() const;
  void weigh(Rates const&);
  Form::Slot& slot_of(Routine::Flow const&) const;
  std::size_t reader_of(Routine::Flow const&) const;

  Batch const& batch_;
  Routine const& routine_;
  Demand demand_;
  std::optional<Balance> balance_;
  Placement placement_{};
};

} // namespace vsip::impl
