#include "measure/process.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace measure
{
namespace
{

std::vector<char*> pointers_to(Words& command)
{
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i != command.size(); ++i)
    arguments[i] = command[i].data();
  return arguments;
}

} // namespace

void become(Words command)
{
  execvp(command[0].c_str(), pointers_to(command).data());
  throw std::system_error(errno, std::generic_category(), "cannot run " + command[0]);
}

std::filesystem::path this_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

Process::Process(Words command, std::optional<Clock::time_point> deadline) : deadline_(deadline)
{
  auto const arguments = pointers_to(command);

  // Unlike a pipe, a socket can be written with no risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot run " + command[0]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  int const error =
      posix_spawnp(&child_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  socket_ = ends[0];
  if (error != 0)
  {
    close(socket_);
    throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  }
}

Process::~Process()
{
  shutdown(socket_, SHUT_WR);
  waitpid(child_, nullptr, 0);
  close(socket_);
}

void Process::write(std::string_view bytes)
{
  while (!bytes.empty())
  {
    auto const sent = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0)
      throw std::runtime_error("the child process has ended");
    bytes.remove_prefix(sent);
  }
}

std::string Process::read_line()
{
  if (deadline_)
  {
    auto const left = std::chrono::ceil<std::chrono::milliseconds>(*deadline_ - Clock::now());
    if (pollfd answer{socket_, POLLIN, 0};
        poll(&answer, 1, std::max(static_cast<int>(left.count()), 0)) == 0)
      kill(child_, SIGKILL);
  }
  std::string line;
  for (char c = 0; read(socket_, &c, 1) == 1; line += c)
    if (c == '\n')
      return line;
  throw std::runtime_error("the child process ended with no answer");
}

} // namespace measure
