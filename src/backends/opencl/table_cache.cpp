#include "backends/opencl/table_cache.hpp"

#include "support/trace.hpp"

#include <boost/container_hash/hash.hpp>

namespace vsip::impl::opencl
{

Table_cache::Table_cache(cl::Context context, clvsip::Device_info const& device, Buffer_pool& pool,
                         std::size_t max_bytes)
  : context_(std::move(context)), device_(device), pool_(pool), max_bytes_(max_bytes)
{}

std::size_t Table_cache::Hash::operator()(codegen::Table const& table) const
{
  return boost::hash_value(table.parameters);
}

std::shared_ptr<Buffer const> Table_cache::find(codegen::Table const& table)
{
  std::unique_lock lock(mutex_);
  if (auto const found = tables_.find(table); found != tables_.end())
    return found->second;

  lock.unlock();
  auto values = table.compute(table);
  auto room = pool_.charge(values.size());
  auto buffer = std::make_shared<Buffer const>(
      cl::Buffer(context_, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, values.size(), values.data()),
      values.size(), std::move(room));
  if (!device_.shares_memory)
    report_transfer(Direction::upload, std::ssize(values), device_.name, "a kernel's table");
  lock.lock();
  if (bytes_ + values.size() > max_bytes_)
  {
    tables_.clear();
    bytes_ = 0;
  }
  bytes_ += values.size();
  return tables_.emplace(table, std::move(buffer)).first->second;
}

void Table_cache::clear()
{
  std::scoped_lock const lock(mutex_);
  tables_.clear();
  bytes_ = 0;
}

} // namespace vsip::impl::opencl
