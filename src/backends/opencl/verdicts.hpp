// Whether the driver gets each family of kernels right. Some miscompile them, and report nothing.
#pragma once

#include "backends/known_answers.hpp"
#include "backends/opencl/program_cache.hpp"

#include <future>

namespace vsip::impl::opencl
{

class Verdicts
{
public:
  using Files = std::span<std::string_view const* const>;

  /// Both must outlive it.
  Verdicts(Program_cache&, clvsip::Device_info const&, codegen::Device_limits const&);

  /// Checks that run meanwhile, each in a thread of its own, whose window is empty.
  class Pending
  {
  public:
    Pending() = default;
    Pending(Pending&&) noexcept = default;
    Pending& operator=(Pending&&) = delete;
    ~Pending();

  private:
    friend class Verdicts;

    std::vector<std::shared_future<void>> checks_;
  };

  /// For the families of those files that are not known to pass.
  void start(Files, Pending&);
  /// Throws Device_error unless they all pass.
  void require(Files);
  /// Checks a family whatever the cache says, and replaces the verdict there.
  clvsip::Kernel_check check_anew(Kernel_family const&);

  /// A check counts only if its own family has been launched.
  static void note_launch(Files);

private:
  struct Entry
  {
    std::atomic<bool> has_passed = false;
    std::mutex mutex;
    /// It is dropped if the check could not be made.
    std::shared_future<void> check;
  };

  std::string key_of(Kernel_family const&) const;
  /// Returns what is wrong. Throws Device_error if the family's kernels did not run.
  std::string run_and_store(Kernel_family const&);
  std::shared_future<void> verdict_on(Kernel_family const&);

  Program_cache& programs_;
  clvsip::Device_info const& info_;
  codegen::Device_limits const& limits_;
  std::vector<Entry> entries_;
};

} // namespace vsip::impl::opencl
