#include "ir/numerics/recurrence.hpp"

#include <vsip/impl/ir/functions.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

namespace vsip::impl
{
namespace
{

constexpr std::size_t pitch = Power_layout::pitch;

/// Each squaring doubles the error, so it is done with more digits than the result keeps.
template <typename W>
using Extended = Like<W, long double>;

template <typename X>
using Transition = std::array<std::array<X, pitch>, pitch>;

/// Where one section's zeros cancel another's growing response, as in a CIC filter, the serial form
/// may be exact while a jump is a small difference of terms this many times larger.
constexpr long double most_growth = 0x1p32L;
/// Of a stable cascade. It leaves room for the state that an entry multiplies.
constexpr long double most_gain = 0x1p500L;
/// A jump's errors grow faster than the serial form's with a cascade's imbalance.
constexpr long double most_imbalance = 0x1p20L;

/// p^2 - a, which nearly cancels when a section's poles are close together.
long double square_less(long double p, long double a) { return std::fma(p, p, -a); }

complex<long double> square_less(complex<long double> p, complex<long double> a)
{
  return {std::fma(p.real(), p.real(), -std::fma(p.imag(), p.imag(), a.real())),
          std::fma(2 * p.real(), p.imag(), -a.imag())};
}

long double largest_part(auto entry)
{
  return std::max(std::abs(std::real(entry)), std::abs(std::imag(entry)));
}

template <typename W>
std::array<complex<long double>, 2> poles_of(Section<W> const& section)
{
  auto const centre = complex<long double>(section.a1) / -2.0L;
  auto const spread = std::sqrt(square_less(centre, complex<long double>(section.a2)));
  return {centre + spread, centre - spread};
}

template <typename W>
bool decays(Section<W> const& section)
{
  auto const [first, second] = poles_of(section);
  return std::max(std::abs(first), std::abs(second)) < 1 - 1e-12L;
}

/// Where a cascade's response may peak: at a sample of its poles, or anywhere between. The grid is
/// shifted off the round frequencies, where a comb has its notches.
template <typename W>
std::vector<long double> likely_peaks(std::span<Section<W> const> sections)
{
  constexpr std::size_t samples = 32;
  std::vector<long double> angles;
  for (std::size_t n = 0; n != samples; ++n)
    angles.push_back(2 * std::numbers::pi_v<long double> *
                     (n + std::numbers::egamma_v<long double>) / samples);
  for (std::size_t n = 0; n < sections.size(); n += sections.size() / samples + 1)
    for (auto const pole : poles_of(sections[n]))
      angles.push_back(std::arg(pole));
  return angles;
}

/// In a high order, the early sections may all but remove a band that the later ones restore, along
/// with the rounding errors. The *imbalance* at a cut is the two parts' peak gains over the
/// whole's.
template <typename W>
bool is_balanced(std::span<Section<W> const> sections)
{
  using X = complex<long double>;
  auto const count = sections.size();
  std::vector<long double> gains(count);
  // The peaks of the squared gains of so many sections.
  std::vector<long double> of_first(count + 1);
  std::vector<long double> of_last(count + 1);
  for (auto const angle : likely_peaks(sections))
  {
    auto const z = std::polar(1.0L, -angle);
    std::ranges::transform(sections, gains.begin(), [&](Section<W> const& s) {
      return std::norm(X(s.b0) + z * (X(s.b1) + z * X(s.b2))) /
             std::norm(1.0L + z * (X(s.a1) + z * X(s.a2)));
    });
    long double first = 1;
    long double last = 1;
    for (std::size_t n = 1; n <= count; ++n)
    {
      of_first[n] = std::max(of_first[n], first *= gains[n - 1]);
      of_last[n] = std::max(of_last[n], last *= gains[count - n]);
    }
  }
  for (std::size_t cut = 1; cut < count; ++cut)
    if (of_first[cut] * of_last[count - cut] > most_imbalance * most_imbalance * of_first[count])
      return false;
  return true;
}

template <typename W>
auto one_step(std::span<Section<W> const> stage)
{
  using X = Extended<W>;
  Transition<X> step{};
  // The section's input, in terms of the states before it.
  std::array<X, pitch> input{};
  for (std::size_t row = 0; auto const& section : stage)
  {
    X const b0 = section.b0;
    X const a2 = section.a2;
    X const centre = X(section.a1) / -2.0L;
    X const gain0 = X(section.b1) + 2.0L * centre * b0;
    X const gain1 = X(section.b2) - a2 * b0 + centre * gain0;
    for (std::size_t column = 0; column != row; ++column)
    {
      step[row][column] = gain0 * input[column];
      step[row + 1][column] = gain1 * input[column];
      input[column] *= b0;
    }
    step[row][row] = step[row + 1][row + 1] = centre;
    step[row][row + 1] = 1;
    step[row + 1][row] = square_less(centre, a2);
    input[row] = 1;
    row += 2;
  }
  return step;
}

/// No section depends on a later one, so the matrix is triangular in blocks of two.
template <typename X>
Transition<X> squared(Transition<X> const& matrix, std::size_t order)
{
  Transition<X> square{};
  for (std::size_t row = 0; row != order; ++row)
    for (std::size_t column = 0; column <= (row | 1); ++column)
    {
      auto& entry = square[row][column];
      for (auto k = column - column % 2; k <= (row | 1); ++k)
        entry += matrix[row][k] * matrix[k][column];
      if (largest_part(entry) < std::numeric_limits<double>::min()) // denormals are slow
        entry = 0;
    }
  return square;
}

} // namespace

template <typename W>
void run_sections(std::span<Section<W> const> sections, Section_state<W>* states,
                  std::span<W> samples)
{
  // With the sections innermost, the processor overlaps their recurrences.
  for (auto& sample : samples)
  {
    W x = sample;
    for (auto* state = states; auto const& [b0, b1, b2, a1, a2] : sections)
    {
      W const y = multiply(b0, x) + (*state)[0];
      *state = {multiply(b1, x) - multiply(a1, y) + (*state)[1], multiply(b2, x) - multiply(a2, y)};
      x = y;
      ++state;
    }
    sample = x;
  }
}

template <typename W>
Power_table<W> power_table(std::span<Section<W> const> sections, std::int64_t length)
{
  Power_table<W> table;
  table.layout.levels = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(length)));
  bool const is_stable = std::ranges::all_of(sections, decays<W>);
  auto const most = is_stable ? most_gain : most_growth;
  table.layout.is_usable = !is_stable || is_balanced(sections);
  std::vector<Transition<Extended<W>>> powers;
  while (!sections.empty())
  {
    auto const stage = sections.first(std::min(sections.size(), pitch / 2));
    sections = sections.subspan(stage.size());
    for (std::int64_t level = 0; level != table.layout.levels; ++level)
      powers.push_back(level == 0 ? one_step(stage) : squared(powers.back(), 2 * stage.size()));
  }
  table.values.reserve(powers.size() * Power_layout::level_size);
  for (auto const& power : powers)
    for (auto const& row : power)
      for (auto const& entry : row)
      {
        table.layout.is_usable &= largest_part(entry) <= most;
        table.values.push_back(table.layout.is_usable ? W(entry) : W());
      }
  return table;
}

using Cdouble = complex<double>;
template void run_sections(std::span<Section<double> const>, Section_state<double>*,
                           std::span<double>);
template void run_sections(std::span<Section<Cdouble> const>, Section_state<Cdouble>*,
                           std::span<Cdouble>);
template Power_table<double> power_table(std::span<Section<double> const>, std::int64_t);
template Power_table<Cdouble> power_table(std::span<Section<Cdouble> const>, std::int64_t);

} // namespace vsip::impl
