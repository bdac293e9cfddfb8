#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

namespace vsip::impl
{

/// Uninitialised memory that starts on a cache line, which is also the widest vector register.
class Aligned_buffer
{
public:
  static constexpr std::int64_t alignment = 64;

  template <typename Size>
  explicit Aligned_buffer(Size bytes)
    : data_(static_cast<std::byte*>(
          ::operator new(static_cast<std::size_t>(bytes), std::align_val_t{alignment})))
  {}

  std::byte* data() const { return data_.get(); }

  template <typename T>
  T* as() const
  {
    return reinterpret_cast<T*>(data());
  }

  static constexpr std::int64_t round_up(std::int64_t bytes)
  {
    return (bytes + alignment - 1) / alignment * alignment;
  }

private:
  struct Free
  {
    void operator()(std::byte* data) const { ::operator delete(data, std::align_val_t{alignment}); }
  };

  std::unique_ptr<std::byte, Free> data_;
};

/// The same, for memory that a driver or a transfer may have to keep alive.
inline std::shared_ptr<std::byte> shared_aligned_memory(std::size_t bytes)
{
  auto const buffer = std::make_shared<Aligned_buffer>(bytes);
  return {buffer, buffer->data()};
}

} // namespace vsip::impl
