#include "support/process.hpp"

#include "support/catch.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

namespace test
{

namespace fs = std::filesystem;

Scratch_directory::Scratch_directory()
{
  auto name = (fs::temp_directory_path() / "clvsip-test-XXXXXX").string();
  if (!mkdtemp(name.data()))
    throw std::runtime_error("cannot create " + name);
  path_ = name;
}

Scratch_directory::~Scratch_directory()
{
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string read_file(fs::path const& path)
{
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

void write_file(fs::path const& path, std::string const& content)
{
  std::ofstream(path, std::ios::binary) << content;
}

std::optional<std::string> find_recording(std::string const& name)
{
  char const* const folder = std::getenv("CLVSIP_TEST_DATA");
  auto stem = (folder ? folder : TEST_SOURCE_DIR "/../shared/data") + ("/" + name);
  if (fs::exists(stem + ".sigmf-meta"))
    return stem;
  skip(stem + " is absent; CLVSIP_TEST_DATA names the folder that holds " + name);
  return std::nullopt;
}

Outcome run_program(std::vector<std::string> command, std::vector<std::string> const& environment)
{
  // Beside the running test, so that a build still works after it has been moved.
  command.front() = fs::read_symlink("/proc/self/exe").parent_path() / command.front();
  command.insert(command.begin(), environment.begin(), environment.end());
  command.insert(command.begin(), "env");
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (auto& word : command)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);

  Scratch_directory const scratch;
  auto const out = scratch.path() / "out";
  auto const err = scratch.path() / "err";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  int const error = posix_spawnp(&child, "env", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);

  int status = 0;
  if (error != 0 || waitpid(child, &status, 0) != child)
    throw std::runtime_error("cannot run a program");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(out),
          read_file(err)};
}

} // namespace test
