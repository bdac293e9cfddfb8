#include "sweep/operations.hpp"

#include "measure/plain.hpp"

#include <clvsip/arrays.hpp>
#include <clvsip/filters.hpp>
#include <clvsip/views.hpp>
#include <vsip/dda.hpp>
#include <vsip/math.hpp>
#include <vsip/signal.hpp>

#include <map>

namespace sweep
{
namespace
{

using namespace vsip;
using measure::Value;
using measure::plain::Complex;
using measure::plain::sum_over;

/// Making a block takes longer than timing it, so all cases share those of each stream.
template <typename T>
auto random_vector(unsigned stream, std::size_t size)
{
  static std::map<unsigned, Vector<T>> streams;
  if (auto const kept = streams.find(stream); kept == streams.end() || kept->second.size() < size)
  {
    streams.erase(stream);
    dda::Data<Dense<1, T>, dda::out> data(streams.try_emplace(stream, size).first->second.block());
    std::copy_n(measure::plain::random<T>(stream, size).template as<T>(), size, data.ptr());
  }
  return streams.at(stream)(Domain<1>(size));
}

template <typename T>
auto random_lines(unsigned stream, Layout layout)
{
  auto const values = random_vector<T>(stream, layout.lines * layout.length);
  return layout.are_columns ? clvsip::reshape(values, layout.length, layout.lines).transpose()
                            : clvsip::reshape(values, layout.lines, layout.length);
}

/// It keeps nothing of the last case's results.
template <typename T>
auto output_lines(Layout layout)
{
  auto lines = random_lines<T>(2, layout);
  lines = T(NAN);
  return lines;
}

/// `actual` and `expected` take a line, and a place along it that is below `length`.
std::function<double()> sampled(std::size_t lines, std::size_t length, auto const& actual,
                                auto const& expected)
{
  return [=] {
    double error = 0;
    double size = 0;
    for (std::size_t n = 0; n != 6; ++n)
    {
      auto const pick = [&](std::size_t count, std::size_t stream) {
        return n < 2 ? n * (count - 1) : measure::plain::random_bits(2 * n + stream) % count;
      };
      auto const right = Value(expected(pick(lines, 0), pick(length, 1)));
      error += std::norm(Value(actual(pick(lines, 0), pick(length, 1))) - right);
      size += std::norm(right);
    }
    return std::sqrt(error / size);
  };
}

/// For work that gives a line for each line. `expected` takes the input too.
template <typename T = float>
Trial line_to_line(Layout layout, auto&& work, auto const& expected)
{
  auto const x = random_lines<T>(1, layout);
  auto y = output_lines<T>(layout);
  return {[=]() mutable { work(x, y); }, 2.0 * sizeof(T) * static_cast<double>(x.size()),
          sampled(
              layout.lines, layout.length, [=](auto line, auto i) { return y.get(line, i); },
              [=](auto line, auto i) { return expected(x.row(line), i); })};
}

/// For work that gives a value for each line.
Trial line_to_value(Layout layout, std::size_t other_inputs, auto const& work, auto const& expected)
{
  auto const x = random_lines<float>(1, layout);
  Vector<float> y(layout.lines);
  return {[=]() mutable { y = work(x); },
          static_cast<double>(sizeof(float) * (x.size() + y.size() + other_inputs)),
          sampled(
              layout.lines, 1, [=](auto line, auto) { return y.get(line); },
              [=](auto line, auto) { return expected(x.row(line)); })};
}

double sum_of(auto const& line, std::size_t count)
{
  return sum_over(count, [&](std::size_t i) { return double{line.get(i)}; });
}

Trial copy(Layout layout)
{
  return line_to_line(
      layout, [](auto const& x, auto& y) { y = x; }, [](auto x, auto i) { return x.get(i); });
}

Trial transposition(Layout layout)
{
  auto const x = random_lines<float>(1, layout);
  auto y = output_lines<float>({layout.lines, layout.length, !layout.are_columns});
  return {[=]() mutable { y = x; }, 2.0 * sizeof(float) * static_cast<double>(x.size()),
          sampled(
              layout.lines, layout.length, [=](auto line, auto i) { return y.get(line, i); },
              [=](auto line, auto i) { return x.get(line, i); })};
}

Trial weighting(Layout layout)
{
  auto const weights = random_vector<float>(3, layout.length);
  auto trial = line_to_line(
      layout, [=](auto const& x, auto& y) { y = vmmul<row>(weights, x); },
      [=](auto x, auto i) { return double{weights.get(i)} * x.get(i); });
  trial.bytes += static_cast<double>(sizeof(float) * layout.length);
  return trial;
}

Trial swapped_halves(Layout layout)
{
  auto const x = random_lines<float>(1, layout);
  auto y = output_lines<float>(layout);
  return {[=]() mutable { y = freqswap(x); }, 2.0 * sizeof(float) * static_cast<double>(x.size()),
          sampled(
              layout.lines, layout.length, [=](auto line, auto i) { return y.get(line, i); },
              [=](auto line, auto i) {
                return x.get((line + layout.lines / 2) % layout.lines,
                             (i + layout.length / 2) % layout.length);
              })};
}

Trial sums(Layout layout)
{
  return line_to_value(
      layout, 0, [](auto const& x) { return clvsip::sum_along<1>(x); },
      [](auto x) { return sum_of(x, x.size()); });
}

Trial maxima(Layout layout)
{
  return line_to_value(
      layout, 0, [](auto const& x) { return clvsip::max_along<1>(x); },
      [](auto x) {
        auto greatest = x.get(0);
        for (index_type i = 1; i != x.size(); ++i)
          greatest = std::max(greatest, x.get(i));
        return greatest;
      });
}

Trial matrix_times_vector(Layout layout)
{
  auto const v = random_vector<float>(3, layout.length);
  return line_to_value(
      layout, layout.length, [=](auto const& x) { return prod(x, v); },
      [=](auto x) {
        return sum_over(x.size(), [&](std::size_t i) { return double{x.get(i)} * v.get(i); });
      });
}

/// Four sums of each line, with different weights.
Trial thin_product(Layout layout)
{
  constexpr std::size_t sums = 4;
  auto const x = random_lines<float>(1, layout);
  auto const weights = random_lines<float>(3, {sums, layout.length, layout.are_columns});
  auto y = output_lines<float>({layout.lines, sums, layout.are_columns});
  return {[=]() mutable { y = prodt(x, weights); },
          static_cast<double>(sizeof(float) * (x.size() + weights.size() + y.size())),
          sampled(
              layout.lines, sums, [=](auto line, auto k) { return y.get(line, k); },
              [=](auto line, auto k) {
                return sum_over(layout.length, [&](std::size_t i) {
                  return double{x.get(line, i)} * weights.get(k, i);
                });
              })};
}

Trial running_sums(Layout layout)
{
  return line_to_line(
      layout, [](auto const& x, auto& y) { cumsum<row>(x, y); },
      [](auto x, auto i) { return sum_of(x, i + 1); });
}

Trial transforms(Layout layout)
{
  Fftm<Complex, Complex, row, fft_fwd, by_reference> const fft(
      Domain<2>(layout.lines, layout.length), 1);
  return line_to_line<Complex>(
      layout, [=](auto const& x, auto& y) { fft(x, y); },
      [](auto x, auto k) {
        return measure::plain::dft_bin(k, x.size(), [&](std::size_t i) { return Value(x.get(i)); });
      });
}

Trial fir_filters(Layout layout)
{
  auto const taps = random_vector<float>(3, 4);
  clvsip::Multichannel_fir<float> fir(taps, Domain<2>(layout.lines, layout.length));
  auto trial = line_to_line(
      layout,
      [=](auto const& x, auto& y) mutable {
        fir.reset();
        fir(x, y);
      },
      [=](auto x, auto i) {
        return sum_over(std::min<std::size_t>(i + 1, taps.size()),
                        [&](std::size_t k) { return double{taps.get(k)} * x.get(i - k); });
      });
  trial.bytes += static_cast<double>(sizeof(float) * layout.lines * (taps.size() - 1));
  return trial;
}

/// A leaky integrator, as one section.
Trial iir_filters(Layout layout)
{
  constexpr float leak = 0.875F;
  Matrix<float> b(1, 3, 0.F), a(1, 2, 0.F);
  b.put(0, 0, 1);
  a.put(0, 0, -leak);
  clvsip::Multichannel_iir<float> iir(b, a, Domain<2>(layout.lines, layout.length));
  auto trial = line_to_line(
      layout,
      [=](auto const& x, auto& y) mutable {
        iir.reset();
        iir(x, y);
      },
      [](auto x, auto last) {
        double sum = 0;
        for (index_type i = 0; i <= last; ++i)
          sum = leak * sum + x.get(i);
        return sum;
      });
  trial.bytes += static_cast<double>(2 * sizeof(double) * layout.lines);
  return trial;
}

} // namespace

std::vector<Operation> operations()
{
  return {{"copy", copy, 0},
          {"transpose", transposition, 0},
          {"vmmul", weighting, 1e-7},
          {"freqswap", swapped_halves, 0},
          {"sum_along", sums, 1e-6},
          {"max_along", maxima, 0},
          {"prod", matrix_times_vector, 1e-6},
          {"prodt", thin_product, 3e-6},
          {"cumsum", running_sums, 1e-6},
          {"fft", transforms, 1e-6},
          {"fir", fir_filters, 1e-5},
          {"iir", iir_filters, 1e-5}};
}

} // namespace sweep
