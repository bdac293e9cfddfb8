// However a live run ends, its CSV keeps the finished frames.

#include "radar/scene.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

using namespace test;

namespace
{

/// `clvsip radar`, with both its input and its output in the test's hands.
class Wired_run
{
public:
  explicit Wired_run(std::vector<std::string> const& options = {}, bool ignores_hangup = false)
  {
    // Unlike a pipe, a socket can be made to fail a read.
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input_.data()) == 0);
    REQUIRE(pipe2(output_.data(), O_CLOEXEC) == 0);
    std::vector<std::string> command{
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("clvsip"),
        "radar",
        "-",
        "--format=cf32",
        "--mode=fmcw",
        "--pulses=16",
        "--samples=64",
        "--csv=" + path("out.csv")};
    command.insert(command.end(), options.begin(), options.end());
    auto const launcher = test::emulator();
    command.insert(command.begin(), launcher.begin(), launcher.end());
    std::vector<char*> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(), [](auto& word) { return word.data(); });

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input_[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output_[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, path("err").c_str(),
                                     O_WRONLY | O_CREAT, 0600);
    // A program inherits the signals that are ignored.
    sigset_t all;
    sigfillset(&all);
    auto* const on_hangup = std::signal(SIGHUP, SIG_IGN);
    if (ignores_hangup)
      sigdelset(&all, SIGHUP);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    REQUIRE(posix_spawnp(&process_, arguments[0], &actions, &attributes, arguments.data(),
                         environ) == 0);
    std::signal(SIGHUP, on_hangup);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(output_[1]);
  }

  ~Wired_run()
  {
    for (int const descriptor : {input_[0], input_[1], output_[0]})
      close(descriptor);
  }

  Wired_run(Wired_run const&) = delete;
  Wired_run& operator=(Wired_run const&) = delete;

  std::string path(char const* name) const { return scratch_.path() / name; }

  /// It holds one target.
  void send_frame() const
  {
    auto values = random_values(1024, true, -1e-3, 1e-3);
    for (std::size_t i = 0; i != values.size(); ++i)
      values[i] += phasor(10. * i / 64 + 3. * (i >> 6) / 16);
    auto const bytes = cf32_bytes(values);
    REQUIRE(send(input_[1], bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes));
  }

  /// Sends them, and waits until the header and their detections are printed.
  void finish_frames(int count) const
  {
    for (int n = 0; n != count; ++n)
      send_frame();
    await_lines(1 + count);
  }

  void await_lines(int count) const
  {
    for (char c = 0; count != 0; count -= c == '\n')
      REQUIRE(read(output_[0], &c, 1) == 1);
  }

  void signal(int number) const { kill(process_, number); }
  void close_output() { close(std::exchange(output_[0], -1)); }
  void end_input() { close(std::exchange(input_[1], -1)); }

  /// A socket that is closed with unread data resets the connection.
  void break_input()
  {
    REQUIRE(write(input_[0], "?", 1) == 1);
    end_input();
  }

  /// As a shell gives it.
  int status() const
  {
    int status = 0;
    REQUIRE(waitpid(process_, &status, 0) == process_);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

  void check_kept(int frames) const
  {
    CHECK(std::ranges::count(read_file(path("out.csv")), '\n') == 1 + frames);
    CHECK_THAT(read_file(path("err")), has_text("has " + std::to_string(frames) + " frames"));
  }

private:
  Scratch_directory scratch_;
  std::array<int, 2> input_{};
  std::array<int, 2> output_{};
  pid_t process_ = 0;
};

} // namespace

TEST_CASE("a signal ends a run that waits for samples")
{
  int const number = GENERATE(SIGINT, SIGTERM, SIGHUP);
  CAPTURE(number);
  Wired_run const run;
  run.finish_frames(3);
  run.signal(number);
  CHECK(run.status() == 128 + number);
  run.check_kept(3);
}

TEST_CASE("under nohup, the run outlives its terminal")
{
  Wired_run run({}, true);
  run.finish_frames(1);
  run.signal(SIGHUP);
  run.send_frame();
  run.await_lines(1);
  run.signal(SIGTERM);
  CHECK(run.status() == 128 + SIGTERM);
  run.check_kept(2);
}

TEST_CASE("a closed standard output ends the run at the next frame")
{
  Wired_run run;
  run.finish_frames(3);
  run.close_output();
  run.send_frame();
  CHECK(run.status() == 128 + SIGPIPE);
  run.check_kept(4);
}

TEST_CASE("a read that fails is an error, after the finished frames")
{
  Wired_run run;
  run.finish_frames(3);
  run.break_input();
  CHECK(run.status() == 1);
  CHECK_THAT(read_file(run.path("err")), has_text("cannot read"));
  run.check_kept(3);
}

TEST_CASE("so is an end before the frame of the map")
{
  Scratch_directory const folder;
  Wired_run run({"--map", folder.path() / "m.png", "--map-frame", "5"});
  run.finish_frames(3);
  run.end_input();
  CHECK(run.status() == 1);
  CHECK_THAT(read_file(run.path("err")), has_text("last frame is 2"));
  run.check_kept(3);
}
