// Forms a SAR image of the ground by backprojection, and prints x,y,level_db of its brightest
// pixel.
//
//   backprojection HISTORY.npy FREQUENCIES.npy ANTENNA.npy --size N --spacing METRES [-o IMAGE.png]
//   backprojection     simulates a satellite at 600 km, and checks the image against the plain sum

#include "command_line.hpp"

#include <clvsip/files.hpp>
#include <clvsip/sar.hpp>
#include <vsip/math.hpp>
#include <vsip/selgen.hpp>

#include <numbers>

namespace
{

using namespace vsip;

struct Collection
{
  /// Pulses x frequencies.
  Matrix<cscalar_f> history;
  Vector<double> frequencies;
  /// For each pulse: x, y, z and the range to the scene's centre.
  Matrix<double> antenna;

  Matrix<cscalar_f> image(clvsip::Image_grid const& grid) const
  {
    return clvsip::Backprojection(frequencies)(history, antenna, grid);
  }

  /// What a pulse at one frequency would hear from (x, y, 0).
  std::complex<double> echo(index_type pulse, index_type k, double x, double y) const
  {
    constexpr double speed_of_light = 299'792'458;
    auto const range =
        std::hypot(antenna.get(pulse, 0) - x, antenna.get(pulse, 1) - y, antenna.get(pulse, 2));
    return std::polar(1.0, -4 * std::numbers::pi * frequencies.get(k) *
                               (range - antenna.get(pulse, 3)) / speed_of_light);
  }
};

double x_of(clvsip::Image_grid const& grid, index_type column)
{
  return grid.origin[0] + static_cast<double>(column) * grid.column_step[0];
}

double y_of(clvsip::Image_grid const& grid, index_type row)
{
  return grid.origin[1] + static_cast<double>(row) * grid.row_step[1];
}

Index<2> report_brightest(const_Matrix<cscalar_f> image, clvsip::Image_grid const& grid)
{
  if (!alltrue(is_finite(image)))
    throw std::runtime_error("a sample or a position is NaN, infinite or too large");
  Index<2> peak;
  auto const level_db = 20 * std::log10(maxmgval(image, peak));
  std::printf("x,y,level_db\n%.10g,%.10g,%.2f\n", x_of(grid, peak[1]), y_of(grid, peak[0]),
              level_db);
  return peak;
}

/// The brightest 50 dB, with y upwards.
void draw(const_Matrix<cscalar_f> image, std::string const& path)
{
  auto const size = image.size(0);
  Matrix<float> const levels = 20.F * log10(mag(image(Domain<2>({size - 1, -1, size}, size))));
  Index<2> peak;
  double const top = std::max(maxval(levels, peak), -1000.F);
  clvsip::write_png(path, levels, {.low = top - 50, .high = top, .grey = true});
}

void process(example::Command_line& words)
{
  auto const size = words.count("--size", 32768);
  auto const spacing = words.number("--spacing");
  auto const picture = words.text("-o");
  auto const& files = words.files(3);
  if (!size || !spacing)
    words.refuse();
  if (*spacing <= 0)
    throw std::invalid_argument("--spacing must be positive");
  if (picture && !picture->ends_with(".png"))
    throw std::invalid_argument("the picture is a PNG, so its name must end in .png");

  Collection const collection{clvsip::read_npy<Matrix<cscalar_f>>(files[0]),
                              clvsip::read_npy<Vector<double>>(files[1]),
                              clvsip::read_npy<Matrix<double>>(files[2])};
  auto const grid = clvsip::ground_grid(*size, *spacing);
  auto const image = collection.image(grid);
  report_brightest(image, grid);
  if (picture)
    draw(image, *picture);
}

/// An X-band satellite flies along y, past three reflectors.
Collection simulated_pass()
{
  constexpr length_type pulses = 128;
  constexpr length_type steps = 128;
  Collection pass{Matrix<cscalar_f>(pulses, steps), ramp(9.5e9, 1.2e6, steps),
                  Matrix<double>(pulses, 4)};
  pass.antenna.col(0) = -360e3;
  pass.antenna.col(1) = ramp(-4000.0, 62.5, pulses);
  pass.antenna.col(2) = 480e3;
  pass.antenna.col(3) = sqrt(sq(pass.antenna.col(1)) + 600e3 * 600e3);
  for (index_type pulse = 0; pulse != pulses; ++pulse)
    for (index_type k = 0; k != steps; ++k)
      pass.history.put(pulse, k,
                       cscalar_f(pass.echo(pulse, k, 12, -20) + 0.5 * pass.echo(pulse, k, -30, 7) +
                                 0.1 * pass.echo(pulse, k, 41, 38)));
  return pass;
}

bool focuses_simulated_pass()
{
  auto const pass = simulated_pass();
  auto const grid = clvsip::ground_grid(200, 0.5);
  auto const image = pass.image(grid);

  double signal = 0;
  double error = 0;
  index_type const row = 60;
  for (index_type column = 0; column < grid.columns; column += 4)
  {
    std::complex<double> sum;
    for (index_type pulse = 0; pulse != pass.history.size(0); ++pulse)
      for (index_type k = 0; k != pass.history.size(1); ++k)
        sum += std::complex<double>(pass.history.get(pulse, k)) *
               conj(pass.echo(pulse, k, x_of(grid, column), y_of(grid, row)));
    signal += norm(sum);
    error += norm(sum - std::complex<double>(image.get(row, column)));
  }
  auto const ratio_db = 10 * std::log10(signal / error);
  std::printf("Signal to error, against the plain sum in double: %.1f dB\n", ratio_db);
  auto const peak = report_brightest(image, grid);
  return ratio_db > 90 && x_of(grid, peak[1]) == 12 && y_of(grid, peak[0]) == -20;
}

} // namespace

int main(int argc, char** argv)
{
  return example::run(
      argc, argv,
      {"backprojection",
       "HISTORY.npy FREQUENCIES.npy ANTENNA.npy --size N --spacing METRES [-o IMAGE.png]", process,
       focuses_simulated_pass});
}
