// What the runtime needs of a device backend.
#pragma once

#include "backends/known_answers.hpp"
#include "ir/byte_set.hpp"
#include "ir/user_function.hpp"

#include <clvsip/control.hpp>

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
    /// More than the device could hold if it were empty.
    too_large,
    /// A task failed after it had begun to overwrite the device's copies of its own inputs.
    interrupted,
    /// None of the device's values can be trusted, and none of its commands is running any more.
    lost,
    /// The driver gets the task's family of kernels wrong.
    wrong_answer,
    other
  };

  Device_error(Cause cause, std::string const& message) : runtime_error(message), cause_(cause) {}
  Cause cause() const { return cause_; }

private:
  Cause cause_;
};

/// The end of some commands. It counts as reached once the driver cannot be called, as at exit.
class Fence
{
public:
  virtual ~Fence() = default;

  // Both throw if the device is lost, and for no other cause.
  virtual bool is_reached() const = 0;
  virtual void wait() const = 0;
};

/// A buffer on the device. It may be destroyed at any time, with work on it in flight or at exit.
class Device_memory
{
public:
  virtual ~Device_memory() = default;

  /// Null unless it lies in the host's memory. A transfer to or from there copies nothing.
  virtual std::byte* shared_address() const = 0;
  /// For all work on it so far, or null if that is over. Later work on it will wait for no more
  /// than that. It throws only if the device is lost.
  virtual std::shared_ptr<Fence> fence() = 0;
  /// What keeps the memory at `shared_address` alive. No later buffer will be given that memory.
  virtual std::shared_ptr<void> take_shared_memory() = 0;

  // For the application's memory, if its own work on that is in no queue of ours.
  virtual void admit(bool /*update*/) {}
  virtual void release(bool /*update*/) {}
};

/// Every Storage is one of these.
class Mirrored_storage : public Storage
{
public:
  std::unique_ptr<Device_memory> device_memory;
};

/// What a queue has worked out for a task, and can use again while only its parameters change.
class Kept_plan
{
public:
  virtual ~Kept_plan() = default;
};

/// One thread's way to the device. Work on a buffer follows earlier work on it from any queue.
class Device_queue
{
public:
  virtual ~Device_queue() = default;

  /// Starts a canonical task whose storages have device memory. Waits only for a reduction.
  /// The plan starts null, and must stay with that very task.
  virtual void run(Task const&, std::unique_ptr<Kept_plan>&) = 0;
  /// Builds what `run` would need for the task.
  virtual void prepare(Task const&) = 0;

  virtual std::unique_ptr<Device_memory> allocate(std::size_t bytes) = 0;

  // A transfer moves a set's bytes between the same places in the buffer and in the host copy.

  // These return when the host memory is the caller's again.
  virtual void upload(Device_memory&, Byte_set const&, std::byte const* host) = 0;
  virtual void download(Device_memory&, Byte_set const&, std::byte* host) = 0;
  virtual void fill(Device_memory&, std::size_t bytes, Scalar const&) = 0;

  // These go on while kernels run. With no fence, the host memory is the caller's again.
  virtual std::shared_ptr<Fence> start_upload(Device_memory&, Byte_set const&,
                                              std::byte const* host) = 0;
  virtual std::shared_ptr<Fence> start_download(Device_memory&, Byte_set const&,
                                                std::byte* host) = 0;

  /// Orders the application's commands in this queue, before and after, with all work on a buffer.
  virtual void meet_application(Device_memory&, bool writes) = 0;

  virtual void finish() = 0;
};

class Device
{
public:
  virtual ~Device() = default;

  virtual clvsip::Device_info const& info() const = 0;
  std::string const& name() const { return info().name; }
  virtual std::size_t largest_buffer() const = 0;

  /// Why the device cannot run a canonical task, if it cannot.
  virtual std::optional<std::string> refusal(Task const&) const = 0;
  /// Throws std::invalid_argument, with the compiler's log, if the function does not build.
  virtual void check(Function_definition const&) = 0;
  virtual clvsip::Kernel_check check(Kernel_family const&) = 0;
  /// Call before its first task.
  virtual void set_launch_shapes(clvsip::Launch_shapes) = 0;

  virtual std::unique_ptr<Device_queue> open_queue() = 0;
  /// The host's memory as a buffer, or null if the device cannot use it in place. The buffer holds
  /// `owner` until its last command is over.
  virtual std::unique_ptr<Device_memory> share(std::span<std::byte>,
                                               std::shared_ptr<void> owner) = 0;
  /// Host memory that the device reaches at full speed.
  virtual std::shared_ptr<std::byte> allocate_pinned(std::size_t bytes) = 0;
  /// Gives unused buffers back to the driver.
  virtual void trim() = 0;
  /// The same for constant tables, which take time to compute again.
  virtual void drop_tables() = 0;
};

} // namespace vsip::impl
