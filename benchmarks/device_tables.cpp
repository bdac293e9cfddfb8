// The rows on the device, and their targets.

#include "tables.hpp"

#include "measure/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace versus
{
namespace
{

using measure::Operation;
using measure::size_text;
using measure::Work;
using std::size_t;
using Sizes = std::initializer_list<size_t>;

/// Makes the tables at one scale. Odd sizes stand beside the round ones, to show tuning that holds
/// only for those.
class Device_catalogue
{
public:
  explicit Device_catalogue(Scale scale) : shrink_(scale == Scale::small ? 32 : 1) {}

  Work vector(Operation operation, size_t size, size_t order = 0) const
  {
    return {operation, 1, size / shrink_ / shrink_, order};
  }

  std::vector<Table> tables() const
  {
    return {memory(), fft(),  fft_near(),    fft_other(), pulse(),       pulse_long(),
            fir(),    iir(),  convolution(), histogram(), cumsum(),      gemm(),
            radar(),  heat(), gaussian(),    launch(),    construction()};
  }

private:
  using enum Peer_id;

  static constexpr size_t points = 1 << 25;
  static constexpr size_t samples = 1 << 24;
  static constexpr size_t odd_samples = 15'000'001;

  Work matrix(Operation operation, size_t rows, size_t columns, size_t order = 0) const
  {
    return {operation, rows / shrink_, columns / shrink_, order};
  }

  size_t lines(size_t length, size_t total = points) const
  {
    return std::max<size_t>(total / shrink_ / shrink_ / length, 1);
  }

  std::vector<Row> of_lengths(Operation operation, Sizes lengths, Target const& target) const
  {
    std::vector<Row> rows;
    for (auto const length : lengths)
      rows.push_back(
          {fmt::to_string(length), size_text(length), {operation, lines(length), length}, target});
    return rows;
  }

  std::string in_all() const
  {
    return fmt::format("{} complex points in all", size_text(lines(1)));
  }

  Table memory() const
  {
    constexpr size_t size = 1 << 28;
    constexpr size_t odd = 250'000'003;
    auto const most = at_least(0.9, copy);
    auto const tiled = at_least(0.8, copy);
    return {
        "memory",
        "Work bound by memory, against a copy of as many bytes",
        {copy},
        {sized("add", "`a + b`", vector(Operation::add, size), most),
         sized("add-odd", "`a + b`", vector(Operation::add, odd), most),
         sized("multiply-add", "complex `a * b + c`",
               vector(Operation::complex_multiply_add, size / 4), most),
         sized("sumval", "`sumval`", vector(Operation::sum, size), most),
         sized("sumval-odd", "`sumval`", vector(Operation::sum, odd), most),
         sized("maxval", "`maxval`", vector(Operation::maxval, size), most),
         sized("maxval-odd", "`maxval`", vector(Operation::maxval, odd), most),
         sized("transpose", "transpose", matrix(Operation::transpose, 16384, 16384), tiled),
         sized("transpose-odd", "transpose", matrix(Operation::transpose, 15001, 17003), tiled)}};
  }

  Table fft() const
  {
    return {"fft",
            "FFT of rows by length, " + in_all(),
            {cufft, vkfft, clfft},
            of_lengths(Operation::fft,
                       {256, 1024, 4096, 8192, 16384, 65536, 1 << 20, 1000, 3000, 1009, 4099},
                       at_least(0.6, cufft)),
            {{cufft, 0.95}, {vkfft}, {clfft, 3}}};
  }

  Table fft_near() const
  {
    return {"fft-near",
            "FFT of rows at neighbouring lengths, " + in_all(),
            {cufft},
            of_lengths(Operation::fft, {512, 2048, 32768, 1 << 18, 1200, 3072, 1021, 4093},
                       at_least(0.6, cufft)),
            {{cufft, 0.95}}};
  }

  Table fft_other() const
  {
    return {"fft-other",
            "Other FFTs",
            {cufft},
            {sized("real-1024", "real rows", {Operation::real_fft, lines(1024), 1024}),
             sized("real-65536", "real rows", {Operation::real_fft, lines(65536), 65536}),
             sized("column-256", "columns", {Operation::column_fft, 256, lines(256)}),
             sized("column-4096", "columns", {Operation::column_fft, 4096, lines(4096)}),
             sized("2d", "2-D", matrix(Operation::fft_2d, 4096, 4096)),
             sized("double", "double rows", {Operation::double_fft, lines(1024, samples), 1024}),
             sized("long", "one vector", vector(Operation::fft, samples))}};
  }

  Table pulse() const
  {
    return {"pulse",
            "Pulse compression by row length, " + in_all(),
            {cufft},
            of_lengths(Operation::pulse_compression, {128, 256, 512, 1024, 2048, 4096},
                       at_least(2, cufft)),
            {{cufft, 2.5}}};
  }

  Table pulse_long() const
  {
    return {
        "pulse-long",
        "Pulse compression of long and mixed-radix rows, " + in_all(),
        {cufft},
        of_lengths(Operation::pulse_compression,
                   {8192, 16384, 32768, 65536, 1000, 3000, 1200, 3072, 10000, 12288, 24576, 50000},
                   at_least(1.4, cufft))};
  }

  Table fir() const
  {
    Table table{"fir", "Real FIR filter", {copy, cupy}};
    auto const add = [&](Sizes taps, size_t size) {
      for (auto const count : taps)
        table.rows.push_back(sized(fmt::to_string(count), fmt::format("{} taps", count),
                                   vector(Operation::fir, size, count),
                                   count <= 16 ? at_least(0.75, copy) : at_least(6, cupy)));
    };
    add({16, 64, 256, 1024}, samples);
    add({15, 100, 500}, odd_samples);
    return table;
  }

  Table iir() const
  {
    auto const target = at_least(25, cupy);
    return {"iir",
            "Real IIR filter",
            {cupy},
            {sized("4", "4 sections", vector(Operation::iir, samples, 4), target),
             sized("3", "3 sections", vector(Operation::iir, odd_samples, 3), target)}};
  }

  Table convolution() const
  {
    auto const target = at_least(8, cupy);
    return {
        "convolution",
        "2-D convolution with a 7 x 7 kernel",
        {cupy},
        {sized("general", "not separable", matrix(Operation::convolution, 4096, 4096, 7), target),
         sized("general-odd", "not separable", matrix(Operation::convolution, 4001, 4203, 7),
               target),
         sized("separable", "separable", matrix(Operation::separable_convolution, 4096, 4096, 7),
               target)}};
  }

  Table histogram() const
  {
    auto const target = at_least(2.5, pytorch);
    return {"histogram",
            fmt::format("Histogram with {} bins", measure::histogram_bins),
            {pytorch, cupy},
            {sized("uniform", "uniform", vector(Operation::histogram, samples), target),
             sized("uniform-odd", "uniform", vector(Operation::histogram, odd_samples), target),
             sized("one-bin", "all in one bin", vector(Operation::one_bin_histogram, samples),
                   target)}};
  }

  Table cumsum() const
  {
    auto const target = at_least(2, cupy);
    return {"cumsum",
            "Cumulative sum",
            {cupy, pytorch},
            {sized("round", "", vector(Operation::cumsum, samples), target),
             sized("odd", "", vector(Operation::cumsum, odd_samples), target)}};
  }

  Table gemm() const
  {
    Table table{"gemm", "Matrix product, without TF32", {cublas}};
    for (auto const& [name, operation] :
         {std::pair("real", Operation::product), std::pair("complex", Operation::complex_product)})
      for (size_t const side : {4096, 4000})
        table.rows.push_back(sized(fmt::format("{}-{}", name, side), name,
                                   matrix(operation, side, side), at_least(0.75, cublas)));
    return table;
  }

  Table radar() const
  {
    auto const solves = [&](size_t count, size_t side) {
      return Work{Operation::cholesky_solve, side, side, 0, count / shrink_ / shrink_};
    };
    auto const frame = [&](size_t channels, size_t pulses, size_t length) {
      size_t const cut = shrink_ == 1 ? 1 : 8;
      return Work{Operation::radar_chain, pulses / cut, length / cut, 0, channels / cut};
    };
    std::string const chain = "pulse compression to CFAR";
    std::string const cholesky = "complex Cholesky and solve";
    Target const both{Target::Kind::ratio, 6};
    return {"radar",
            "A radar's chain, batched solves and sorting",
            {pytorch, cupy},
            {sized("chain", chain, frame(32, 256, 4096), both),
             sized("chain-odd", chain, frame(30, 240, 4000), both),
             sized("cholesky", cholesky, solves(4096, 32), at_least(2, pytorch)),
             sized("cholesky-odd", cholesky, solves(4000, 30), at_least(2, pytorch)),
             sized("sort", "sort", vector(Operation::sort, samples), at_least(0.5, cupy)),
             sized("sort-odd", "sort", vector(Operation::sort, 15'000'000), at_least(0.5, cupy)),
             sized("sort-rows", "sort of each row", {Operation::sort, lines(256, samples), 256})}};
  }

  Table heat() const
  {
    auto const target = at_least(0.8, copy);
    return {"heat",
            "A step of the heat equation, by shifted subviews",
            {copy},
            {sized("round", "", matrix(Operation::heat_step, 4096, 4096), target),
             sized("odd", "", matrix(Operation::heat_step, 4001, 4203), target)}};
  }

  Table gaussian() const
  {
    Table table{"gaussian", "Gaussian blur", {cupy}};
    auto const add = [&](Sizes sigmas, size_t rows, size_t columns) {
      for (auto const sigma : sigmas)
        table.rows.push_back(sized(fmt::to_string(sigma), fmt::format("sigma {}", sigma),
                                   matrix(Operation::gaussian, rows, columns, sigma),
                                   at_least(4, cupy)));
    };
    add({1, 2, 4, 8}, 4096, 4096);
    add({3}, 4001, 4203);
    return table;
  }

  static Table launch()
  {
    Table table{"launch",    "Host cost of a cached device statement", {bare_launch}, {}, {},
                microseconds};
    auto const add = [&](char const* name, char const* label, Operation operation) {
      table.rows.push_back(sized(name, label, {operation, 1, 1024},
                                 Target{Target::Kind::excess, 3e-6, bare_launch}));
      table.rows.back().timing = Timing::call_in_turns;
    };
    add("add", "`a + b`", Operation::add);
    add("new-scalar", "`min(a + b, s)` with a new `s`", Operation::clipped_add);
    return table;
  }

  static Table construction()
  {
    Table table{"construction", "Constructing an `Fft`, once the context exists", {}};
    for (size_t const length : {4096, 3000, 1 << 20, 4099, 8191})
    {
      Work const work{Operation::fft, 1, length};
      table.rows.push_back({fmt::format("cold-{}", length), size_text(length) + ", cold", work,
                            Target{Target::Kind::time, 1}, Timing::cold_construction});
      table.rows.push_back({fmt::format("cached-{}", length),
                            size_text(length) + ", from the disk cache", work,
                            Target{Target::Kind::time, 10e-3}, Timing::cached_construction});
    }
    return table;
  }

  /// Of each side of a matrix.
  size_t shrink_;
};

} // namespace

std::vector<Table> device_tables(Scale scale) { return Device_catalogue(scale).tables(); }

Work copy_work(Scale scale) { return Device_catalogue(scale).vector(Operation::copy, 1 << 28); }

} // namespace versus
