#include "process.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

namespace versus
{

namespace fs = std::filesystem;

fs::path this_program() { return fs::read_symlink("/proc/self/exe"); }

Process::Process(Words const& command, Words const& environment) : name_(command.front())
{
  Words words{"env"};
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i != words.size(); ++i)
    arguments[i] = words[i].data();

  // Unlike a pipe, a socket can be written with no risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot run " + name_);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  int const error = posix_spawnp(&child_, "env", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  socket_ = ends[0];
  if (error != 0)
  {
    close(socket_);
    throw std::system_error(error, std::generic_category(), "cannot run " + name_);
  }
}

Process::~Process()
{
  shutdown(socket_, SHUT_WR);
  waitpid(child_, nullptr, 0);
  close(socket_);
}

void Process::write_line(std::string const& text)
{
  auto const line = text + '\n';
  if (send(socket_, line.data(), line.size(), MSG_NOSIGNAL) != std::ssize(line))
    throw std::runtime_error(name_ + " has ended");
}

std::string Process::read_line()
{
  std::string line;
  for (char c = 0; read(socket_, &c, 1) == 1; line += c)
    if (c == '\n')
      return line;
  throw std::runtime_error(name_ + " ended with no answer");
}

Scratch_directory::Scratch_directory()
{
  auto name = (fs::temp_directory_path() / "clvsip-versus-XXXXXX").string();
  if (!mkdtemp(name.data()))
    throw std::system_error(errno, std::generic_category(), "cannot create " + name);
  path_ = name;
}

Scratch_directory::~Scratch_directory()
{
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

} // namespace versus
