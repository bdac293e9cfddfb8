// Against the plain sum over pulses and frequencies, in double.

#include "radar/scene.hpp"

#include <clvsip/sar.hpp>
#include <vsip/math.hpp>
#include <vsip/selgen.hpp>

using namespace vsip;
using namespace test;
using clvsip::Backprojection;
using clvsip::Image_grid;

namespace
{

using Place = std::array<double, 3>;

/// Random samples, which fill the band and the scene, from a straight track.
struct Pass
{
  Pass(length_type pulses, const_Vector<double> steps, Place const& start, Place const& step,
       Place const& centre = {})
    : history(pulses, steps.size()), frequencies(steps), antenna(pulses, 4)
  {
    randomise(history);
    for (index_type n = 0; n != pulses; ++n)
    {
      for (int axis = 0; axis != 3; ++axis)
        antenna.put(n, axis, start[axis] + n * step[axis]);
      antenna.put(n, 3, range(n, centre));
    }
  }

  double range(index_type pulse, Place const& to) const
  {
    return std::hypot(antenna.get(pulse, 0) - to[0], antenna.get(pulse, 1) - to[1],
                      antenna.get(pulse, 2) - to[2]);
  }

  /// On a sample of the pixels, which includes the corners.
  double signal_to_error_db(Image_grid const& grid,
                            clvsip::Backprojection_options const& options = {}) const
  {
    auto const image = Backprojection(frequencies, options)(history, antenna, grid);
    auto const samples = values_of(history);
    auto const hertz = values_of(frequencies);
    Values actual;
    Values expected;
    constexpr std::size_t checked = 150;
    for (std::size_t n = 0; n != checked; ++n)
    {
      auto const pixel = n * (image.size() - 1) / (checked - 1);
      auto const [row, column] = std::pair(pixel / grid.columns, pixel % grid.columns);
      Place place;
      for (int axis = 0; axis != 3; ++axis)
        place[axis] =
            grid.origin[axis] + row * grid.row_step[axis] + column * grid.column_step[axis];
      auto& sum = expected.emplace_back();
      for (index_type pulse = 0; pulse != history.size(0); ++pulse)
      {
        auto const delay = 2 * (range(pulse, place) - antenna.get(pulse, 3)) / 299'792'458;
        for (index_type k = 0; k != hertz.size(); ++k)
          sum += samples[pulse * hertz.size() + k] * phasor(hertz[k].real() * delay);
      }
      actual.emplace_back(image.get(row, column));
    }
    return -20 * std::log10(relative_error(actual, expected));
  }

  Matrix<Cfloat> history;
  Vector<double> frequencies;
  Matrix<double> antenna;
};

Pass orbital_pass(length_type pulses)
{
  return {pulses, ramp(9.4e9, 9e6, 64), {-360e3, -2e3, 480e3}, {0, 15, 0}};
}

} // namespace

TEST_CASE("at orbital range, a backprojected image is within 90 dB of the plain sum")
{
  ON_EACH_BACKEND;
  auto const pass = orbital_pass(300);
  CHECK(pass.signal_to_error_db(clvsip::ground_grid(75, 0.25)) > 95);
  // Far from the centre, with coarse pixels, on a tilted plane.
  CHECK(pass.signal_to_error_db({33, 70, {4e3, -9e3, 50}, {0.5, 9, 1}, {-8, 0.3, 0.1}}) > 90);

  auto const linear = pass.signal_to_error_db(
      clvsip::ground_grid(75, 0.25), {.interpolation = clvsip::Range_interpolation::linear});
  CHECK(linear > 50);
  CHECK(linear < 60);
}

TEST_CASE("so it is beside the antenna, far from the origin, and with falling frequencies")
{
  ON_EACH_BACKEND;
  // The track runs through the first row of pixels.
  Pass const rail(70, ramp(77e9, 60e6, 51), {-0.1, 0, 0}, {0.002, 0, 0}, {0, 1, 0});
  CHECK(rail.signal_to_error_db({150, 41, {-0.1, 0, 0}, {0, 0.01, 0}, {0.01, 0, 0}}) > 90);
  Pass const on_the_globe(9, ramp(1.3e9, -1e6, 100), {4e6, 3e6, 3.9e6}, {1, 1, 0},
                          {4e6 + 900, 3e6, 3.9e6});
  CHECK(on_the_globe.signal_to_error_db({1, 200, {4e6 + 800, 3e6, 3.9e6 - 99}, {}, {1, 0, 0}}) >
        90);
  Pass const one_frequency(20, ramp(5e9, 0.0, 1), {0, 0, 3e3}, {1, 0, 0});
  CHECK(one_frequency.signal_to_error_db(clvsip::ground_grid(20, 1)) > 90);
}

TEST_CASE("many range bins go in batches of pulses")
{
  ON_EACH_BACKEND;
  CHECK(orbital_pass(9).signal_to_error_db(clvsip::ground_grid(40, 0.5),
                                           {.oversampling = 1 << 16}) > 90);
}

TEST_CASE("backprojection joins what follows it, and another grid is planned no more")
{
  ON_EACH_BACKEND;
  auto const pass = orbital_pass(40);
  Backprojection const project(pass.frequencies);
  Matrix<float> power(64, 64);
  auto const work_for = [&](double spacing) {
    Meter const meter;
    power = magsq(project(pass.history, pass.antenna, clvsip::ground_grid(64, spacing)));
    return meter.read();
  };
  work_for(1);
  auto const work = work_for(0.5);
  CHECK(work.plans == 0);
  // The transform, two small copies, and the image.
  CHECK(work.kernel_launches == (is_on_device() ? 4U : 0U));
  auto const image = values_of(project(pass.history, pass.antenna, clvsip::ground_grid(64, 0.5)));
  CHECK(relative_error(values_of(power),
                       tabulate(image.size(), [&](auto i) { return norm(image[i]); })) < 1e-6);
}

TEST_CASE("a collection whose parts do not agree is refused")
{
  auto const pass = orbital_pass(5);
  auto const grid = clvsip::ground_grid(2, 1);
  Backprojection const project(pass.frequencies);
  CHECK_THROWS_WITH(project(pass.history.transpose(), pass.antenna, grid),
                    has_text("64 x 5, but must be pulses x 64"));
  CHECK_THROWS_WITH(project(pass.history, Matrix<double>(5, 3), grid),
                    has_text("and the reference range"));
  CHECK_THROWS_WITH(project(pass.history, pass.antenna, clvsip::ground_grid(2, HUGE_VAL)),
                    has_text("NaN or infinite"));
  CHECK_THROWS_WITH(Backprojection(sq(ramp(1e5, 1e3, 9))), has_text("evenly spaced"));
  CHECK_THROWS_WITH(Backprojection(Vector<double>(0)), has_text("frequencies is 0"));
  CHECK_THROWS_WITH(Backprojection(pass.frequencies, {.oversampling = 1 << 17}),
                    has_text("over the limit"));
  check_each(values_of(project(Matrix<Cfloat>(0, 64), Matrix<double>(0, 4), grid)), Values(4));
}
