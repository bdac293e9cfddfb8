// The tool, run on a small recording.
#pragma once

#include "files/samples.hpp"

#include <sstream>

namespace test
{

using Words = std::vector<std::string>;

inline constexpr std::size_t pulses = 16;
inline constexpr std::size_t samples = 64;
inline constexpr char const* header = "frame,range_bin,doppler_bin,power_db,snr_db";

inline Words split(std::string const& text, char separator)
{
  Words parts;
  std::istringstream in(text);
  for (std::string part; std::getline(in, part, separator);)
    parts.push_back(part);
  return parts;
}

/// A recording in a scratch folder, and the tool run on it.
class Workspace
{
public:
  /// `echo` gives a sample from its frame, pulse and position. Weak noise is added.
  Workspace(std::size_t length, auto const& echo)
  {
    auto values = random_values(length, true, -1e-3, 1e-3);
    for (std::size_t i = 0; i != length; ++i)
      values[i] += echo(i / samples / pulses, i / samples % pulses, i % samples);
    write_sigmf(path("r"), R"("core:datatype": "cf32_le", "core:sample_rate": 1e6)",
                cf32_bytes(values));
  }

  std::string path(std::string const& name) const { return scratch_.path() / name; }

  /// In `options`, a word that starts with @ is a file in the scratch folder.
  Outcome run(std::string const& options, Words const& environment = {}, Streams streams = {}) const
  {
    Words command{"clvsip"};
    for (auto const& word : split(options, ' '))
      command.push_back(word.starts_with('@') ? path(word.substr(1)) : word);
    return run_program(command, environment, streams);
  }

  Outcome radar(std::string const& options, Words const& environment = {}) const
  {
    return run("radar " + options, environment);
  }

  Outcome run_with_input(std::string const& options, std::string const& bytes) const
  {
    Source const source(bytes, true);
    int const pipe = open(source.path().c_str(), O_RDONLY | O_NONBLOCK);
    auto outcome = run(options, {}, {.in = pipe});
    close(pipe);
    return outcome;
  }

private:
  Scratch_directory scratch_;
};

/// A tone in range bin 10 + frame and Doppler bin -3.
inline Value beat(std::size_t frame, std::size_t pulse, std::size_t n)
{
  return phasor((10.0 + frame) * n / samples - 3.0 * pulse / pulses);
}

inline std::string fmcw(std::string const& more)
{
  return "@r --mode fmcw --pulses 16 --samples 64 " + more;
}

inline void check_refusal(Outcome const& outcome, std::string const& cause)
{
  CAPTURE(outcome.err);
  CHECK((outcome.status == 1 || outcome.status == 2));
  CHECK(outcome.out.empty());
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
  CHECK_THAT(outcome.err, has_text(cause));
}

} // namespace test
