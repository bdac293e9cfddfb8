// A release that is under way: what is behind a clvsip::Completion.
#pragma once

#include "backends/device.hpp"

namespace vsip::impl
{

class Async_release
{
public:
  /// It holds the two ends of the transfer, so the block is free for its next frame.
  Async_release(std::shared_ptr<Fence> end, std::shared_ptr<void> host,
                std::unique_ptr<Device_memory> device)
    : end_(std::move(end)), host_(std::move(host)), device_(std::move(device))
  {}

  /// Waits.
  ~Async_release();

  Async_release(Async_release const&) = delete;
  Async_release& operator=(Async_release const&) = delete;

  Fence const& end() const { return *end_; }

private:
  std::shared_ptr<Fence> end_;
  std::shared_ptr<void> host_;
  std::unique_ptr<Device_memory> device_;
};

} // namespace vsip::impl
