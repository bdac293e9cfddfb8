// Runs a test on each backend, and proves where the work ran.
#pragma once

#include <clvsip/control.hpp>

#include <iosfwd>
#include <vector>

namespace clvsip
{
std::ostream& operator<<(std::ostream&, Backend);
} // namespace clvsip

namespace test
{

using clvsip::Backend;

inline bool is_on_device() { return clvsip::backend() == Backend::opencl; }

/// False under CLVSIP_TEST_DEVICE=none. A device that is merely absent still fails the tests.
bool has_device();
/// Without a device, says so and ends this run of the test case. What it has checked counts.
void need_device();
/// The CPU, and the device unless there is none.
std::vector<Backend> backends();

/// What has happened since it was made. Both ends wait for pending work.
class Meter
{
public:
  Meter();
  clvsip::Stats read() const;

private:
  clvsip::Stats start_;
};

/// What a transfer of that many bytes copies on the thread's backend.
std::uint64_t copied(std::uint64_t bytes);

/// Forces a backend. At its end it fails the test if any work fell back to the CPU, or if the
/// device ran kernels under `cpu` or none under `opencl`.
class Forced_backend
{
public:
  explicit Forced_backend(Backend);
  ~Forced_backend();

  Forced_backend(Forced_backend const&) = delete;
  Forced_backend& operator=(Forced_backend const&) = delete;

  /// For work that the device is known to refuse.
  void expect_fallbacks() { expects_fallbacks_ = backend_ == Backend::opencl; }

private:
  Backend backend_;
  clvsip::Scoped_backend scope_;
  Meter meter_;
  bool expects_fallbacks_ = false;
};

} // namespace test

/// Runs the rest of the test case once on each backend. Declares `backend` and `forced`.
#define ON_EACH_BACKEND                                                                            \
  auto const backend = GENERATE(from_range(test::backends()));                                     \
  CAPTURE(backend);                                                                                \
  test::Forced_backend forced(backend)
