// What may differ between two tasks that have one schedule and one plan.
#pragma once

#include <vsip/impl/ir/operand.hpp>

#include <boost/container/small_vector.hpp>

#include <span>

namespace vsip::impl
{

/// Stands for every storage in a task whose parameters have been taken out. Nothing follows it.
inline Storage* any_storage()
{
  alignas(Storage) static constinit std::byte somewhere{};
  return reinterpret_cast<Storage*>(&somewhere);
}

using Value_bytes = std::array<std::byte, sizeof(Scalar::bytes)>;

/// The places in a task that hold its storages, its offsets and its scalars.
struct Parameters // NOLINT(bugprone-exception-escape): as Kernel_plan
{
  struct Place
  {
    Storage** storage;
    /// Null if the task uses the storage whole.
    Operand* operand;
  };

  boost::container::small_vector<Place, 8> places;
  boost::container::small_vector<std::span<std::byte>, 4> values;

  void add(Operand& operand)
  {
    if (operand.storage)
      places.push_back({&operand.storage, &operand});
  }

  void add(Storage*& whole)
  {
    if (whole)
      places.push_back({&whole, nullptr});
  }

  /// No decision may depend on it. It has from 4 to 16 bytes.
  void add_value(auto& value) { values.push_back(std::as_writable_bytes(std::span(&value, 1))); }
};

} // namespace vsip::impl
