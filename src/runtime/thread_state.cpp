#include "runtime/thread_state.hpp"

#include "support/fork_guard.hpp"
#include "support/profile.hpp"
#include "support/trace.hpp"

namespace vsip::impl
{

thread_local constinit length_type inline_limit = 0;

namespace
{

class Spare_states
{
public:
  Thread_state* take()
  {
    std::scoped_lock const lock(mutex_);
    if (states_.empty())
      return new Thread_state;
    auto* state = states_.back();
    states_.pop_back();
    return state;
  }

  void give(Thread_state* state)
  {
    std::scoped_lock const lock(mutex_);
    states_.push_back(state);
  }

private:
  Mutex mutex_;
  std::vector<Thread_state*> states_;
};

Spare_states& spare_states() { return the_only<Spare_states>(); }

constinit std::atomic<int> living_threads = 0;
thread_local constinit Thread_state* current = nullptr;
thread_local constinit bool is_ending = false;

/// Finishes a thread's work when it ends. For the main thread that is before any static destructor
/// or exit handler, so the driver is still there, and is left with nothing in flight.
struct Thread_exit
{
  ~Thread_exit()
  {
    is_ending = true;
    --living_threads;
    without_throwing("a thread", [] {
      current->finish();
      spare_states().give(std::exchange(current, nullptr));
    });
  }
};

} // namespace

void Thread_state::set_backend(clvsip::Backend backend)
{
  backend_ = backend;
  inline_limit = backend == clvsip::Backend::opencl ? 0 : small_statement;
}

Device_queue& Thread_state::queue()
{
  auto& opened = device();
  if (!queue_)
    queue_ = opened.open_queue();
  return *queue_;
}

void Thread_state::launch_all()
{
  tape.play();
  window.launch_all();
}

void Thread_state::finish()
{
  launch_all();
  if (queue_ && device_is_usable())
    queue_->finish();
}

bool is_only_thread() { return living_threads == 1; }

Thread_state& this_thread()
{
  if (!current) [[unlikely]]
  {
    Fork_guard const guard;
    // A static destructor may compute, but the driver's compiler may be gone by then.
    auto const backend = is_ending ? clvsip::Backend::cpu : settings().backend;
    profile::start();
    current = spare_states().take();
    ++living_threads;
    current->set_backend(backend);
    thread_local Thread_exit const at_exit;
  }
  return *current;
}

} // namespace vsip::impl
