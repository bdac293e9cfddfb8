// What mass_transport moves: the densities in two files, or two Gaussians whose map is known.
#pragma once

#include "image_example.hpp"
#include "mass_transport_solver.hpp"

namespace transport
{

struct Problem
{
  Grid grid;
  /// The mass in each cell. Each sums to 1.
  Field source, target;
  /// The optimal map, if it is known.
  std::vector<Field> exact_map = {};
};

inline std::string joined(Sides const& numbers, char const* separator = " x ")
{
  std::string text;
  for (auto const number : numbers)
    text += (text.empty() ? "" : separator) + std::to_string(number);
  return text;
}

inline Field normalised(Field const& mass) { return Field(mass / sumval(mass)); }

/// The target is a Gaussian along the axes, and the source is the one that a symmetric positive
/// definite matrix and a shift take to it. That map is the gradient of a convex function, so by
/// Brenier's theorem it is the optimal one. It stretches, squeezes and shears.
inline Problem gaussians(Sides const& sides)
{
  /// All but the stretch are parts of the side. Both Gaussians end well inside the box.
  struct Axis
  {
    float from, to, width, stretch;
  };
  constexpr std::array<Axis, 3> axes{{{-0.06F, 0.04F, 0.085F, 1.3F},
                                      {0.05F, -0.08F, 0.06F, 0.75F},
                                      {-0.04F, 0.05F, 0.075F, 1.1F}}};
  constexpr float shear = 0.2F;
  // A shorter side cannot resolve a Gaussian, so both are uniform along it.
  constexpr float least_side = 16;

  Grid const grid{sides};
  Field source(grid.cells(), 1.F), target(grid.cells(), 1.F);
  std::vector<Field> map;
  for (dimension_type d = 0; d != sides.size(); ++d)
  {
    auto const side = float(sides[d]);
    Field place = map.emplace_back(grid.coordinate(d));
    if (side < least_side)
      continue;
    auto const bell = [&] { return exp(-0.5F * sq((place / side - axes[d].to) / axes[d].width)); };
    target *= bell();
    place = axes[d].to * side;
    for (dimension_type e = 0; e != sides.size(); ++e)
      if (auto const other = float(sides[e]); other >= least_side)
        place += (d == e ? axes[d].stretch : shear * std::min(side / other, other / side)) *
                 (grid.coordinate(e) - axes[e].from * other);
    source *= bell();
  }
  return {grid, normalised(source), normalised(target), map};
}

/// A file's values, in double so that none overflows or vanishes before they are scaled.
struct Array
{
  explicit Array(auto const& view)
  {
    for (dimension_type d = 0; d != view.dim; ++d)
      sides.push_back(view.size(d));
    auto const flat = clvsip::flatten(view);
    for (index_type i = 0; i != flat.size(); ++i)
      values.push_back(flat.get(i));
  }

  std::string place_of(index_type cell) const
  {
    Sides place(sides.size());
    for (auto d = sides.size(); d-- != 0; cell /= sides[d])
      place[d] = cell % sides[d];
    return '(' + joined(place, ", ") + ')';
  }

  Sides sides;
  std::vector<double> values;
};

/// Nothing if the file is sound, but does not suit that view.
template <typename View>
std::optional<Array> try_npy(std::string const& path)
try
{
  return Array(clvsip::read_npy<View>(path));
}
catch (std::invalid_argument const&)
{
  return {};
}

inline Array read_array(example::Arguments const& arguments, std::size_t word)
{
  auto const& path = arguments.words[word];
  if (arguments.sides.size() == 3 || (arguments.size && path.ends_with(".npy")))
    throw std::invalid_argument(path + ": --size resizes only pictures, and to two sides");
  if (!path.ends_with(".npy"))
    return Array(arguments.image(word));
  if (auto const array = try_npy<Matrix<double>>(path))
    return *array;
  if (auto const array = try_npy<Tensor<double>>(path))
    return *array;
  throw std::invalid_argument(path + ": a density is a real array of 2 or 3 dimensions");
}

inline Field as_density(Array const& array, std::string const& path)
{
  auto const& values = array.values;
  for (index_type i = 0; i != values.size(); ++i)
    if (!std::isfinite(values[i]) || values[i] < 0)
      throw std::invalid_argument(path + ": the density at " + array.place_of(i) + " is " +
                                  (std::isfinite(values[i]) ? "negative" : "not finite"));
  if (std::ranges::none_of(values, [](double x) { return x > 0; }))
    throw std::invalid_argument(path + ": the density is zero everywhere, so it has no mass");
  double const peak = std::ranges::max(values);
  Field mass(values.size());
  for (index_type i = 0; i != values.size(); ++i)
    mass.put(i, float(values[i] / peak));
  return normalised(mass);
}

inline Problem from_files(example::Arguments const& arguments)
{
  auto const& paths = arguments.words;
  if (paths.size() != 2)
    throw std::invalid_argument("name two densities or none");
  auto const source = read_array(arguments, 0), target = read_array(arguments, 1);
  if (source.sides != target.sides)
    throw std::invalid_argument("the densities differ in size: " + paths[0] + " is " +
                                joined(source.sides) + ", but " + paths[1] + " is " +
                                joined(target.sides));
  // Named, because GCC 12 destroys a nested initialiser twice if a later one throws.
  Grid const grid{source.sides};
  return {grid, as_density(source, paths[0]), as_density(target, paths[1])};
}

} // namespace transport
