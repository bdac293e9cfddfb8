// IIR design: an analogue prototype is moved to its bands, and then to the z plane by the bilinear
// transform. Its roots are paired into sections in the order that SciPy documents for zpk2sos.

#include <clvsip/filter_design.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <vector>

namespace vsip::impl
{
namespace
{

using clvsip::Prototype;
using Root = complex<double>;
/// A root off the real axis stands for its conjugate too.
using Roots = std::vector<Root>;

bool is_real_root(Root root) { return root.imag() == 0; }

void add_root(Roots& roots, Root root) { roots.emplace_back(root.real(), std::abs(root.imag())); }

std::size_t degree_of(Roots const& roots)
{
  return 2 * roots.size() - static_cast<std::size_t>(std::ranges::count_if(roots, is_real_root));
}

/// Zeros at infinity are left out.
struct Zeros_and_poles
{
  Roots zeros = {};
  Roots poles = {};

  std::size_t infinite_zeros() const { return degree_of(poles) - degree_of(zeros); }

  /// `image(root, roots)` adds what a root becomes.
  Zeros_and_poles mapped(auto const& image, std::initializer_list<Root> of_infinity = {}) const
  {
    Zeros_and_poles result;
    for (auto const zero : zeros)
      image(zero, result.zeros);
    for (auto const pole : poles)
      image(pole, result.poles);
    for (auto n = infinite_zeros(); n-- != 0;)
      result.zeros.insert(result.zeros.end(), of_infinity);
    return result;
  }
};

void check_prototype(char const* call, Prototype const& prototype)
{
  constexpr length_type greatest_order = 64;
  constexpr double greatest_loss_db = 300;
  if (prototype.order < 1 || prototype.order > greatest_order)
    reject(call, fmt::format("the order is {}, but must be from 1 to {}.",
                             static_cast<stride_type>(prototype.order), greatest_order));
  if (prototype.kind != Prototype::Kind::butterworth &&
      !(prototype.loss_db > 0 && prototype.loss_db <= greatest_loss_db))
    reject(call,
           fmt::format("the {} is {} dB, but must be above 0 and at most {}.",
                       prototype.kind == Prototype::Kind::chebyshev1 ? "ripple" : "attenuation",
                       prototype.loss_db, greatest_loss_db));
}

/// With its cutoff at 1 radian a second. The poles lie on a circle or an ellipse, or are the
/// reciprocals of such.
Zeros_and_poles roots_of(Prototype const& prototype)
{
  using enum Prototype::Kind;
  auto const order = static_cast<double>(prototype.order);
  auto const epsilon = std::sqrt(std::expm1(std::numbers::ln10 * prototype.loss_db / 10));
  auto const mu = std::asinh(prototype.kind == chebyshev1 ? 1 / epsilon : epsilon) / order;
  auto const width = prototype.kind == butterworth ? 1 : std::sinh(mu);
  auto const height = prototype.kind == butterworth ? 1 : std::cosh(mu);

  Zeros_and_poles roots;
  for (auto m = (prototype.order + 1) % 2; m < prototype.order; m += 2)
  {
    auto const angle = std::numbers::pi * static_cast<double>(m) / (2 * order);
    Root const pole(-width * std::cos(angle), height * std::sin(angle));
    add_root(roots.poles, prototype.kind == chebyshev2 ? 1.0 / pole : pole);
    if (prototype.kind == chebyshev2 && m != 0)
      roots.zeros.emplace_back(0, 1 / std::sin(angle));
  }
  return roots;
}

/// A Chebyshev filter of even order starts at the bottom of its ripple.
double gain_at_zero(Prototype const& prototype)
{
  return prototype.kind == Prototype::Kind::chebyshev1 && prototype.order % 2 == 0
             ? std::pow(10, -prototype.loss_db / 20)
             : 1;
}

/// The analogue frequency that the bilinear transform takes to that edge.
double warped(Bands const& bands, std::size_t edge)
{
  return std::tan(std::numbers::pi * bands.edges.begin()[edge] / bands.sample_rate);
}

bool is_inverted(Bands const& bands) { return bands.passes_zero == (bands.edges.size() == 2); }

Zeros_and_poles moved_to(Bands const& bands, Zeros_and_poles roots)
{
  if (is_inverted(bands))
    roots = roots.mapped([](Root s, Roots& to) { add_root(to, 1.0 / s); }, {0});
  auto const low = warped(bands, 0);
  if (bands.edges.size() == 1)
    return roots.mapped([&](Root s, Roots& to) { add_root(to, low * s); });

  auto const high = warped(bands, 1);
  auto const split = [&](Root s, Roots& to) {
    auto const half = s * (high - low) / 2.0;
    auto const spread = std::sqrt(half * half - low * high);
    // The other root follows from their product, because a difference would cancel.
    auto const larger =
        std::norm(half + spread) > std::norm(half - spread) ? half + spread : half - spread;
    add_root(to, larger);
    if (!is_real_root(s) || is_real_root(larger))
      add_root(to, low * high / larger);
  };
  return roots.mapped(split, {0});
}

/// Where on the unit circle the prototype's zero frequency has gone.
Root image_of_zero(Bands const& bands)
{
  if (bands.passes_zero)
    return 1;
  if (bands.edges.size() == 1)
    return -1;
  return std::polar(1.0, 2 * std::atan(std::sqrt(warped(bands, 0) * warped(bands, 1))));
}

Root take_least(Roots& roots, auto const& measure, bool only_real)
{
  auto const found = std::ranges::min_element(roots, {}, [&](Root root) {
    return only_real && !is_real_root(root) ? HUGE_VAL : measure(root);
  });
  auto const root = *found;
  roots.erase(found);
  return root;
}

/// Removes the root that measures least, with its conjugate or else with the next real root.
std::array<Root, 2> take_pair(Roots& roots, auto const& measure)
{
  auto const first = take_least(roots, measure, false);
  return {first, is_real_root(first) ? take_least(roots, measure, true) : conj(first)};
}

} // namespace

const_Matrix<double> design_filter(char const* call, Prototype const& prototype, Bands const& bands)
{
  check_prototype(call, prototype);
  check_bands(call, bands);
  auto [zeros, poles] =
      moved_to(bands, roots_of(prototype))
          .mapped([](Root s, Roots& to) { add_root(to, (1.0 + s) / (1.0 - s)); }, {-1});
  if (degree_of(poles) % 2 == 1)
  {
    zeros.emplace_back(0);
    poles.emplace_back(0);
  }

  // The poles nearest to the unit circle come last, with the zeros nearest to them.
  Matrix<double> sections(degree_of(poles) / 2, 6);
  auto const z = image_of_zero(bands);
  auto gain = gain_at_zero(prototype);
  bool is_stable = true;
  for (auto row = sections.size(0); row-- != 0;)
  {
    auto const below = take_pair(poles, [](Root pole) { return 1 - abs(pole); });
    auto const above = take_pair(zeros, [&](Root zero) { return abs(zero - below[0]); });
    for (index_type column = 0; auto const& [first, second] : {above, below})
      for (double const coefficient : {1.0, -real(first + second), real(first * second)})
        sections.put(row, column++, coefficient);
    gain *= abs((z - below[0]) * (z - below[1]) / ((z - above[0]) * (z - above[1])));
    auto const a2 = sections.get(row, 5);
    is_stable &= a2 < 1 && std::abs(sections.get(row, 4)) < 1 + a2;
  }
  if (!is_stable || !std::isnormal(gain))
    reject(call, fmt::format("a filter of order {} with so narrow a band is beyond double "
                             "precision. Lower the order, or decimate first.",
                             prototype.order));
  for (index_type column = 0; column != 3; ++column)
    sections.put(0, column, gain * sections.get(0, column));
  return sections;
}

} // namespace vsip::impl
