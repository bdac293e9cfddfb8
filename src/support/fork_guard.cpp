#include "support/fork_guard.hpp"

#include <pthread.h>

#include <ctime>
#include <utility>

namespace vsip::impl
{
namespace
{

/// A guarded thread may be waiting for the one that forks, as when a driver starts its linker.
constexpr int patience_in_seconds = 10;

/// Guards read, and fork() writes. Busy threads would starve a writer that had no preference.
#ifdef PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP
constexpr pthread_rwlock_t open_gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
#else
constexpr pthread_rwlock_t open_gate = PTHREAD_RWLOCK_INITIALIZER;
#endif

constinit pthread_rwlock_t gate = open_gate;
thread_local constinit int guard_depth = 0;
thread_local constinit bool has_closed_gate = false;

void before_fork()
{
  // A fork in a guarded section is a driver's, and its child runs another program.
  if (guard_depth != 0)
    return;
  timespec deadline{};
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += patience_in_seconds;
  has_closed_gate = pthread_rwlock_timedwrlock(&gate, &deadline) == 0;
  guard_depth = has_closed_gate ? 1 : 0; // the program's own handlers may call the library
}

void after_fork_in_parent()
{
  if (std::exchange(has_closed_gate, false))
    Fork_guard::leave();
}

void after_fork_in_child()
{
  gate = open_gate;
  if (std::exchange(has_closed_gate, false))
    guard_depth = 0;
  else if (guard_depth != 0)
    pthread_rwlock_rdlock(&gate);
}

[[maybe_unused]] int const is_watching_forks =
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);

} // namespace

void Fork_guard::enter()
{
  if (guard_depth++ == 0)
    pthread_rwlock_rdlock(&gate);
}

void Fork_guard::leave()
{
  if (--guard_depth == 0)
    pthread_rwlock_unlock(&gate);
}

void Fork_guard::exempt_this_thread() { guard_depth = 1; }

} // namespace vsip::impl
