#include "measure/problem.hpp"

#include "measure/plain.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <stdexcept>

namespace measure
{
namespace
{

using namespace plain;

template <typename T, unsigned... Stream>
Problem elementwise(Work const& work, auto const& function)
{
  std::vector const inputs{random<T>(Stream, work.size())...};
  return {.work = work,
          .inputs = inputs,
          .output_format = format_of<T>,
          .reference =
              pointwise([=](size_t i) { return function(wide<T>(inputs[Stream])(i)...); })};
}

Problem transpose(Work const& work)
{
  auto const x = random<float>(0, work.size());
  return {.work = work,
          .inputs = {x},
          .reference = pointwise([=](size_t i) {
            return x.as<float>()[i % work.rows * work.columns + i / work.rows];
          }),
          .tolerance = 0};
}

template <typename T>
Problem product(Work const& work)
{
  auto const n = work.rows;
  std::vector const inputs{random<T>(0, n * n), random<T>(1, n * n)};
  return {.work = work,
          .inputs = inputs,
          .output_format = format_of<T>,
          .reference = pointwise([n, a = wide<T>(inputs[0]), b = wide<T>(inputs[1])](size_t i) {
            return sum_over(n, [&](size_t k) { return a(i / n * n + k) * b(k * n + i % n); });
          }),
          .reference_cost = n};
}

Problem sum(Work const& work, int power)
{
  auto const x = random<float>(0, work.size());
  auto const term = [=, value = wide<float>(x)](size_t i) {
    return power == 1 ? value(i) : value(i) * value(i);
  };
  return {.work = work,
          .inputs = {x},
          .output_size = 1,
          .reference = pointwise([=](size_t) { return sum_over(work.size(), term); }),
          .least_norm = std::sqrt(work.size())};
}

/// The outputs are the value and its first index.
Problem maxval(Work const& work)
{
  auto const x = random<float>(0, work.size());
  return {.work = work,
          .inputs = {x},
          .output_size = 2,
          .reference =
              [=](Positions const&) {
                auto const* first = x.as<float>();
                auto const* largest = std::max_element(first, first + work.size());
                return Values{*largest, static_cast<double>(largest - first)};
              },
          .tolerance = 0};
}

Problem cumsum(Work const& work)
{
  auto const x = random<float>(0, work.size());
  return {.work = work, .inputs = {x}, .reference = running([x, total = 0.0](size_t i) mutable {
                                         return total += x.as<float>()[i];
                                       })};
}

/// Binning these values rounds nothing, so every implementation must give the same counts.
Problem histogram(Work const& work, bool in_one_bin)
{
  auto x = random<float>(0, work.size());
  if (in_one_bin)
    x = tabulate<float>(work.size(), [&](size_t i) {
      return std::floor((x.as<float>()[i] + 1) * 0x1p14F) * 0x1p-23F;
    });
  return {.work = work,
          .inputs = {x},
          .output_size = histogram_bins,
          .reference =
              [=](Positions const& positions) {
                std::array<double, histogram_bins> counts{};
                for (size_t i = 0; i != work.size(); ++i)
                  ++counts[static_cast<size_t>((x.as<float>()[i] + 1.0) / 2 * histogram_bins)];
                return pointwise([&](size_t bin) { return counts[bin]; })(positions);
              },
          .tolerance = 0};
}

/// Samples before the first are zero.
template <typename T>
Problem fir(Work const& work)
{
  std::vector const inputs{random<T>(0, work.size()), random<T>(1, work.order)};
  return {.work = work,
          .inputs = inputs,
          .output_format = format_of<T>,
          .reference = pointwise([=, x = wide<T>(inputs[0]), h = wide<T>(inputs[1])](size_t i) {
            return sum_over(std::min(work.order, i + 1), [&](size_t k) { return h(k) * x(i - k); });
          }),
          .reference_cost = work.order};
}

/// A Butterworth low-pass filter at a tenth of the sample rate, as rows of b0 b1 b2 1 a1 a2.
Array low_pass_sections(size_t count)
{
  return tabulate<float>(6 * count, [=](size_t i) {
    size_t const section = i / 6;
    auto const cutoff = 0.2 * std::numbers::pi;
    auto const damping =
        std::sin(cutoff) * std::sin(std::numbers::pi * (2 * section + 1) / (4 * count));
    auto const b = 1 - std::cos(cutoff);
    std::array const row{b / 2, b, b / 2, 1 + damping, -2 * std::cos(cutoff), 1 - damping};
    return row[i % 6] / row[3];
  });
}

Problem iir(Work const& work)
{
  auto const x = random<float>(0, work.size());
  auto const sections = low_pass_sections(work.order);
  struct Past
  {
    double x1, x2, y1, y2;
  };
  auto const step = [=, pasts = std::vector<Past>(work.order)](size_t i) mutable {
    double value = x.as<float>()[i];
    for (auto const* c = sections.as<float>(); auto& past : pasts)
    {
      auto const y =
          c[0] * value + c[1] * past.x1 + c[2] * past.x2 - c[4] * past.y1 - c[5] * past.y2;
      past = {value, past.x1, y, past.y1};
      value = y;
      c += 6;
    }
    return value;
  };
  return {.work = work, .inputs = {x, sections}, .reference = running(step)};
}

/// The output is the size of the input, around which are zeros.
Problem convolution(Work const& work, bool separable)
{
  auto const side = work.order;
  auto const x = random<float>(0, work.size());
  auto kernel = random<float>(1, side * side);
  if (separable)
  {
    // Of few bits, so that their products are exact.
    auto const factor = [&](size_t i) { return std::round(kernel.as<float>()[i] * 256) / 256; };
    kernel = tabulate<float>(side * side,
                             [&](size_t i) { return factor(i / side) * factor(side + i % side); });
  }
  auto const output = [=, x = wide<float>(x), kernel = wide<float>(kernel)](size_t i) {
    return sum_over(side * side, [&](size_t k) {
      // An index below zero wraps to a huge one.
      auto const row = i / work.columns + side / 2 - k / side;
      auto const column = i % work.columns + side / 2 - k % side;
      return row < work.rows && column < work.columns ? kernel(k) * x(row * work.columns + column)
                                                      : 0;
    });
  };
  return {.work = work, .inputs = {x, kernel}, .reference = pointwise(output)};
}

/// Of real rows, the output has the first half of each spectrum.
template <typename T>
Problem row_fft(Work const& work)
{
  constexpr bool is_real = std::is_same_v<T, float>;
  auto const n = work.columns;
  auto const bins = is_real ? n / 2 + 1 : n;
  auto const input = random<T>(0, work.size());
  return {.work = work,
          .inputs = {input},
          .output_format = is_real ? Format::complex_float : format_of<T>,
          .output_size = work.rows * bins,
          .reference = pointwise([=, x = wide<T>(input)](size_t i) {
            return dft_bin(i % bins, n, [&](size_t k) { return x(i / bins * n + k); });
          }),
          .reference_cost = n,
          .tolerance = std::is_same_v<T, Value> ? 1e-12 : 1e-5};
}

Problem column_fft(Work const& work, bool rows_too)
{
  auto const n = work.columns;
  auto const input = random<Complex>(0, work.size());
  auto const output = [=, x = wide<Complex>(input)](size_t i) {
    auto const column = [&](size_t row) {
      return rows_too ? dft_bin(i % n, n, [&](size_t k) { return x(row * n + k); })
                      : x(row * n + i % n);
    };
    return dft_bin(i / n, work.rows, column);
  };
  return {.work = work,
          .inputs = {input},
          .output_format = Format::complex_float,
          .reference = pointwise(output),
          .reference_cost = rows_too ? work.size() : work.rows};
}

/// The second input is the spectrum of a short pulse, so the answer is a circular convolution.
Problem pulse_compression(Work const& work)
{
  constexpr size_t pulse_length = 16;
  auto const n = work.columns;
  auto const input = random<Complex>(0, work.size());
  auto const pulse = wide<Complex>(random<Complex>(1, pulse_length));
  auto const spectrum = tabulate<Complex>(n, [&](size_t bin) {
    return sum_over(pulse_length, [&](size_t k) { return pulse(k) * root(bin * k, n); });
  });
  return {.work = work,
          .inputs = {input, spectrum},
          .output_format = Format::complex_float,
          .reference = pointwise([=, x = wide<Complex>(input)](size_t i) {
            return sum_over(pulse_length,
                            [&](size_t k) { return pulse(k) * x(i / n * n + (i + n - k) % n); });
          })};
}

} // namespace

size_t Problem::traffic_bytes() const
{
  return sum_over(inputs.size(), [&](size_t i) { return inputs[i].bytes; }) + output_bytes();
}

Problem pose(Work const& work)
{
  auto const multiply_add = [](auto a, auto b, auto c) { return a * b + c; };
  switch (work.operation)
  {
  case Operation::copy: return elementwise<float, 0>(work, std::identity());
  case Operation::add:
  case Operation::clipped_add: return elementwise<float, 0, 1>(work, std::plus());
  case Operation::multiply_add: return elementwise<float, 0, 1, 2>(work, multiply_add);
  case Operation::complex_multiply_add: return elementwise<Complex, 0, 1, 2>(work, multiply_add);
  case Operation::sine: return elementwise<float, 0>(work, [](double x) { return std::sin(x); });
  case Operation::exponential:
    return elementwise<float, 0>(work, [](double x) { return std::exp(x); });
  case Operation::logarithm:
    return elementwise<float, 0>(work, [](double x) { return std::log(x + 2); });
  case Operation::transpose: return transpose(work);
  case Operation::product: return product<float>(work);
  case Operation::complex_product: return product<Complex>(work);
  case Operation::beams: return pose_beams(work);
  case Operation::covariance: return pose_covariance(work);
  case Operation::sum: return sum(work, 1);
  case Operation::sum_of_squares: return sum(work, 2);
  case Operation::maxval: return maxval(work);
  case Operation::cumsum: return cumsum(work);
  case Operation::histogram: return histogram(work, false);
  case Operation::one_bin_histogram: return histogram(work, true);
  case Operation::fir: return fir<float>(work);
  case Operation::complex_fir: return fir<Complex>(work);
  case Operation::iir: return iir(work);
  case Operation::convolution: return convolution(work, false);
  case Operation::separable_convolution: return convolution(work, true);
  case Operation::fft: return row_fft<Complex>(work);
  case Operation::double_fft: return row_fft<Value>(work);
  case Operation::real_fft: return row_fft<float>(work);
  case Operation::column_fft: return column_fft(work, false);
  case Operation::fft_2d: return column_fft(work, true);
  case Operation::pulse_compression: return pulse_compression(work);
  case Operation::cholesky_solve: return pose_cholesky_solve(work);
  case Operation::hermitian_eigen:
  case Operation::singular_values: return pose_spectrum(work);
  case Operation::inverse: return pose_inverse(work);
  case Operation::sort: return pose_sort(work);
  case Operation::radar_chain: return pose_radar_chain(work);
  case Operation::heat_step: return pose_heat_step(work);
  case Operation::gaussian: return pose_gaussian(work);
  }
  throw std::logic_error("no such operation");
}

} // namespace measure
