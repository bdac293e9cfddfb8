// Values between samples. The weights are computed in double.

#include "cpu/partition.hpp"
#include "cpu/run.hpp"

#include <numbers>

namespace vsip::impl::cpu
{
namespace
{

using std::numbers::pi;

template <typename T>
class Interpolator
{
public:
  explicit Interpolator(primitive::Interpolation const& primitive)
    : primitive_(primitive),
      samples_(reinterpret_cast<T const*>(primitive.source.operand.storage->host()))
  {
    for (auto j = 1 - primitive.radius; j <= primitive.radius; ++j)
      window_turns_.push_back(window_turn(-static_cast<double>(j)));
  }

  T operator()(std::int64_t line_start, double place) const
  {
    auto const radius = primitive_.radius;
    if (!(place > static_cast<double>(-radius) &&
          place < static_cast<double>(primitive_.length - 1 + radius)))
      return std::isnan(place) ? T(1) * static_cast<Real_of<T>>(place) : T();
    auto const below = static_cast<std::int64_t>(std::floor(place));
    auto const fraction = place - static_cast<double>(below);
    auto const sample = [&](std::int64_t j) -> Like<T, double> {
      auto const i = below + j;
      return i >= 0 && i < primitive_.length ? samples_[line_start + i * primitive_.stride] : T();
    };
    // Rounding makes the fraction 1 for a place just below zero.
    if (fraction == 0 || fraction == 1)
      return convert<T>(sample(fraction == 0 ? 0 : 1));
    if (radius == 1)
      return convert<T>((1 - fraction) * sample(0) + fraction * sample(1));

    auto const sine = std::sin(pi * std::min(fraction, 1 - fraction)) / pi;
    auto const turn = window_turn(fraction);
    Like<T, double> sum{};
    for (auto j = 1 - radius; auto const& offset : window_turns_)
    {
      auto const cosine = turn.real() * offset.real() - turn.imag() * offset.imag();
      auto const blackman = 0.34 + cosine * (0.5 + 0.16 * cosine);
      sum +=
          (j % 2 == 0 ? sine : -sine) / (fraction - static_cast<double>(j)) * blackman * sample(j);
      ++j;
    }
    return convert<T>(sum);
  }

private:
  complex<double> window_turn(double distance) const
  {
    return std::polar(1.0, pi * distance / static_cast<double>(primitive_.radius));
  }

  primitive::Interpolation const& primitive_;
  T const* samples_;
  std::vector<complex<double>> window_turns_;
};

template <typename T>
void run_typed(Task const& task, primitive::Interpolation const& primitive)
{
  Interpolator<T> const value_at(primitive);
  auto const& first = task.stages.front();
  bool const places_are_double = is_double(first.nodes[first.feed.value()].type);
  share_both_stages<T>(task, 4 * static_cast<double>(primitive.radius),
                       [&](Evaluator const& stage, Tile const& tile, T* values) {
                         for (std::int64_t i = 0; i != tile.size(); ++i)
                           values[i] = value_at(stage.positions()[i],
                                                places_are_double ? stage.fed_values<double>()[i]
                                                                  : stage.fed_values<float>()[i]);
                       });
}

} // namespace

void run(Task const& task, primitive::Interpolation const& primitive)
{
  visit_inexact(primitive.type, [&]<typename T>() { run_typed<T>(task, primitive); });
}

} // namespace vsip::impl::cpu
