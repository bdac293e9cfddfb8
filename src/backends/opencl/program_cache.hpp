// Programs by the structure of their plan: from memory, else from disk, else from the compiler.
#pragma once

#include "backends/opencl/api.hpp"
#include "backends/opencl/disk_cache.hpp"
#include "codegen/plan.hpp"
#include "support/cache.hpp"

#include <clvsip/control.hpp>

#include <functional>
#include <mutex>

namespace vsip::impl::opencl
{

/// In memory. Each thread keeps as many kernels.
inline constexpr std::size_t most_programs = 1024;

class Program_cache
{
public:
  Program_cache(cl::Context, cl::Device, clvsip::Device_info const&);

  /// Threads wait only for a build that they need themselves. A failed build throws a
  /// Device_error with its log, and is not tried again.
  cl::Program find(std::string const& structure, codegen::Kernel_plan const&);
  /// Builds the function alone, once, so that a fault in it is told apart from the driver's.
  void check(Function_definition const&);

  // Text that is kept on disk with the programs, and like them holds only for this driver.
  std::optional<std::string> load_note(std::string const& key) const;
  void save_note(std::string const& key, std::string_view);

private:
  /// The thread that has its lock builds it.
  struct Entry
  {
    std::mutex mutex;
    cl::Program program;
    std::string failure;
    /// It was compiled for a check of the driver, and counts as a build when the user needs it.
    bool is_uncounted = false;
  };

  using Entries = Cache<std::string, std::unique_ptr<Entry>>;

  struct Recipe
  {
    /// For messages.
    std::string name;
    std::string source;
    std::string options;
  };

  /// Calls `recipe` only if the program is not in memory.
  std::shared_ptr<Entry const> entry_for(std::string const& key,
                                         std::function<Recipe()> const& recipe);
  void obtain(Recipe const&, Entry&);
  void save(cl::Program const&, std::string const& key);
  std::optional<cl::Program> from_binary(Disk_cache::Binary, std::string const& options) const;

  cl::Context context_;
  cl::Device device_;
  std::string device_name_;
  std::string options_;
  /// Goes before each source, for the driver's sake.
  std::string preamble_;
  /// What a binary depends on, other than its source.
  std::string identity_;
  Disk_cache disk_;

  Entries entries_{most_programs};
};

} // namespace vsip::impl::opencl
