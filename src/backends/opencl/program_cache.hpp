// Programs by the structure of their plan: from memory, else from disk, else from the compiler.
#pragma once

#include "backends/opencl/api.hpp"
#include "backends/opencl/disk_cache.hpp"
#include "codegen/plan.hpp"

#include <clvsip/control.hpp>

#include <mutex>
#include <unordered_map>

namespace vsip::impl::opencl
{

class Program_cache
{
public:
  Program_cache(cl::Context, cl::Device, clvsip::Device_info const&);

  /// Threads wait only for a build that they need themselves. A failed build throws a
  /// Device_error with its log, and is not tried again.
  cl::Program find(std::string const& structure, codegen::Kernel_plan const&);

private:
  struct Entry
  {
    std::mutex mutex;
    cl::Program program;
    std::string failure;
  };

  cl::Program obtain(codegen::Kernel_plan const&) const;
  std::optional<cl::Program> from_binary(Disk_cache::Binary, std::string const& options) const;

  cl::Context context_;
  cl::Device device_;
  std::string device_name_;
  std::string options_;
  /// What a binary depends on, other than its source.
  std::string identity_;
  Disk_cache disk_;

  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
};

} // namespace vsip::impl::opencl
