// The rows on the CPU backend.

#include "tables.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace versus
{

std::vector<Table> host_tables(Scale scale)
{
  using enum Peer_id;
  using enum measure::Operation;
  using std::size_t;

  size_t const shrink = scale == Scale::small ? 1024 : 1;
  auto const shrunk = [=](size_t size) { return std::max<size_t>(size / shrink, 64); };
  auto const lines = [=](size_t length, size_t points) {
    return std::max<size_t>(points / shrink / length, 2);
  };
  std::vector<Table> tables;
  auto const table = [&](char const* name, char const* title, Peer_id peer) -> Table& {
    return tables.emplace_back(Table{name, title, {peer}, {}, true});
  };

  table("statement", "A tiny statement, against a hand-written loop", loop)
      .add("add", "`a + b`", {add, 1, 16})
      .add("multiply-add", "`a * b + c`", {multiply_add, 1, 16})
      .add("complex-multiply-add", "complex `a * b + c`", {complex_multiply_add, 1, 16});
  table("short", "Elementwise work and sums of short vectors", eigen)
      .add("add", "`a + b`", {add, 1, 1024})
      .add("complex-multiply-add", "complex `a * b + c`", {complex_multiply_add, 1, 1024})
      .add("sumval", "`sumval`", {sum, 1, 1024});
  auto& long_vectors = table("long", "Elementwise work and sums of long vectors", eigen);
  for (size_t const size : {1 << 16, 1 << 18, 1 << 20, 1 << 22})
    long_vectors.add(fmt::format("add-{}", size), "`a + b`", {add, 1, shrunk(size)})
        .add(fmt::format("complex-multiply-add-{}", size), "complex `a * b + c`",
             {complex_multiply_add, 1, shrunk(size)})
        .add(fmt::format("sumval-{}", size), "`sumval`", {sum, 1, shrunk(size)})
        .add(fmt::format("sin-{}", size), "`sin`", {sine, 1, shrunk(size)});
  table("functions", "Functions of 300,000 values", eigen)
      .add("exp", "`exp`", {exponential, 1, shrunk(300'000)})
      .add("log", "`log`", {logarithm, 1, shrunk(300'000)})
      .add("sumsqval", "`sumsqval`", {sum_of_squares, 1, shrunk(300'000)});

  auto& ffts = table("fft", "Complex FFT", fftw);
  for (size_t const length : {1024, 4096, 65536, 1 << 20})
    ffts.add(fmt::to_string(length), "one vector", {fft, 1, shrunk(length)});
  for (size_t const length : {256, 1000, 1024, 4096, 1009})
    ffts.add(fmt::format("rows-{}", length), "rows", {fft, lines(length, 1 << 18), length});
  // These stay in the cache, since waiting for memory would hide a slow transform.
  auto const add_lengths = [&](Table& to, std::initializer_list<size_t> lengths) {
    for (auto const length : lengths)
      to.add(fmt::to_string(length), "one vector", {fft, 1, length});
    for (auto const length : lengths)
      to.add(fmt::format("rows-{}", length), "rows", {fft, lines(length, 1 << 14), length});
  };
  add_lengths(table("fft-short", "Complex FFT of short lengths", fftw),
              {8, 12, 16, 24, 32, 48, 64});
  add_lengths(table("fft-awkward", "Complex FFT of awkward lengths", fftw),
              {17, 31, 77, 100, 127, 243, 1001, 1023});

  table("pulse", "Fast convolution, against three passes", fftw_volk)
      .add("4096", "rows", {pulse_compression, lines(4096, 1 << 20), 4096});
  auto& firs = table("fir", "FIR filter, against a dot product for each output", volk);
  for (auto const& [kind, operation] : {std::pair("real", fir), std::pair("complex", complex_fir)})
    for (size_t const taps : {16, 64, 256})
      firs.add(fmt::format("{}-{}", kind, taps), fmt::format("{}, {} taps", kind, taps),
               {operation, 1, shrunk(1 << 20), taps});
  return tables;
}

} // namespace versus
