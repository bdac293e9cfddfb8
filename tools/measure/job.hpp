// How any implementation of a problem is timed and checked.
#pragma once

#include "measure/problem.hpp"

#include <chrono>
#include <span>

namespace measure
{

/// Makes that many calls, waits for them, and returns the seconds that it all took.
using Batch = std::function<double(int calls)>;

/// One implementation, set up with its inputs.
struct Job
{
  Batch batch;
  /// From the output of the last call.
  std::function<Values(Positions const&)> read;
};

double seconds_of(auto const& action)
{
  auto const start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Makes that many calls.
using Calls = std::function<void(int)>;

/// The loop is compiled with `call`, so a call of nanoseconds pays for no indirection. The compiler
/// must assume that all memory is read and changed between calls, so it can drop or hoist nothing.
Calls repeated(auto call)
{
  return [call = std::move(call)](int calls) mutable {
    for (int i = 0; i != calls; ++i)
    {
      call();
      asm volatile("" : : "r"(&call) : "memory");
    }
  };
}

Batch batch_of(auto call, auto wait)
{
  return [=](int calls) {
    return seconds_of([&] {
      for (int i = 0; i != calls; ++i)
        call();
      wait();
    });
  };
}

/// The median over up to 7 batches that each last `batch_seconds` or more. It warms nothing up.
double seconds_per_call(Batch const&, double batch_seconds);

/// The median for each of `rivals`, which take up to 15 turns each, so that a drift in the
/// machine's speed meets them all. A turn starts with an untimed call, to take the caches back.
std::vector<double> seconds_per_call_in_turns(std::span<Batch const> rivals, double batch_seconds);

/// A problem's right outputs at the first position, the last, and a random sample of the others.
class Answer
{
public:
  explicit Answer(Problem const&);

  /// Returns the relative L2 error. Throws std::runtime_error if it is over the tolerance.
  double check(Job const&) const;

private:
  Positions positions_;
  Values expected_;
  double tolerance_;
  double least_norm_;
};

/// Reads outputs from raw memory, through `copy(to, byte_offset, bytes)`.
Values read_each(Positions const&, Format,
                 std::function<void(void*, std::size_t, std::size_t)> const& copy);

} // namespace measure
