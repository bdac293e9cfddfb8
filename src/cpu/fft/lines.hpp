#pragma once

#include <cstddef>
#include <cstdint>

namespace vsip::impl::cpu
{

/// Contiguous lines that begin `pitch` bytes apart, as a transform's input or its output.
struct Lines
{
  void const* data;
  std::int64_t pitch = 0;

  template <typename T = void>
  T* at(std::int64_t line) const
  {
    return reinterpret_cast<T*>(static_cast<std::byte*>(const_cast<void*>(data)) + line * pitch);
  }

  Lines after(std::int64_t lines) const { return {at(lines), pitch}; }
};

} // namespace vsip::impl::cpu
