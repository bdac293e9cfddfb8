// What the tool makes of the readers' options and warnings, and of streams that go wrong.

#include "files/wav.hpp"

#include <sys/ioctl.h>

#include <sstream>

using namespace test;
using namespace std::string_literals;

namespace
{

/// The tool, run on files in a scratch folder.
class Folder
{
public:
  std::string path(std::string const& name) const { return scratch_.path() / name; }

  /// A word that starts with @ is a file in the folder.
  std::vector<std::string> command(std::string const& words) const
  {
    std::vector<std::string> command{"clvsip"};
    std::istringstream in(words);
    for (std::string word; in >> word;)
      command.push_back(word.starts_with('@') ? path(word.substr(1)) : word);
    return command;
  }

  Outcome run(std::string const& words, char const* backend = "CLVSIP_BACKEND=cpu") const
  {
    return run_program(command(words), {backend});
  }

private:
  Scratch_directory scratch_;
};

/// In bin 8 of 64.
Values tone(std::size_t length)
{
  return tabulate(length, [](double i) { return phasor(i / 8); });
}

std::string unsigned_bytes(Values const& values, double zero)
{
  std::string bytes;
  for (auto const value : values)
    for (auto const part : {value.real(), value.imag()})
      bytes += static_cast<char>(std::lround(zero + 100 * part));
  return bytes;
}

} // namespace

TEST_CASE("spectrum and radar centre unsigned samples, and info does not")
{
  Folder const folder;
  write_file(folder.path("a.cu8"), unsigned_bytes(tone(1024), 127.5));
  write_file(folder.path("a.wav"),
             wav_file({.tracks = 2, .bits = 8}, unsigned_bytes(tone(1024), 128)));
  for (std::string const name : {"@a.cu8", "@a.wav"})
  {
    CHECK_THAT(folder.run("spectrum --size 64 " + name).out, has_text("in bin 8"));
    CHECK_THAT(folder.run("info --levels " + name).out, has_text("mean 12"));
  }

  // An offset in either file would move the peak.
  constexpr std::array code{1, 1, 1, -1, -1, 1, -1};
  Values echoes(16 * 64UL);
  for (std::size_t pulse = 0; pulse != 16; ++pulse)
    std::ranges::copy(code, &echoes[64 * pulse + 20]);
  write_file(folder.path("echoes.wav"),
             wav_file({.tracks = 2, .bits = 8}, unsigned_bytes(echoes, 128)));
  write_file(folder.path("code.wav"),
             wav_file({.tracks = 2, .bits = 8}, unsigned_bytes({code.begin(), code.end()}, 128)));
  // 20 log10(16 pulses x 7 chips x 100 x 100)
  CHECK_THAT(folder
                 .run("radar @echoes.wav --replica @code.wav --mode pulse --pulses 16 --samples 64 "
                      "--keep-clutter --doppler-window none --csv -")
                 .out,
             has_text("\n0,20,0,120.98,"));
}

TEST_CASE("each command prints the readers' warnings, those of a replica too")
{
  Folder const folder;
  write_file(folder.path("a.wav"), wav_file({.block = 1}, counting(1024)));
  write_file(folder.path("b.cf32"), cf32_bytes(tone(1024)));
  write_file(folder.path("c.wav"), wav_file({.block = 1}, counting(8)));
  for (auto const* words :
       {"info @a.wav", "spectrum @a.wav", "radar @a.wav --mode fmcw --pulses 16 --samples 64",
        "radar @b.cf32 --mode pulse --pulses 16 --samples 64 --replica @c.wav"})
  {
    auto const outcome = folder.run(words);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, has_text("clvsip: warning: ") && has_text(".wav: its fmt chunk"));
  }
  CHECK_THAT(folder.run("spectrum @b.cf32 --size 64 --q-first").out, has_text("in bin -8"));
  CHECK_THAT(folder.run("info @b.cf32 --adc-bits 12").err, has_text("are for DCA1000"));
}

TEST_CASE("an output is not written under another format's extension")
{
  Folder const folder;
  write_file(folder.path("a.cf32"), cf32_bytes(tone(1024)));
  for (std::string const output : {"--png @s.npy", "--png @s.JPG", "--npy @s.csv", "--csv @s.png"})
  {
    auto const outcome = folder.run("spectrum @a.cf32 " + output);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has_text("another format"));
  }
  CHECK(folder.run("spectrum @a.cf32 --png @s.PNG --npy @s --csv @s.txt").status == 0);
}

TEST_CASE("spectrum leaves out just the segments that are not finite")
{
  char const* const backend = GENERATE("CLVSIP_BACKEND=cpu", "CLVSIP_BACKEND=opencl");
  Folder const folder;
  // The tool reads 131072 samples at a time.
  auto values = tone(140'000);
  for (std::size_t const place : {0, 1000, 1001, 131'071})
    values[place] = poison<Value>();
  values[5000] = 1e30;
  write_file(folder.path("a.cf32"), cf32_bytes(values));
  for (std::string const kind :
       {"", "--spectrogram --rows 9999 --npy @s.npy", "--spectrogram --rows 3"})
  {
    auto const outcome = folder.run("spectrum @a.cf32 --size 64 --window none " + kind, backend);
    // 20 log10(64)
    CHECK_THAT(outcome.out, has_text("4367 segments") && has_text("36.12 dB, in bin 8"));
    CHECK_THAT(outcome.err, has_text("7 of 4374 segments are left out"));
  }
  auto const levels = clvsip::read_npy<vsip::Matrix<float>>(folder.path("s.npy"));
  for (vsip::index_type const row : {0, 1, 29, 30, 31, 32})
    CHECK(std::isnan(levels.get(row, 40)) == (row == 0 || row == 30 || row == 31));
}

TEST_CASE("an interrupt ends the spectrum of a live pipe, and keeps its outputs")
{
  Folder const folder;
  bool const bare = GENERATE(false, true);
  std::array<int, 2> ends{};
  REQUIRE(pipe2(ends.data(), O_CLOEXEC) == 0);
  Running_program program(folder.command("spectrum - --size 64 --window none --csv @s.csv"s +
                                         (bare ? " --format cf32" : "")),
                          {"CLVSIP_BACKEND=cpu"}, {.in = ends[0]});
  // This is more than opening takes, so the tool is in its loop once the pipe is empty.
  auto const bytes = (bare ? "" : npy_file("<c8", "(9999999,)", "")) + cf32_bytes(tone(1 << 17));
  REQUIRE(write(ends[1], bytes.data(), bytes.size()) == std::ssize(bytes));
  for (int waiting = 1; waiting != 0 && ioctl(ends[0], FIONREAD, &waiting) == 0;)
    std::this_thread::yield();
  auto const children = read_file("/proc/self/task/" + std::to_string(gettid()) + "/children");
  REQUIRE(kill(std::stoi(children), SIGTERM) == 0);
  auto const outcome = program.wait();
  close(ends[0]);
  close(ends[1]);
  CHECK(outcome.status == 128 + SIGTERM);
  CHECK_THAT(outcome.out, has_text("4095 segments"));
  CHECK_THAT(read_file(folder.path("s.csv")), has_text("\n8,36.12\n"));
}
