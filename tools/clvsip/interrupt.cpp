// A handler puts /dev/null in the place of the pipe. A read that is waiting starts again, and it
// meets the end there, as does one that is just about to start.

#include "interrupt.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <string>
#include <vector>

namespace tool
{
namespace
{

constexpr std::array ending_signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE};
constexpr unsigned seconds_of_grace = 2;

/// What the handlers need. Only `first_signal` changes while they are installed.
struct Signal_state
{
  std::atomic<int> first_signal = 0;
  pthread_t reader{};
  int null_device = -1;
  std::vector<int> pipes;
  std::array<struct sigaction, ending_signals.size()> former{};
} signal_state;

/// As SIGHUP is under nohup. It is asked before main, since an OpenCL driver may install handlers.
auto const ignored_at_start = [] {
  std::array<bool, ending_signals.size()> ignored{};
  for (std::size_t i = 0; i != ending_signals.size(); ++i)
    if (struct sigaction action{}; sigaction(ending_signals[i], nullptr, &action) == 0)
      ignored[i] = action.sa_handler == SIG_IGN;
  return ignored;
}();

std::vector<int> pipes_of(clvsip::Recording const& recording)
{
  namespace fs = std::filesystem;
  std::vector<int> pipes;
  std::error_code unknown;
  for (auto const& entry : fs::directory_iterator("/dev/fd", unknown))
    if (auto const descriptor = std::stoi(entry.path().filename());
        descriptor > STDERR_FILENO && fs::is_other(entry, unknown) && recording.reads_from(entry))
      pipes.push_back(descriptor);
  return pipes;
}

void restore_signals()
{
  for (std::size_t i = 0; i != ending_signals.size(); ++i)
    sigaction(ending_signals[i], &signal_state.former[i], nullptr);
}

void end_input(int number)
{
  if (int none = 0; !signal_state.first_signal.compare_exchange_strong(none, number))
    return;
  for (int const pipe : signal_state.pipes)
    dup2(signal_state.null_device, pipe);
  alarm(seconds_of_grace);
}

void end_grace(int)
{
  if (pollfd output{STDOUT_FILENO, POLLOUT, 0}; poll(&output, 1, 0) == 0)
    dup2(signal_state.null_device, STDOUT_FILENO);
  restore_signals();
}

/// A signal may go to any thread, but wakes only the one that it goes to.
template <void (*Respond)(int)>
void handle_on_reader(int number)
{
  auto const cause = errno;
  if (pthread_equal(pthread_self(), signal_state.reader))
    Respond(number);
  else
    pthread_kill(signal_state.reader, number);
  errno = cause;
}

void install_handler(int number, void (*handler)(int))
{
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(number, &action, nullptr);
}

} // namespace

Interrupt::Interrupt(clvsip::Recording const& recording)
{
  signal_state.reader = pthread_self();
  signal_state.pipes = pipes_of(recording);
  signal_state.null_device = open("/dev/null", O_RDWR | O_CLOEXEC);
  install_handler(SIGALRM, handle_on_reader<end_grace>);
  for (std::size_t i = 0; i != ending_signals.size(); ++i)
  {
    sigaction(ending_signals[i], nullptr, &signal_state.former[i]);
    // A driver's handler must not stay, because it would remove all of ours when it runs.
    install_handler(ending_signals[i], ignored_at_start[i] ? SIG_IGN : handle_on_reader<end_input>);
  }
}

Interrupt::~Interrupt()
{
  restore_signals();
  alarm(0);
  close(signal_state.null_device);
}

bool Interrupt::requested() { return signal_state.first_signal != 0; }

void Interrupt::pass_on()
{
  if (!requested())
    return;
  install_handler(signal_state.first_signal, SIG_DFL);
  std::raise(signal_state.first_signal);
}

} // namespace tool
