// One OpenCL device, and what all threads share on it.
#pragma once

#include "backends/opencl/buffer_pool.hpp"
#include "backends/opencl/table_cache.hpp"
#include "backends/opencl/verdicts.hpp"

namespace vsip::impl::opencl
{

class Context final : public Device
{
public:
  Context(cl::Context, cl::Device const&, clvsip::Device_info);

  clvsip::Device_info const& info() const override { return info_; }
  std::size_t largest_buffer() const override { return pool_.largest_buffer(); }
  std::optional<std::string> refusal(Task const&) const override;
  void check(Function_definition const&) override;
  clvsip::Kernel_check check(Kernel_family const& family) override
  {
    return verdicts_.check_anew(family);
  }
  void set_launch_shapes(Launch_shapes) override;
  std::unique_ptr<Device_queue> open_queue() override;
  std::unique_ptr<Device_memory> share(std::span<std::byte>, std::shared_ptr<void>) override;
  std::shared_ptr<std::byte> allocate_pinned(std::size_t bytes) override;
  void trim() override;
  void drop_tables() override { tables_.clear(); }

  /// Whether the task's transforms go to clFFT instead of a generated kernel.
  bool uses_clfft(Task const&) const;

  cl::Context const& handle() const { return context_; }
  cl::Device const& device() const { return device_; }
  codegen::Device_limits const& limits() const { return limits_; }
  Buffer_pool& pool() { return pool_; }
  Program_cache& programs() { return programs_; }
  Verdicts& verdicts() { return verdicts_; }
  Table_cache& tables() { return tables_; }

private:
  cl::Device device_;
  clvsip::Device_info info_;
  cl::Context context_;
  Launch_shapes shapes_;
  codegen::Device_limits limits_;
  Buffer_pool pool_;
  Program_cache programs_;
  Verdicts verdicts_{programs_, info_, limits_};
  Table_cache tables_;
};

} // namespace vsip::impl::opencl
