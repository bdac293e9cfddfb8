// How a view keeps its block alive.
#pragma once

#include <vsip/impl/term.hpp>

namespace vsip::impl
{

/// Holds one count on a block.
template <typename Block>
class Block_handle
{
public:
  explicit Block_handle(Block const& block) : block_(const_cast<Block*>(&block))
  {
    block_->increment_count();
  }

  /// Allocates the block, which is born with the count that this handle holds.
  template <typename... Arguments>
  explicit Block_handle(std::in_place_t, Arguments const&... arguments)
    : block_(new Block(arguments...))
  {}

  Block_handle(Block_handle const& other) : Block_handle(*other.block_) {}
  Block_handle(Block_handle&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  Block_handle& operator=(Block_handle const&) = delete;
  ~Block_handle()
  {
    if (block_)
      block_->decrement_count();
  }

  Block& operator*() const { return *block_; }

private:
  Block* block_;
};

/// A term is held by value, so a subview or a short expression allocates nothing.
template <Term Block>
class Block_handle<Block>
{
public:
  explicit Block_handle(Block block) : block_(std::move(block)) {}

  template <typename... Arguments>
  explicit Block_handle(std::in_place_t, Arguments const&... arguments) : block_(arguments...)
  {}

  Block& operator*() const { return block_; }

private:
  mutable Block block_;
};

} // namespace vsip::impl
