// Times backprojection from orbit, and measures its error against the plain sum in double.

#include "measure/machine.hpp"
#include "measure/text.hpp"

#include <clvsip/arrays.hpp>
#include <clvsip/sar.hpp>
#include <vsip/initfin.hpp>
#include <vsip/random.hpp>
#include <vsip/selgen.hpp>

#include <fmt/format.h>

#include <numbers>
#include <random>

namespace
{

using namespace vsip;
using measure::Words;

constexpr double speed_of_light = 299'792'458;
constexpr double range = 600e3;
constexpr double carrier = 9.6e9;
/// In metres, of the pixels and of the resolution along both axes.
constexpr double spacing = 0.5;

/// Linear interpolation gives about 52, and 16 pixels measure that only to a few dB.
constexpr double least_db = 40;

/// An X-band spotlight pass that just covers a square of `size` pixels. Its samples are noise, so
/// every pixel is bright.
class Collection
{
public:
  explicit Collection(length_type size)
    : grid_(clvsip::ground_grid(size, spacing)), history_(Rand<cscalar_f>(1).randn(size, size)),
      frequencies_(size), antenna_(size, 4)
  {
    auto const across = ramp(-0.5, 1.0 / static_cast<double>(size), size);
    frequencies_ = carrier + speed_of_light / (2 * 0.6 * spacing) * across;
    antenna_.col(0) = -0.6 * range;
    antenna_.col(1) = speed_of_light / carrier * range / (2 * spacing) * across;
    antenna_.col(2) = 0.8 * range;
    antenna_.col(3) = hypot(antenna_.col(1), range);

    std::mt19937 engine;
    constexpr int checked_pixels = 16;
    for (int n = 0; n != checked_pixels; ++n)
    {
      Index<2> const pixel(engine() % size, engine() % size);
      exact_.emplace_back(pixel, plain_sum(pixel));
    }
  }

  Words measure(char const* name, clvsip::Backprojection_options const& options) const
  {
    clvsip::Backprojection const project(frequencies_, options);
    Matrix<cscalar_f> image(grid_.rows, grid_.columns);
    auto const batch = [&](int calls) {
      return measure::seconds_of([&] {
        for (; calls != 0; --calls)
          image = project(history_, antenna_, grid_);
        clvsip::sync();
      });
    };
    batch(2); // to build the kernels, and for the data to settle on one side
    auto const seconds = measure::seconds_per_call(batch, 0.01);

    double signal = 0;
    double error = 0;
    for (auto const& [pixel, exact] : exact_)
    {
      signal += norm(exact);
      error += norm(exact - std::complex<double>(image.get(pixel[0], pixel[1])));
    }
    auto const ratio_db = 10 * std::log10(signal / error);
    if (!(ratio_db > least_db))
      throw std::runtime_error(fmt::format("the {} image is wrong", name));
    auto const echoes = static_cast<double>(image.size() * history_.size(0));
    return {name, measure::rounded(1e3 * seconds), measure::rounded(1e-9 * echoes / seconds),
            fmt::format("{:.1f}", ratio_db)};
  }

private:
  std::complex<double> plain_sum(Index<2> const& pixel) const
  {
    auto const x = grid_.origin[0] + spacing * static_cast<double>(pixel[1]);
    auto const y = grid_.origin[1] + spacing * static_cast<double>(pixel[0]);
    auto const turn = [](double turns) { return std::polar(1.0, 2 * std::numbers::pi * turns); };
    auto const first = frequencies_.get(0);
    auto const step =
        (frequencies_.get(frequencies_.size() - 1) - first) / (frequencies_.size() - 1.0);
    std::complex<double> sum;
    for (index_type n = 0; n != history_.size(0); ++n)
    {
      auto const path =
          std::hypot(antenna_.get(n, 0) - x, antenna_.get(n, 1) - y, antenna_.get(n, 2));
      auto const delay = 2 * (path - antenna_.get(n, 3)) / speed_of_light;
      // Horner's rule.
      std::complex<double> pulse;
      auto const ratio = turn(step * delay);
      for (auto k = history_.size(1); k-- != 0;)
        pulse = pulse * ratio + std::complex<double>(history_.get(n, k));
      sum += pulse * turn(first * delay);
    }
    return sum;
  }

  clvsip::Image_grid grid_;
  Matrix<cscalar_f> history_;
  Vector<double> frequencies_;
  Matrix<double> antenna_;
  std::vector<std::pair<Index<2>, std::complex<double>>> exact_;
};

length_type size_in(Words const& words)
{
  auto const size = words.empty() ? 4096 : std::strtol(words[0].c_str(), nullptr, 10);
  if (words.size() > 1 || size < 16 || size > 16384)
    throw std::invalid_argument("usage: sar_speed [SIZE], for a size from 16 to 16384");
  return size;
}

} // namespace

int main(int argc, char** argv)
try
{
  vsipl const library;
  auto const size = size_in({argv + 1, argv + argc});
  Collection const collection(size);
  auto const table = measure::table(
      {{"Interpolation", "ms", "10^9 pixel-pulses/s", "Signal to error, dB"},
       collection.measure("cubic", {}),
       collection.measure("linear", {.interpolation = clvsip::Range_interpolation::linear})});
  measure::Machine const machine;
  fmt::print("- {0}\n- {1}\n- {2} x {2} pixels, from {2} pulses of {2} frequencies\n\n{3}",
             machine.device_text(), machine.host_text(), size, table);
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "sar_speed: %s\n", error.what());
  return 1;
}
