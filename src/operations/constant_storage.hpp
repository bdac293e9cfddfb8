// Storage for values that an object works out once, on the host.
#pragma once

#include "ir/task.hpp"

#include <cstring>

namespace vsip::impl
{

template <typename T>
Storage_ref storage_holding(std::span<T const> values)
{
  auto storage = create_storage(vector_shape(std::ssize(values)), sizeof(T));
  acquire_for_writing(*storage);
  if (!values.empty())
    std::memcpy(storage->host(), values.data(), values.size_bytes());
  return storage;
}

} // namespace vsip::impl
