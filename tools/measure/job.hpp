// How any implementation of a problem is timed and checked.
#pragma once

#include "measure/problem.hpp"

#include <chrono>
#include <span>

namespace measure
{

/// Makes that many calls.
using Calls = std::function<void(int)>;
/// Makes that many calls, waits for them, and returns the seconds that it all took.
using Batch = std::function<double(int calls)>;
/// Gives values from the output of the last call.
using Reader = std::function<Values(Positions const&)>;

/// One implementation, set up on one set of buffers.
struct Run
{
  Calls calls;
  Reader read;
  std::function<void()> wait = [] {};
};

/// One implementation, ready to be timed and checked.
struct Job
{
  Batch batch;
  Reader read;
};

double seconds_of(auto const& action)
{
  auto const start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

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

/// How many sets of buffers keep work of `bytes` out of the last-level cache, when calls take them
/// in turn. They use at most a quarter of `memory`. Small work, which is about the cache, gets one.
int buffer_sets(std::size_t bytes, std::uint64_t memory = UINT64_MAX);

/// Each call goes to the next of `sets` runs. They share a queue, so one wait serves for all.
Job rotating(int sets, std::function<Run()> const& set_up);

/// The median over up to 7 batches that each last `batch_seconds` or more. It warms nothing up.
double seconds_per_call(Batch const&, double batch_seconds);

/// The median for each of `rivals`, which take up to 15 turns each, so that a drift in the
/// machine's speed meets them all. A turn starts with an untimed call, to take the caches back.
std::vector<double> seconds_per_call_in_turns(std::span<Job const> rivals, double batch_seconds);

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
Reader reader_of(Format format, auto copy)
{
  return [=](Positions const& positions) {
    auto const bytes = size_of(format);
    auto const read = [&](auto value, std::size_t position) {
      copy(&value, position * bytes, bytes);
      return Value(value);
    };
    Values values;
    for (auto const position : positions)
      values.push_back(format == Format::complex_double ? read(Value(), position)
                                                        : read(std::complex<float>(), position));
    return values;
  };
}

/// `call` writes `output`, in the host's memory.
Run host_run(Problem const& problem, Array const& output, auto call)
{
  auto const copy = [output](void* to, std::size_t offset, std::size_t bytes) {
    std::memcpy(to, output.as<std::byte>() + offset, bytes);
  };
  return {repeated(std::move(call)), reader_of(problem.output_format, copy)};
}

} // namespace measure
