// What the runtime needs of a device backend.
#pragma once

#include "core/task.hpp"

#include <memory>
#include <stdexcept>

namespace vsip::impl
{

/// A failure of the device or its driver.
class Device_error : public std::runtime_error
{
public:
  enum class Cause : std::uint8_t {
    /// Freeing memory may help.
    no_memory,
    /// A task failed after it had begun to write, so it cannot be run again.
    interrupted,
    other
  };

  Device_error(Cause cause, std::string const& message) : runtime_error(message), cause_(cause) {}
  Cause cause() const { return cause_; }

private:
  Cause cause_;
};

/// A buffer on the device. Destroying it calls no driver, which may be gone by then.
class Device_memory
{
public:
  virtual ~Device_memory() = default;
};

/// Every Storage is one of these.
class Mirrored_storage : public Storage
{
public:
  std::unique_ptr<Device_memory> device_memory;
};

/// One thread's way to the device. Work on a buffer follows earlier work on it from any queue.
class Device_queue
{
public:
  virtual ~Device_queue() = default;

  /// Starts an arranged task whose storages have device memory. Waits only for a reduction.
  virtual void run(Task const&) = 0;
  /// Builds what `run` would need for the task.
  virtual void prepare(Task const&) = 0;

  // The transfers return when the host memory is the caller's again.
  virtual void upload(Device_memory&, std::size_t offset, std::span<std::byte const>) = 0;
  virtual void download(Device_memory&, std::size_t offset, std::span<std::byte>) = 0;
  virtual void fill(Device_memory&, std::size_t bytes, Scalar const&) = 0;

  virtual void finish() = 0;
};

class Device
{
public:
  virtual ~Device() = default;

  virtual std::string const& name() const = 0;
  /// Why the device cannot run an arranged task, if it cannot.
  virtual std::optional<std::string> refusal(Task const&) const = 0;

  virtual std::unique_ptr<Device_queue> open_queue() = 0;
  virtual std::unique_ptr<Device_memory> allocate(std::size_t bytes) = 0;
  /// Gives unused buffers back to the driver.
  virtual void trim() = 0;
};

} // namespace vsip::impl
