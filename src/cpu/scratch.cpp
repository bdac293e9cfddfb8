#include "cpu/scratch.hpp"

#include "support/aligned_buffer.hpp"

#include <pthread.h>

#include <utility>

namespace vsip::impl::cpu
{
namespace
{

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
  static auto const key = [] {
    pthread_key_t made{};
    if (pthread_key_create(&made, give_up) != 0)
      throw std::bad_alloc();
    return made;
  }();
  pthread_setspecific(key, &kept);
}

} // namespace

std::byte* thread_scratch(std::int64_t bytes)
{
  if (kept.bytes < bytes) [[unlikely]]
  {
    give_up(nullptr);
    give_up_at_exit();
    kept = {new Aligned_buffer(bytes), bytes};
  }
  return kept.buffer->data();
}

} // namespace vsip::impl::cpu
