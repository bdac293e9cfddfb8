// Another library's ways to solve a problem.
#pragma once

#include "measure/machine.hpp"

#include <map>
#include <stdexcept>

namespace versus
{

enum class Peer_id : std::uint8_t {
  memory_copy,
  bare_launch,
  cufft,
  cufft_chain,
  cufft_rows,
  cufftdx,
  cublas,
  vkfft,
  clfft,
  jax,
  torch_compile,
  pytorch,
  cupy,
  loop,
  eigen,
  fftw,
  volk,
  fftw_volk
};

char const* name_of(Peer_id);

struct Method
{
  /// Empty if the peer has no other.
  std::string name;
  /// Plans, and fills that many sets of buffers. The problem must outlive the job.
  std::function<measure::Job(int sets)> start;
};

/// `set_up` returns a measure::Run.
Method method_of(std::string name, auto const& set_up)
{
  return {std::move(name), [=](int sets) { return measure::rotating(sets, set_up); }};
}

struct Peer
{
  std::string version;
  /// None if the library refuses the problem.
  std::function<std::vector<Method>(measure::Problem const&)> methods;
};

/// A peer with one method. `set_up` returns a measure::Run for a problem.
Peer peer_of(std::string version, auto set_up)
{
  return {std::move(version), [=](measure::Problem const& problem) {
            return std::vector{method_of("", std::bind_front(set_up, std::cref(problem)))};
          }};
}

/// `Buffers` is made from a problem, and has call(), wait() and copy_output(to, offset, bytes).
template <typename Buffers>
measure::Run device_run(measure::Problem const& problem, auto const&... more)
{
  auto const buffers = std::make_shared<Buffers>(problem, more...);
  return {
      measure::repeated([=] { buffers->call(); }),
      measure::reader_of(problem.output_format, std::bind_front(&Buffers::copy_output, buffers)),
      [=] { buffers->wait(); }};
}

template <typename Buffers>
Peer device_peer(std::string version)
{
  return peer_of(std::move(version),
                 [](auto const& problem) { return device_run<Buffers>(problem); });
}

/// Thrown in place of a peer that this machine lacks.
class Absent : public std::runtime_error
{
public:
  using runtime_error::runtime_error;
};

/// A peer's file enrols it, so one that the build leaves out is absent. A peer that two files enrol
/// has the methods of both.
struct Enrolment
{
  Enrolment(Peer_id, Peer (*start)());
};

/// Starts each peer when it is first wanted.
class Roster
{
public:
  struct Entry
  {
    std::optional<Peer> peer;
    std::string why_absent = "the build did not find it";
  };

  /// Null if it is absent.
  Peer const* find(Peer_id);

  /// Those that were wanted.
  std::map<Peer_id, Entry> const& entries() const { return entries_; }

private:
  std::map<Peer_id, Entry> entries_;
};

} // namespace versus
