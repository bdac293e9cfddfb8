// The rows on the CPU backend, and their targets.

#include "tables.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace versus
{
namespace
{

using measure::Operation;
using measure::Work;
using std::size_t;

struct Statement
{
  char const* name;
  char const* label;
  Operation operation;
};

constexpr Statement add{"add", "`a + b`", Operation::add};
constexpr Statement multiply_add{"multiply-add", "`a * b + c`", Operation::multiply_add};
constexpr Statement complex_multiply_add{"complex-multiply-add", "complex `a * b + c`",
                                         Operation::complex_multiply_add};
constexpr Statement sumval{"sumval", "`sumval`", Operation::sum};
constexpr Statement sine{"sin", "`sin`", Operation::sine};

class Host_catalogue
{
public:
  explicit Host_catalogue(Scale scale) : shrink_(scale == Scale::small ? 1024 : 1) {}

  std::vector<Table> tables() const
  {
    std::vector tables{statement(), short_vectors(), long_vectors(), fft(),
                       pulse(),     fir(),           threads()};
    for (auto& table : tables)
      for (auto& row : table.rows)
        row.timing =
            table.peers.front() == one_thread ? Timing::call_on_two_threads : Timing::call_in_turns;
    return tables;
  }

private:
  using enum Peer_id;

  static constexpr size_t samples = 1 << 20;

  size_t shrunk(size_t size) const { return std::max<size_t>(size / shrink_, 64); }

  Work batch(Operation operation, size_t length, size_t points) const
  {
    return {operation, std::max<size_t>(points / shrink_ / length, 2), length};
  }

  Work filter(Operation operation, size_t taps) const
  {
    return {operation, 1, shrunk(samples), taps};
  }

  static std::vector<Row> of_size(size_t size, std::initializer_list<Statement> statements,
                                  Target const& target)
  {
    std::vector<Row> rows;
    for (auto const& [name, label, operation] : statements)
      rows.push_back(sized(name, label, {operation, 1, size}, target));
    return rows;
  }

  static Table statement()
  {
    return {.name = "statement",
            .title = "A tiny statement, against a hand-written loop",
            .peers = {loop},
            .rows = of_size(16, {add, multiply_add, complex_multiply_add},
                            {Target::Kind::excess, 5e-9, loop}),
            .unit = nanoseconds};
  }

  static Table short_vectors()
  {
    return {.name = "short",
            .title = "Elementwise work and sums of short vectors",
            .peers = {eigen},
            .rows = of_size(1024, {add, complex_multiply_add, sumval}, at_least(0.4, eigen)),
            .unit = nanoseconds};
  }

  Table long_vectors() const
  {
    Table table{.name = "long",
                .title = "Elementwise work and sums of long vectors",
                .peers = {eigen},
                .unit = microseconds};
    for (auto const& [name, label, operation] : {add, complex_multiply_add, sumval, sine})
      for (size_t const size : {1 << 16, 1 << 18, 1 << 20, 1 << 22})
        table.rows.push_back(sized(fmt::format("{}-{}", name, size), label,
                                   {operation, 1, shrunk(size)}, at_least(0.85, eigen)));
    return table;
  }

  Table fft() const
  {
    auto const target = at_least(0.9, fftw);
    Table table{.name = "fft", .title = "Complex FFT", .peers = {fftw}, .unit = microseconds};
    for (size_t const length : {1024, 4096, 65536, 1 << 20})
      table.rows.push_back(
          sized(fmt::to_string(length), "one vector", {Operation::fft, 1, shrunk(length)}, target));
    for (size_t const length : {256, 1000, 1024, 4096, 1009})
      table.rows.push_back(sized(fmt::format("rows-{}", length), "rows",
                                 batch(Operation::fft, length, 1 << 18), target));
    return table;
  }

  Table pulse() const
  {
    return {.name = "pulse",
            .title = "Fast convolution, against three passes",
            .peers = {fftw_volk},
            .rows = {sized("4096", "rows", batch(Operation::pulse_compression, 4096, samples),
                           at_least(1.15, fftw_volk))}};
  }

  Table fir() const
  {
    Table table{"fir", "FIR filter, against a dot product for each output", {volk}};
    for (auto const& [name, operation] :
         {std::pair("real", Operation::fir), std::pair("complex", Operation::complex_fir)})
      for (size_t const taps : {16, 64, 256})
        table.rows.push_back(sized(fmt::format("{}-{}", name, taps),
                                   fmt::format("{}, {} taps", name, taps), filter(operation, taps),
                                   at_least(3, volk)));
    return table;
  }

  Table threads() const
  {
    auto const target = at_least(1.7, one_thread);
    return {"threads",
            "Two threads on work bound by arithmetic",
            {one_thread},
            {sized(sine.name, sine.label, {sine.operation, 1, shrunk(samples)}, target),
             sized("fft", "FFT of rows", batch(Operation::fft, 1024, samples), target),
             sized("fir", "real FIR, 64 taps", filter(Operation::fir, 64), target)}};
  }

  size_t shrink_;
};

} // namespace

std::vector<Table> host_tables(Scale scale) { return Host_catalogue(scale).tables(); }

} // namespace versus
