// What a benchmark computes: its random inputs, and its answer by plain double-precision loops.
#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <memory>
#include <new>
#include <vector>

namespace measure
{

/// On floats, unless the name says otherwise. Transforms are forward and complex, along rows.
enum class Operation : std::uint8_t {
  copy,
  add,
  /// At a limit that is new in each call, and above every sum.
  clipped_add,
  multiply_add,
  complex_multiply_add,
  sine,
  exponential,
  /// Of the values plus 2.
  logarithm,
  transpose,
  product,
  complex_product,
  /// Of complex channels x snapshots: weights times them, and their covariance.
  beams,
  covariance,
  sum,
  sum_of_squares,
  maxval,
  cumsum,
  histogram,
  one_bin_histogram,
  fir,
  complex_fir,
  iir,
  convolution,
  separable_convolution,
  fft,
  double_fft,
  real_fft,
  column_fft,
  fft_2d,
  pulse_compression,
  cholesky_solve,
  /// Of complex matrices. The eigenvectors are computed too, but the output is the values.
  hermitian_eigen,
  singular_values,
  inverse,
  sort,
  radar_chain,
  heat_step,
  gaussian
};

/// Of equal width, over [-1, 1).
inline constexpr std::size_t histogram_bins = 256;

/// The chain's CFAR window, in cells on each side: along pulses, and along samples.
inline constexpr std::array<std::size_t, 2> cfar_guard{1, 2};
inline constexpr std::array<std::size_t, 2> cfar_reach{2, 6};
/// So low that a sample of the mask has many hits.
inline constexpr double cfar_factor = 2;

/// The diffusivity times the time step, over the square of the grid's spacing.
inline constexpr double heat_rate = 0.1875;

struct Work
{
  Operation operation;
  /// Of the first input. A vector has one row, and the matrices of a product are square.
  std::size_t rows;
  std::size_t columns;
  /// The taps of a FIR filter, the sections of an IIR filter, the side of a 2-D kernel, a
  /// Gaussian's sigma, or the number of beams.
  std::size_t order = 0;
  /// The matrices of a tensor.
  std::size_t batch = 1;

  std::size_t size() const { return batch * rows * columns; }
};

/// Row-major values on the host. Problems share their inputs, so nothing may write to those.
struct Array
{
  std::shared_ptr<void> memory;
  std::size_t bytes;

  template <typename T>
  T* as() const
  {
    return static_cast<T*>(memory.get());
  }
};

/// Aligned as clVSIP's blocks are.
inline Array aligned_zeros(std::size_t bytes)
{
  constexpr std::align_val_t alignment{64};
  return {{std::memset(::operator new(bytes, alignment), 0, bytes),
           [](void* start) { ::operator delete(start, alignment); }},
          bytes};
}

/// With `zeros` bytes before it.
inline Array aligned_copy(Array const& from, std::size_t zeros = 0)
{
  auto copy = aligned_zeros(zeros + from.bytes);
  std::memcpy(copy.as<std::byte>() + zeros, from.memory.get(), from.bytes);
  return copy;
}

using Value = std::complex<double>;
using Values = std::vector<Value>;
/// A reference's value for an output that rounding decides. It is not checked.
inline constexpr double undecided = std::numeric_limits<double>::quiet_NaN();
/// Into the row-major output, in rising order.
using Positions = std::vector<std::size_t>;

enum class Format : std::uint8_t { real_float, complex_float, complex_double, boolean };

inline std::size_t size_of(Format format)
{
  constexpr std::array sizes{sizeof(float), 2 * sizeof(float), sizeof(Value), sizeof(bool)};
  return sizes.at(static_cast<std::size_t>(format));
}

struct Problem
{
  Work work;
  std::vector<Array> inputs;
  Format output_format = Format::real_float;
  std::size_t output_size = work.size();

  std::function<Values(Positions const&)> reference;
  /// The terms that the reference adds for each position.
  std::size_t reference_cost = 1;
  /// The largest relative L2 error that passes.
  double tolerance = 1e-5;
  /// For a lone sum that may cancel: the error is relative to at least this.
  double least_norm = 0;

  std::size_t output_bytes() const { return output_size * size_of(output_format); }
  /// Of one read of each input and one write of the output.
  std::size_t traffic_bytes() const;
};

/// The same work always has the same data.
Problem pose(Work const&);

} // namespace measure
