#include "support/test.hpp"

#include <clvsip/filters.hpp>
#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>

#include <numbers>

using namespace vsip;
using namespace clvsip;
using namespace test;

namespace
{

double gain_of(const_Matrix<double> sections, double frequency)
{
  auto const delay = std::polar(1.0, -2 * std::numbers::pi * frequency);
  Value response = 1;
  for (index_type m = 0; m != sections.size(0); ++m)
  {
    auto const from = [&](index_type first) {
      return sections.get(m, first) +
             delay * (sections.get(m, first + 1) + delay * sections.get(m, first + 2));
    };
    response *= from(0) / from(3);
  }
  return abs(response);
}

/// By its definition, at a frequency over the cutoff.
double analogue_gain(Prototype const& prototype, double omega)
{
  auto const order = static_cast<double>(prototype.order);
  auto const chebyshev = [&](double x) {
    return x < 1 ? std::cos(order * std::acos(x)) : std::cosh(order * std::acosh(x));
  };
  auto const epsilon = std::sqrt(std::pow(10, prototype.loss_db / 10) - 1);
  using enum Prototype::Kind;
  return 1 / std::hypot(1, prototype.kind == butterworth  ? std::pow(omega, order)
                           : prototype.kind == chebyshev1 ? epsilon * chebyshev(omega)
                                                          : epsilon / chebyshev(1 / omega));
}

} // namespace

TEST_CASE("IIR designs have the sections of SciPy's butter, cheby1 and cheby2")
{
  check_each(values_of(low_pass(butterworth(3), 100, 1000)),
             {0.01809893300751, 0.03619786601503, 0.01809893300751, 1, -0.5095254494944, 0, 1, 1, 0,
              1, -1.250516430849, 0.5457233155095},
             1e-11);
  check_each(values_of(high_pass(chebyshev1(4, 1), 0.2)),
             {0.1103214428101, -0.2206428856202, 0.1103214428101, 1, 0.3832096611668,
              0.2450424282497, 1, -2, 1, 1, -0.5341957113573, 0.7638407424137},
             1e-11);
  check_each(values_of(band_pass(chebyshev2(3, 40), 100, 180, 1000)),
             {0.007048937319461, 0, -0.007048937319461, 1, -1.207017818536, 0.834096540165, 1,
              -0.7688045341657, 1, 1, -1.143936238509, 0.9159655336636, 1, -1.650904399166, 1, 1,
              -1.370484658083, 0.9260112784063},
             1e-11);
  check_each(values_of(band_stop(butterworth(2), 0.05, 0.3)),
             {0.2928932188135, -0.3760980443613, 0.2928932188135, 1, 0.2800395480624,
              0.2593144567348, 1, -1.28407904384, 1, 1, -1.564118591903, 0.6616402240514},
             1e-11);
}

TEST_CASE("each IIR design has its prototype's gain at every frequency")
{
  auto const order = GENERATE(as<length_type>(), 1, 2, 5, 12, 31);
  auto const [low, high] = GENERATE(std::pair(0.01, 0.012), std::pair(0.02, 0.45));
  auto const warp = [](double frequency) { return std::tan(std::numbers::pi * frequency); };
  for (auto const& prototype : {butterworth(order), chebyshev1(order, 0.5), chebyshev2(order, 60)})
  {
    CAPTURE(order, low, high, prototype.kind);
    std::array const filters{low_pass(prototype, low), high_pass(prototype, high),
                             band_pass(prototype, low, high), band_stop(prototype, low, high)};
    CHECK(filters[0].size(0) == (order + 1) / 2);
    CHECK(filters[3].size(0) == order);
    Values actual;
    Values expected;
    for (int step = 0; step != 1000; ++step)
    {
      auto const frequency = 0.0001 + step * 0.0004999;
      auto const w = warp(frequency);
      auto const in_band =
          std::abs(w * w - warp(low) * warp(high)) / (w * (warp(high) - warp(low)));
      for (auto const& filter : filters)
        actual.emplace_back(gain_of(filter, frequency));
      for (double const omega : {w / warp(low), warp(high) / w, in_band, 1 / in_band})
        expected.emplace_back(analogue_gain(prototype, omega));
    }
    check_each(actual, expected, 1e-8);
  }
}

TEST_CASE("a float Iir keeps the precision of narrow sections")
{
  ON_EACH_BACKEND;
  constexpr length_type length = 200'000;
  // In float, its coefficients would move the gain at 0 Hz by tens of percents.
  auto const sections = low_pass(butterworth(4), 1e-4);
  Vector<float> const step(length, 1.F);
  Iir<float>(sections, length)(step, step);
  CHECK(std::abs(step.get(length - 1) - 1) < 1e-6);

  Matrix<Cfloat> const steps(3, length, Cfloat(0, 2));
  Multichannel_iir<Cfloat>(5.0 * sections, Domain<2>(3, length))(steps, steps);
  CHECK(abs(steps.get(2, length - 1) - Cfloat(0, 2)) < 1e-6);
}

TEST_CASE("a design that cannot be made names its cause")
{
  CHECK_THROWS_WITH(low_pass(butterworth(0), 0.1), has_text("the order is 0"));
  CHECK_THROWS_WITH(low_pass(butterworth(-1), 0.1), has_text("the order is -1"));
  CHECK_THROWS_WITH(high_pass(chebyshev1(2, -3), 0.1), has_text("the ripple is -3 dB"));
  CHECK_THROWS_WITH(low_pass(chebyshev2(2, poison<double>()), 0.1), has_text("attenuation"));
  CHECK_THROWS_WITH(low_pass(butterworth(2), 600, 1000), has_text("half the sample rate, 500"));
  CHECK_THROWS_WITH(band_pass(butterworth(2), 0.2, 0.1), has_text("must rise"));
  CHECK_THROWS_WITH(low_pass(butterworth(64), 1e-7), has_text("beyond double precision"));
  CHECK_THROWS_WITH(Iir<>(Matrix<double>(2, 5, 1.0), 8), has_text("the sections are 2 x 5"));
  CHECK_THROWS_WITH(Iir<>(Matrix<double>(2, 6, 0.0), 8), has_text("a0 is 0 in section 0"));
}
