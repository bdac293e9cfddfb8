#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>

namespace vsip::impl
{

/// Uninitialised memory that starts on a cache line, which is also the widest vector register.
/// It has whole lines, and starts on a page unless it is small. Only such memory do Intel's GPUs
/// use in place; of any other, their driver keeps a copy.
class Aligned_buffer
{
public:
  static constexpr std::int64_t alignment = 64;

  template <typename Size>
  explicit Aligned_buffer(Size bytes)
    : data_(nullptr, Free{std::align_val_t(std::cmp_less(bytes, 16 * page) ? alignment : page)})
  {
    data_.reset(static_cast<std::byte*>(
        ::operator new(round_up(static_cast<std::int64_t>(bytes)), data_.get_deleter().start)));
  }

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
  static constexpr std::int64_t page = 4096;

  struct Free
  {
    std::align_val_t start;

    void operator()(std::byte* data) const { ::operator delete(data, start); }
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
