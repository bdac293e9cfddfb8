// Synthetic-aperture images by backprojection. See docs/sar.md.
#pragma once

#include <clvsip/impl/arguments.hpp>
#include <vsip/impl/packed.hpp>

#include <array>
#include <memory>

namespace clvsip
{

/// Pixels on a plane, in metres. Pixel (r, c) is at `origin + r row_step + c column_step`.
struct Image_grid
{
  vsip::length_type rows;
  vsip::length_type columns;
  std::array<double, 3> origin;
  std::array<double, 3> row_step;
  std::array<double, 3> column_step;
};

/// A square at z = 0, with x = (column - size / 2) spacing and y = (row - size / 2) spacing.
inline Image_grid ground_grid(vsip::length_type size, double spacing)
{
  auto const before_centre = size / 2;
  auto const first = -static_cast<double>(before_centre) * spacing;
  return {size, size, {first, first, 0}, {0, spacing, 0}, {spacing, 0, 0}};
}

/// How a pulse's value is found between its range bins.
enum class Range_interpolation : std::uint8_t { linear, cubic };

struct Backprojection_options
{
  /// A pulse gets at least this many range bins for each frequency, and at most 2^22 in all.
  vsip::length_type oversampling = 8;
  Range_interpolation interpolation = Range_interpolation::cubic;
};

/// Forms images from a phase history S. The pixel at p is the sum, over the pulses n and the
/// frequencies k, of S(n, k) exp(4 pi j f[k] (|antenna[n] - p| - reference[n]) / c).
class Backprojection
{
public:
  /// The frequencies are in Hz, and evenly spaced to within 1% of a step.
  template <vsip::impl::View_of_dim<1> Frequencies>
  explicit Backprojection(Frequencies const& frequencies,
                          Backprojection_options const& options = {})
    : Backprojection(vsip::impl::pack_as<double>(frequencies).values(), options)
  {}

  /// `history` is pulses x frequencies. `antenna` has a row for each pulse: x, y, z and the
  /// reference range, which is usually that to the scene's centre. The image is complex float.
  template <vsip::impl::View_of_dim<2> History, vsip::impl::View_of_dim<2> Antenna>
  vsip::impl::Result_view<2, vsip::cscalar_f>
  operator()(History const& history, Antenna const& antenna, Image_grid const& grid) const
  {
    using namespace vsip::impl;
    Strided<2, vsip::cscalar_f> image({grid.rows, grid.columns});
    submit(Described(input_as<vsip::cscalar_f>(history)), Described(input_as<double>(antenna)),
           grid, image.impl_region());
    return const_view_of(std::move(image));
  }

private:
  Backprojection(std::span<double const> frequencies, Backprojection_options const&);

  void submit(vsip::impl::Formula const& history, vsip::impl::Formula const& antenna,
              Image_grid const&, vsip::impl::Region const& image) const;

  struct Plan;
  std::shared_ptr<Plan const> plan_;
};

} // namespace clvsip
