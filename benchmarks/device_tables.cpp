// The rows on the device. Odd sizes stand beside the round ones, to show tuning that holds only for
// those.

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

class Device_catalogue
{
public:
  explicit Device_catalogue(Scale scale) : shrink_(scale == Scale::small ? 32 : 1)
  {
    add_transforms();
    add_radar();
    add_filters();
    add_images();
    add_arrays();
    add_thin_products();
  }

  Work vector(Operation operation, size_t size, size_t order = 0) const
  {
    return {operation, 1, size / shrink_ / shrink_, order};
  }

  std::vector<Table> tables;

private:
  using enum Peer_id;
  using enum Operation;

  static constexpr size_t samples = 1 << 24;
  static constexpr size_t odd_samples = 15'000'001;

  Work matrix(Operation operation, size_t rows, size_t columns, size_t order = 0) const
  {
    return {operation, rows / shrink_, columns / shrink_, order};
  }

  size_t lines(size_t length, size_t points = 1 << 25) const
  {
    return std::max<size_t>(points / shrink_ / shrink_ / length, 1);
  }

  Table& table(char const* name, std::string const& title, std::vector<Peer_id> const& peers)
  {
    return tables.emplace_back(Table{name, title, peers});
  }

  void by_length(Table& table, Operation operation, std::initializer_list<size_t> lengths) const
  {
    table.title += fmt::format(", {} complex points in all", measure::size_text(lines(1)));
    for (auto const length : lengths)
      table.rows.push_back(
          {fmt::to_string(length), measure::size_text(length), {operation, lines(length), length}});
  }

  void add_transforms()
  {
    by_length(table("fft", "FFT of rows by length", {cufft, vkfft, clfft}), fft,
              {256, 1024, 4096, 8192, 16384, 65536, 1 << 20, 1000, 3000, 1009, 4099});
    by_length(table("fft-near", "FFT of rows at neighbouring lengths", {cufft}), fft,
              {512, 2048, 32768, 1 << 18, 1200, 3072, 1021, 4093});
    table("fft-other", "Other FFTs", {cufft})
        .add("real-1024", "real rows", {real_fft, lines(1024), 1024})
        .add("real-65536", "real rows", {real_fft, lines(65536), 65536})
        .add("column-256", "columns", {column_fft, 256, lines(256)})
        .add("column-4096", "columns", {column_fft, 4096, lines(4096)})
        .add("2d", "2-D", matrix(fft_2d, 4096, 4096))
        .add("double", "double rows", {double_fft, lines(1024, samples), 1024})
        .add("long", "one vector", vector(fft, samples));
  }

  void add_radar()
  {
    by_length(table("pulse", "Pulse compression by row length", {cufftdx, cufft_chain}),
              pulse_compression, {128, 256, 512, 1024, 2048, 4096});
    by_length(table("pulse-long", "Pulse compression of other rows", {cufftdx, cufft_chain}),
              pulse_compression,
              {8192, 16384, 32768, 65536, 1000, 3000, 1200, 3072, 10000, 12288, 24576, 50000});

    auto const frame = [&](size_t channels, size_t pulses, size_t length) {
      size_t const cut = shrink_ == 1 ? 1 : 8;
      return Work{radar_chain, pulses / cut, length / cut, 0, std::max<size_t>(channels / cut, 1)};
    };
    auto const solves = [&](size_t count, size_t side) {
      return Work{cholesky_solve, side, side, 0, count / shrink_ / shrink_};
    };
    table("radar", "A radar's chain, batched solves and sorting",
          {jax, torch_compile, pytorch, cupy})
        .add("chain", "pulse compression to CFAR", frame(32, 256, 4096))
        .add("chain-odd", "pulse compression to CFAR", frame(30, 240, 4000))
        .add("chain-small", "pulse compression to CFAR", frame(4, 128, 256))
        .add("cholesky", "complex Cholesky and solve", solves(4096, 32))
        .add("cholesky-odd", "complex Cholesky and solve", solves(4000, 30))
        .add("sort", "sort", vector(sort, samples))
        .add("sort-odd", "sort", vector(sort, 15'000'000))
        .add("sort-rows", "sort of each row", {sort, lines(256, samples), 256});

    auto& decompositions = table("decompose", "Batched decompositions", {pytorch, cupy});
    for (auto const& [name, title, operation] :
         {std::tuple("eigen", "complex Hermitian eigensystem", hermitian_eigen),
          std::tuple("singular", "complex singular values", singular_values),
          std::tuple("inverse", "complex inverse", inverse)})
      for (size_t const side : {8, 32})
        decompositions.add(fmt::format("{}-{}", name, side), title,
                           {operation, side, side, 0, 4096 / shrink_ / shrink_});
  }

  void add_filters()
  {
    auto& firs = table("fir", "Real FIR filter", {memory_copy, cupy});
    for (size_t const taps : {16, 64, 256, 1024, 15, 100, 500})
      firs.add(fmt::to_string(taps), fmt::format("{} taps", taps),
               vector(fir, taps % 16 == 0 ? samples : odd_samples, taps));
    table("iir", "Real IIR filter", {cupy})
        .add("4", "4 sections", vector(iir, samples, 4))
        .add("3", "3 sections", vector(iir, odd_samples, 3));
  }

  void add_images()
  {
    table("convolution", "2-D convolution with a 7 x 7 kernel", {cupy})
        .add("general", "not separable", matrix(convolution, 4096, 4096, 7))
        .add("general-odd", "not separable", matrix(convolution, 4001, 4203, 7))
        .add("separable", "separable", matrix(separable_convolution, 4096, 4096, 7));
    auto& blurs = table("gaussian", "Gaussian blur", {cupy});
    for (size_t const sigma : {1, 2, 4, 8})
      blurs.add(fmt::to_string(sigma), fmt::format("sigma {}", sigma),
                matrix(gaussian, 4096, 4096, sigma));
    blurs.add("3", "sigma 3", matrix(gaussian, 4001, 4203, 3));
    table("heat", "A step of the heat equation, by shifted subviews", {memory_copy})
        .add("round", "", matrix(heat_step, 4096, 4096))
        .add("odd", "", matrix(heat_step, 4001, 4203));
  }

  void add_arrays()
  {
    constexpr size_t size = 1 << 28;
    constexpr size_t odd = 250'000'003;
    table("memory", "Work bound by memory, against a copy of as many bytes", {memory_copy})
        .add("add", "`a + b`", vector(add, size))
        .add("add-odd", "`a + b`", vector(add, odd))
        .add("multiply-add", "complex `a * b + c`", vector(complex_multiply_add, size / 4))
        .add("sumval", "`sumval`", vector(sum, size))
        .add("sumval-odd", "`sumval`", vector(sum, odd))
        .add("maxval", "`maxval`", vector(maxval, size))
        .add("maxval-odd", "`maxval`", vector(maxval, odd))
        .add("transpose", "transpose", matrix(transpose, 16384, 16384))
        .add("transpose-odd", "transpose", matrix(transpose, 15001, 17003));
    table("histogram", fmt::format("Histogram with {} bins", measure::histogram_bins),
          {pytorch, cupy})
        .add("uniform", "uniform", vector(histogram, samples))
        .add("uniform-odd", "uniform", vector(histogram, odd_samples))
        .add("one-bin", "all in one bin", vector(one_bin_histogram, samples));
    table("cumsum", "Cumulative sum", {pytorch, cupy})
        .add("round", "", vector(cumsum, samples))
        .add("odd", "", vector(cumsum, odd_samples));
    table("gemm", "Matrix product, without TF32", {cublas})
        .add("real-4096", "real", matrix(product, 4096, 4096))
        .add("real-4000", "real", matrix(product, 4000, 4000))
        .add("complex-4096", "complex", matrix(complex_product, 4096, 4096))
        .add("complex-4000", "complex", matrix(complex_product, 4000, 4000));
    table("launch", "Host cost of a repeated device statement", {bare_launch})
        .add("add", "`a + b`", {add, 1, 1024})
        .add("new-scalar", "`min(a + b, s)` with a new `s`", {clipped_add, 1, 1024})
        .in_turns = true;
  }

  void add_thin_products()
  {
    constexpr std::array<size_t, 7> channel_counts{8, 16, 32, 64, 128, 12, 48};
    auto& weighted = table("beams", "Beamforming, with twice as many beams as channels", {cublas});
    for (auto const n : channel_counts)
      weighted.add(fmt::to_string(n), "", {beams, n, lines(n, samples), 2 * n});
    auto& single = table("covariance", "Covariance, by `prodh`", {cublas});
    for (auto const n : channel_counts)
      single.add(fmt::to_string(n), "", {covariance, n, lines(n, samples)});
    auto& batches = table("batch-covariance", "Batched covariance", {cublas});
    for (auto const n : channel_counts)
      batches.add(fmt::to_string(n), "", {covariance, n, 256, 0, lines(256 * n)});
  }

  /// Of each side of a matrix.
  size_t shrink_;
};

} // namespace

std::vector<Table> device_tables(Scale scale) { return Device_catalogue(scale).tables; }

Work copy_work(Scale scale) { return Device_catalogue(scale).vector(Operation::copy, 1 << 28); }

} // namespace versus
