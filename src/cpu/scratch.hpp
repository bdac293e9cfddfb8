#pragma once

#include "support/aligned_buffer.hpp"

#include <optional>

namespace vsip::impl::cpu
{

/// Uninitialised memory, aligned like an Aligned_buffer. A thread may have only one at a time.
///
/// The memory is reused, because an allocation costs as much as a short transform, and the page
/// faults of a fresh one as much as a long one. Each thread keeps a little, and all share the rest.
class Scratch
{
public:
  explicit Scratch(std::int64_t bytes);
  ~Scratch()
  {
    if (borrowed_) [[unlikely]]
      give_back();
  }

  Scratch(Scratch const&) = delete;
  Scratch& operator=(Scratch const&) = delete;

  std::byte* data() const { return data_; }

  struct Block
  {
    Aligned_buffer memory;
    std::int64_t bytes;
  };

private:
  void give_back() noexcept;

  std::optional<Block> borrowed_;
  std::byte* data_;
};

/// Memory of the same kind for any length of time, which any thread may give up.
std::shared_ptr<std::byte> borrow_scratch(std::int64_t bytes);

/// While the result lives, that much more is kept for reuse.
std::shared_ptr<void const> keep_scratch(std::int64_t bytes);

} // namespace vsip::impl::cpu
