// Another library's ways to solve a problem.
#pragma once

#include "measure/job.hpp"

#include <stdexcept>
#include <string>

namespace versus
{

struct Method
{
  /// Empty if the peer has no other.
  std::string name;
  /// Plans, and puts the inputs on the device. The problem must outlive the job.
  std::function<measure::Job()> start;
};

struct Peer
{
  std::string version;
  /// None if the library refuses the problem.
  std::function<std::vector<Method>(measure::Problem const&)> methods;
};

/// Thrown in place of a peer that this machine or this build lacks.
class Absent : public std::runtime_error
{
public:
  using runtime_error::runtime_error;
};

/// A peer with one method, whose `Run` is made from a problem and has call(), wait() and
/// copy_output(to, byte_offset, bytes).
template <typename Run>
Peer peer_of(std::string version, auto const&... context)
{
  return {std::move(version), [... context = context](measure::Problem const& problem) {
            auto const start = [=, &problem] {
              auto const run = std::make_shared<Run>(problem, context...);
              auto const read = [=, &problem](measure::Positions const& positions) {
                return measure::read_each(positions, problem.output_format,
                                          std::bind_front(&Run::copy_output, run));
              };
              return measure::Job{measure::batch_of([=] { run->call(); }, [=] { run->wait(); }),
                                  read};
            };
            return std::vector{Method{"", start}};
          }};
}

} // namespace versus
