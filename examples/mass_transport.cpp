// Finds the L2-optimal map between two densities in 2-D or 3-D, and draws the morph from one to the
// other. SOURCE and TARGET are pictures or .npy files. Without them it moves one Gaussian to
// another.

#include "mass_transport_problems.hpp"

using namespace transport;

namespace
{

/// As a part of all the mass.
constexpr float mass_tolerance = 1e-3F;

/// The source's mass, put down where the map sends it. Plain loops share each cell's mass among
/// the cells that it then overlaps, so this owes nothing to the solver.
Field push_forward(Problem const& problem, std::vector<Field> const& map)
{
  auto const& sides = problem.grid.sides;
  std::vector<double> sums(problem.grid.cells());
  for (index_type from = 0; from != sums.size(); ++from)
    for (unsigned corner = 0; corner != 1U << sides.size(); ++corner)
    {
      double mass = problem.source.get(from);
      index_type to = 0;
      for (dimension_type d = 0; d != sides.size(); ++d)
      {
        double const place = map[d].get(from) - problem.grid.first(d);
        double const cell = std::floor(place) + (corner >> d & 1U);
        mass *= 1 - std::abs(place - cell);
        to = to * sides[d] + index_type(std::fmin(std::fmax(cell, 0), double(sides[d] - 1)));
      }
      sums[to] += mass;
    }
  Field pushed(sums.size());
  for (index_type i = 0; i != sums.size(); ++i)
    pushed.put(i, float(sums[i]));
  return pushed;
}

/// The greatest difference in mass, over all boxes that start at the first cell.
float worst_box(Grid const& grid, Field const& first, Field const& second)
{
  Field const excess = first - second;
  for (dimension_type d = 0; d != grid.dimensions(); ++d)
    cumsum<1>(grid.along(d, excess), grid.along(d, excess));
  return alltrue(is_finite(excess)) ? clvsip::max_all(mag(excess)).get(0) : NAN;
}

/// The most mass in any line of a matrix, or plane of a volume.
float heaviest_slice(Grid const& grid, Field const& mass)
{
  float most = 0;
  for (dimension_type d = 0; d != grid.dimensions(); ++d)
  {
    auto const slices = clvsip::sum_along<0>(clvsip::sum_along<2>(grid.along(d, mass)));
    most = std::max(most, clvsip::max_all(slices).get(0));
  }
  return most;
}

/// Unlike the plan, a map cannot split a cell, so on a coarse grid even the exact one misplaces
/// mass. Allow half as much again, or if it is unknown, a tear through a whole slice of cells.
float grid_allowance(Problem const& problem)
{
  auto const& [grid, source, target, exact_map] = problem;
  if (!exact_map.empty())
    return 1.5F * worst_box(grid, push_forward(problem, exact_map), target);
  return std::max(heaviest_slice(grid, source), heaviest_slice(grid, target));
}

bool conserves_mass(Problem const& problem, Solution const& solution)
{
  float const in_box = worst_box(problem.grid, push_forward(problem, solution.map), problem.target);
  float const limit = std::max(mass_tolerance, grid_allowance(problem));
  std::printf("Mass that the plan misplaces, over all cells: %.1e (limit %.1e)\n",
              solution.misplaced, mass_tolerance);
  std::printf("Mass that the map misplaces, in the worst box: %.1e (limit %.1e)\n", in_box, limit);
  return solution.misplaced < mass_tolerance && in_box < limit;
}

/// Wherever the source has a hundredth of its peak, which is out to three standard deviations.
bool matches_exact_map(Problem const& problem, Solution const& solution)
{
  Field squares(problem.grid.cells(), 0.F);
  for (dimension_type d = 0; d != solution.map.size(); ++d)
    squares += sq(solution.map[d] - problem.exact_map[d]);
  auto const has_mass = problem.source > 0.01F * clvsip::max_all(problem.source).get(0);
  float const error = std::sqrt(clvsip::max_all(ite(has_mass, squares, 0.F)).get(0));
  std::printf("Greatest distance from the exact map: %.3f cells\n", error);
  return error < 0.5F;
}

/// Frames side by side. A volume is summed along its first axis.
void draw_morph(example::Arguments const& arguments, Grid const& grid, Plan const& plan)
{
  constexpr length_type frames = 5;
  length_type const rows = grid.sides.end()[-2], columns = grid.sides.back();
  Tensor<float> strip(rows, frames, columns);
  for (index_type n = 0; n != frames; ++n)
    strip(whole_domain, n, whole_domain) = clvsip::sum_along<0>(
        reshape(interpolate(grid, plan, float(n) / (frames - 1)), -1, rows, columns));
  arguments.draw(reshape(strip, rows, -1), {.low = 0, .grey = true});
}

bool morph(example::Arguments const& arguments)
{
  // Left to choose, clVSIP may bring the coarsest grids to the host.
  clvsip::Scoped_backend const one_side(clvsip::chosen_device() ? clvsip::Backend::opencl
                                                                : clvsip::Backend::cpu);
  auto const problem = arguments.words.empty()
                           ? gaussians(arguments.sides.empty() ? Sides{120, 160} : arguments.sides)
                           : from_files(arguments);
  // On a long side, a little mass is enough to move the map by half a cell.
  float const tolerance =
      std::min(mass_tolerance, 1.F / float(std::ranges::max(problem.grid.sides))) / 4;
  auto const find_map = [&] {
    return solve(problem.grid, problem.source, problem.target, tolerance);
  };
  auto const solution = find_map();
  clvsip::sync();
  auto const start = clvsip::stats();
  auto const seconds = example::seconds_for(find_map);
  auto const launches = clvsip::stats().kernel_launches - start.kernel_launches;
  auto const moved = example::bytes_moved_since(start);
  std::printf("%s: %ju launches, %ju bytes moved for %d readings of the residual, %.1f ms\n",
              joined(problem.grid.sides).c_str(), std::uintmax_t{launches}, std::uintmax_t{moved},
              solution.readings, 1e3 * seconds);

  bool is_right = moved <= sizeof(float) * solution.readings &&
                  (launches > 0) == (clvsip::backend() == clvsip::Backend::opencl);
  is_right &= conserves_mass(problem, solution);
  if (!problem.exact_map.empty())
    is_right &= matches_exact_map(problem, solution);
  draw_morph(arguments, problem.grid, solution.plan);
  return is_right;
}

} // namespace

int main(int argc, char** argv)
{
  return example::run(argc, argv,
                      {.name = "mass_transport",
                       .words = " [SOURCE TARGET]",
                       .most_words = 2,
                       .least_side = 1,
                       .takes_volumes = true},
                      morph);
}
