#include "support/thread_pool.hpp"

#include "support/fork_guard.hpp"
#include "support/settings.hpp"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <fstream>
#include <mutex>
#include <thread>
#include <utility>

namespace vsip::impl
{
namespace
{

/// Several times what it takes to wake a thread.
constexpr double nanoseconds_worth_a_thread = 25'000;
/// The next statement usually follows within this time, and then needs no wake-up.
constexpr std::chrono::microseconds polling_time{50};

int usable_cores()
{
  std::int64_t cores = sysconf(_SC_NPROCESSORS_ONLN);
  // A container may see every core, but have the time of only a few.
  std::ifstream limit("/sys/fs/cgroup/cpu.max");
  limit.imbue(std::locale::classic());
  if (std::int64_t quota = 0, period = 0; limit >> quota >> period && period > 0)
    cores = std::min(cores, (quota + period - 1) / period);
  cores /= static_cast<std::int64_t>(settings().launch.value_or(Launch()).ranks_on_node);
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    cores = std::min<std::int64_t>(cores, CPU_COUNT(&allowed));
  return static_cast<int>(std::max<std::int64_t>(1, cores));
}

void poll_until(auto const& holds)
{
  auto const end = std::chrono::steady_clock::now() + polling_time;
  while (!holds() && std::chrono::steady_clock::now() < end)
    std::this_thread::yield();
}

/// Threads that start meanwhile inherit the mask, and so leave signals to the program's own.
class Blocked_signals
{
public:
  Blocked_signals()
  {
    sigset_t blocked;
    sigfillset(&blocked);
    for (int const fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL})
      sigdelset(&blocked, fault);
    pthread_sigmask(SIG_BLOCK, &blocked, &before_);
  }
  ~Blocked_signals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
  sigset_t before_;
};

class Thread_pool
{
public:
  /// False, with nothing done, if another job is running.
  bool try_run(int helpers, std::function<void()> const& job)
  {
    if (busy_.test_and_set(std::memory_order_acquire))
      return false;
    offer(helpers, job);
    attempt(job);
    auto const failure = withdraw();
    busy_.clear(std::memory_order_release);
    if (failure)
      std::rethrow_exception(failure);
    return true;
  }

private:
  void offer(int helpers, std::function<void()> const& job)
  {
    try
    {
      for (; members_ < helpers; ++members_)
      {
        Blocked_signals const blocked;
        std::thread([this] { serve(); }).detach();
      }
    }
    catch (std::exception const&)
    {
      helpers = members_; // the system has no more threads to give
    }
    {
      std::scoped_lock const lock(mutex_);
      job_ = &job;
      std::fegetenv(&rounding_);
      vacancies_ = helpers;
    }
    for (int n = 0; n != helpers; ++n)
      offered_.notify_one();
  }

  /// Waits for the members that have begun, and not for those that are still waking up.
  std::exception_ptr withdraw()
  {
    std::unique_lock lock(mutex_);
    vacancies_ = 0;
    wait(lock, finished_, [&] { return working_ == 0; });
    return std::exchange(failure_, nullptr);
  }

  [[noreturn]] void serve()
  {
    Fork_guard::exempt_this_thread();
    for (std::unique_lock lock(mutex_);;)
    {
      wait(lock, offered_, [&] { return vacancies_ > 0; });
      --vacancies_;
      ++working_;
      lock.unlock();
      std::fesetenv(&rounding_);
      attempt(*job_);
      lock.lock();
      vacancies_ = 0; // the job returns only when no piece is left
      if (--working_ == 0)
        finished_.notify_one();
    }
  }

  void attempt(std::function<void()> const& job)
  {
    try
    {
      job();
    }
    catch (...)
    {
      std::scoped_lock const lock(mutex_);
      failure_ = std::current_exception();
    }
  }

  static void wait(std::unique_lock<std::mutex>& lock, std::condition_variable& change,
                   auto const& holds)
  {
    lock.unlock();
    poll_until(holds);
    lock.lock();
    change.wait(lock, holds);
  }

  std::atomic_flag busy_;
  int members_ = 0;

  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable finished_;
  std::function<void()> const* job_ = nullptr;
  /// The caller's, or a result would depend on who computed it.
  std::fenv_t rounding_{};
  std::exception_ptr failure_;
  // Changed under the mutex, and atomic so that they can be polled without it.
  std::atomic<int> vacancies_ = 0;
  std::atomic<int> working_ = 0;
};

/// Never destroyed: its threads sleep through the exit. A child of fork() lacks them, and so starts
/// a pool of its own.
constinit std::atomic<Thread_pool*> current_pool = nullptr;
Child_handler const leave_parents_pool([] { current_pool = nullptr; });

Thread_pool& pool()
{
  if (!current_pool)
  {
    auto fresh = std::make_unique<Thread_pool>();
    if (Thread_pool* none = nullptr; current_pool.compare_exchange_strong(none, fresh.get()))
      std::ignore = fresh.release();
  }
  return *current_pool;
}

} // namespace

int max_threads()
{
  return once([] { return settings().threads.value_or(usable_cores()); });
}

int threads_for(double nanoseconds)
{
  auto const worthwhile = nanoseconds / nanoseconds_worth_a_thread;
  return worthwhile < 2 ? 1 : static_cast<int>(std::min<double>(worthwhile, max_threads()));
}

void share_out(std::int64_t pieces, int threads, std::function<void(Pieces&)> const& work)
{
  Pieces source(pieces);
  auto const helpers = static_cast<int>(std::min<std::int64_t>(threads, pieces)) - 1;
  if (helpers <= 0)
    return work(source);
  Fork_guard const guard; // for the helpers too
  if (!pool().try_run(helpers, [&] { work(source); }))
    work(source);
}

} // namespace vsip::impl
