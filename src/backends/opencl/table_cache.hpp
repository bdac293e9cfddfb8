// The device's copies of constant tables, such as twiddles.
#pragma once

#include "backends/opencl/buffer_pool.hpp"
#include "codegen/plan.hpp"

#include <mutex>
#include <unordered_map>

namespace vsip::impl::opencl
{

class Table_cache
{
public:
  /// It starts afresh whenever it would hold more than `max_bytes`.
  Table_cache(cl::Context context, clvsip::Device_info const&, Buffer_pool&, std::size_t max_bytes);

  /// The result stays valid after clear(), for the kernels that use it.
  std::shared_ptr<Buffer const> find(codegen::Table const&);
  void clear();

private:
  struct Hash
  {
    std::size_t operator()(codegen::Table const&) const;
  };

  cl::Context context_;
  clvsip::Device_info const& device_;
  Buffer_pool& pool_;
  std::size_t max_bytes_;

  std::mutex mutex_;
  std::unordered_map<codegen::Table, std::shared_ptr<Buffer const>, Hash> tables_;
  std::size_t bytes_ = 0;
};

} // namespace vsip::impl::opencl
