#include "support/process.hpp"

#include "support/backend.hpp"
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

std::vector<std::string> emulator() { return {TEST_EMULATOR}; }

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

std::optional<fs::path> find_data(std::string const& name)
{
  char const* const folder = std::getenv("CLVSIP_TEST_DATA");
  auto path = (folder ? folder : TEST_SOURCE_DIR "/../shared/data") + ("/" + name);
  if (fs::exists(path))
    return path;
  skip(path + " is absent; CLVSIP_TEST_DATA names the folder that holds " + name);
  return std::nullopt;
}

std::optional<std::string> find_recording(std::string const& name)
{
  auto metadata = find_data(name + ".sigmf-meta");
  if (!metadata)
    return std::nullopt;
  return metadata->replace_extension().string();
}

Running_program::Running_program(std::vector<std::string> command,
                                 std::vector<std::string> const& environment, Streams streams)
{
  std::string_view backend;
  for (auto const& entry : environment)
    if (entry.starts_with("CLVSIP_BACKEND="))
      backend = entry;
  if (backend.ends_with("=opencl"))
    need_device();
  // An absolute path is one of the system's programs.
  auto const launcher = command.front().starts_with('/') ? std::vector<std::string>() : emulator();
  // Beside the running test, so that a build still works after it has been moved.
  command.front() = fs::read_symlink("/proc/self/exe").parent_path() / command.front();
  command.insert(command.begin(), launcher.begin(), launcher.end());
  command.insert(command.begin(), environment.begin(), environment.end());
  command.insert(command.begin(), "env");
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (auto& word : command)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);

  auto const out = scratch_.path() / "out";
  auto const err = scratch_.path() / "err";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  if (streams.in >= 0)
    posix_spawn_file_actions_adddup2(&actions, streams.in, STDIN_FILENO);
  if (streams.err >= 0)
    posix_spawn_file_actions_adddup2(&actions, streams.err, STDERR_FILENO);
  int const error = posix_spawnp(&process_, "env", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw std::runtime_error("cannot run a program");
}

std::size_t Running_program::peak_memory() const
{
  // Some kernels keep no high-water mark, and the present size is the nearest thing.
  auto const status = read_file("/proc/" + std::to_string(process_) + "/status");
  auto const line = std::min(status.find("VmHWM:"), status.find("VmRSS:"));
  return 1024 * std::stoul(status.substr(line).substr(6));
}

Outcome Running_program::wait()
{
  int status = 0;
  if (waitpid(process_, &status, 0) != process_)
    throw std::runtime_error("cannot wait for a program");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(scratch_.path() / "out"), read_file(scratch_.path() / "err")};
}

} // namespace test
