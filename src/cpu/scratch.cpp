#include "cpu/scratch.hpp"

#include "support/fork_guard.hpp"

#include <boost/container/static_vector.hpp>

#include <pthread.h>

#include <algorithm>
#include <utility>

namespace vsip::impl::cpu
{
namespace
{

constexpr std::int64_t most_kept_by_a_thread = 1 << 20;
constexpr std::int64_t most_kept_by_all = 1 << 27;

/// It has no destructor, since a thread's pending work may run after those of its other objects.
struct Kept
{
  Aligned_buffer* buffer = nullptr;
  std::int64_t bytes = -1;
};

thread_local constinit Kept kept;

void give_up(void*) { delete std::exchange(kept, {}).buffer; }

/// The destructors of keys run after those of thread-local objects.
void give_up_at_exit()
{
  auto const key = once([] {
    pthread_key_t made{};
    if (pthread_key_create(&made, give_up) != 0)
      throw std::bad_alloc();
    return made;
  });
  pthread_setspecific(key, &kept);
}

std::byte* own_memory(std::int64_t bytes)
{
  if (kept.bytes < bytes) [[unlikely]]
  {
    give_up(nullptr);
    give_up_at_exit();
    kept = {new Aligned_buffer(bytes), bytes};
  }
  return kept.buffer->data();
}

class Shared_scratch
{
  using Block = Scratch::Block;

public:
  Block take(std::int64_t bytes)
  {
    std::scoped_lock const lock(mutex_);
    if (oldest_first_.empty())
      return {Aligned_buffer(bytes), bytes};
    // If none is large enough, a new one replaces one, so there are never more than threads.
    auto const best = std::ranges::min_element(oldest_first_, {}, [&](Block const& block) {
      return std::pair(block.bytes < bytes, block.bytes);
    });
    auto block = std::move(*best);
    oldest_first_.erase(best);
    bytes_ -= block.bytes;
    return block.bytes < bytes ? Block{Aligned_buffer(bytes), bytes} : std::move(block);
  }

  void give(Block block) noexcept
  {
    std::scoped_lock const lock(mutex_);
    if (block.bytes > allowance_ || oldest_first_.size() == oldest_first_.capacity())
      return;
    bytes_ += block.bytes;
    oldest_first_.push_back(std::move(block));
    trim();
  }

  void change_allowance(std::int64_t bytes) noexcept
  {
    std::scoped_lock const lock(mutex_);
    allowance_ += bytes;
    trim();
  }

private:
  void trim()
  {
    for (; bytes_ > allowance_; oldest_first_.erase(oldest_first_.begin()))
      bytes_ -= oldest_first_.front().bytes;
  }

  Mutex mutex_;
  boost::container::static_vector<Block, 256> oldest_first_;
  std::int64_t bytes_ = 0;
  std::int64_t allowance_ = most_kept_by_all;
};

} // namespace

Scratch::Scratch(std::int64_t bytes)
  : data_(bytes <= most_kept_by_a_thread
              ? own_memory(bytes)
              : borrowed_.emplace(the_only<Shared_scratch>().take(bytes)).memory.data())
{}

void Scratch::give_back() noexcept { the_only<Shared_scratch>().give(std::move(*borrowed_)); }

std::shared_ptr<std::byte> borrow_scratch(std::int64_t bytes)
{
  using Block = Scratch::Block;
  if (bytes <= most_kept_by_a_thread)
    return shared_aligned_memory(bytes);
  std::shared_ptr<Block> const block(new Block(the_only<Shared_scratch>().take(bytes)),
                                     [](Block* own) {
                                       the_only<Shared_scratch>().give(std::move(*own));
                                       delete own;
                                     });
  return {block, block->memory.data()};
}

std::shared_ptr<void const> keep_scratch(std::int64_t bytes)
{
  auto& shared = the_only<Shared_scratch>();
  shared.change_allowance(bytes);
  return {&shared, [bytes](Shared_scratch* same) { same->change_allowance(-bytes); }};
}

} // namespace vsip::impl::cpu
