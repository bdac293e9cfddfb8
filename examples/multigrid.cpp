// Rebuilds an image of any size from its Laplacian, which is Poisson's equation. A multigrid
// V-cycle gains as much on any grid, while Jacobi and conjugate gradients slow down as it grows.

#include "image_example.hpp"

using namespace example;

namespace
{

constexpr int cycles = 4;
constexpr int iterations = 100;
/// The residual that float leaves, for pixels up to 255.
constexpr float rounding = 1e-4F;

using Grid = Matrix<float>;

Grid zeros(Domain<2> const& size) { return {size[0].size(), size[1].size(), 0.F}; }

/// The number of gaps between a grid's points along a dimension.
float intervals(Grid const& u, dimension_type d) { return float(u.size(d) - 1); }

auto inner(auto u, index_type top = 1, index_type left = 1)
{
  return u(Domain<2>({top, 1, u.size(0) - 2}, {left, 1, u.size(1) - 2}));
}

/// The image inside an edge of zeros, so that every pixel is an unknown.
Grid framed(Grid const& image)
{
  Grid const grid = zeros({image.size(0) + 2, image.size(1) + 2});
  inner(grid) = image;
  return grid;
}

/// Interpolates a grid at the points of another with the same corners. Unless the numbers of
/// intervals divide, the two have no other points in common.
auto resample(auto const& u, Grid const& like)
{
  return clvsip::warp(u, float(u.size(0) - 1) / intervals(like, 0) * coordinate<0>(size_of(like)),
                      float(u.size(1) - 1) / intervals(like, 1) * coordinate<1>(size_of(like)));
}

/// stiffness(u) = f, with zeros on the edge. `aspect` is a cell's width over its height.
struct Poisson
{
  Poisson(Domain<2> const& size, float aspect)
    : u(zeros(size)), f(zeros(size)), spare(zeros(size)), r(zeros(size)), aspect(aspect)
  {}

  /// The negative Laplacian, times the area of a cell.
  auto stiffness(Grid const& v) const
  {
    return aspect * (2.F * inner(v) - inner(v, 0, 1) - inner(v, 2, 1)) +
           1 / aspect * (2.F * inner(v) - inner(v, 1, 0) - inner(v, 1, 2));
  }

  /// Whose solution is that grid.
  explicit Poisson(Grid const& solution) : Poisson(size_of(solution), 1)
  {
    inner(f) = stiffness(solution);
  }

  /// It has half as many intervals along the shorter side, rounded up. The longer side gets as many
  /// as keep the cells nearest to square, which is the shape that `relax` smooths best.
  Poisson coarser() const
  {
    float const height = intervals(u, 0), width = aspect * intervals(u, 1);
    float const fewest = std::min(intervals(u, 0), intervals(u, 1));
    float const spacing = std::min(height, width) / std::ceil(fewest / 2);
    float const down = std::round(height / spacing), across = std::round(width / spacing);
    return {{length_type(down) + 1, length_type(across) + 1}, (width / across) / (height / down)};
  }

  auto residual() const { return inner(f) - stiffness(u); }
  float rms_residual() const { return std::sqrt(meansqval(residual())); }

  /// Two sweeps of Jacobi's method, with these weights.
  void relax(float first, float second) const
  {
    float const diagonal = 2 * (aspect + 1 / aspect);
    inner(spare) = inner(u) + first / diagonal * (inner(f) - stiffness(u));
    inner(u) = inner(spare) + second / diagonal * (inner(f) - stiffness(spare));
  }

  Grid u, f, spare, r;
  float aspect;
};

/// Still coarser grids would misjudge the smoothest errors.
std::vector<Poisson> hierarchy(Poisson const& finest)
{
  constexpr length_type coarsest_side = 7;
  std::vector levels{finest};
  while (std::min(levels.back().u.size(0), levels.back().u.size(1)) > coarsest_side)
    levels.push_back(levels.back().coarser());
  return levels;
}

/// The levels are ever coarser.
void v_cycle(std::span<Poisson> levels, clvsip::Image_filter<float> const& full_weighting)
{
  // Chebyshev's weights: together they leave 0.29 of any error that the next grid sees poorly.
  auto& fine = levels.front();
  auto const smooth = [&] { fine.relax(0.5664F, 1.5765F); };
  smooth();
  if (levels.size() > 1)
  {
    auto& coarse = levels[1];
    auto const cells = [](Grid const& u) { return intervals(u, 0) * intervals(u, 1); };
    inner(fine.r) = fine.residual();
    coarse.f = cells(fine.u) / cells(coarse.u) * resample(full_weighting(fine.r), coarse.f);
    coarse.u = 0.F;
    v_cycle(levels.subspan(1), full_weighting);
    inner(fine.u) += inner(resample(coarse.u, fine.u));
  }
  else // Every point is near the edge, so relaxing soon solves it.
    for (int n = 0; n != 16; ++n)
      smooth();
  smooth();
}

void conjugate_gradients(Poisson const& problem)
{
  auto r = inner(problem.r);
  Grid const direction = zeros(size_of(problem.u));
  auto p = inner(direction);
  p = r = problem.residual();
  float energy = sumsqval(r);
  for (int n = 0; n != iterations && energy > 1e-12F; ++n)
  {
    float const length = energy / sumval(p * problem.stiffness(direction));
    inner(problem.u) += length * p;
    r -= length * problem.stiffness(direction);
    float const previous = std::exchange(energy, sumsqval(r));
    p = r + energy / previous * p;
  }
}

struct Outcome
{
  Grid rebuilt;
  bool is_right;
};

/// Prints a line of the table, and returns how multigrid did.
Outcome compare_methods(Grid const& image)
{
  auto const solution = framed(image);
  auto levels = hierarchy(Poisson(solution));
  Vector<float> taps(3, 0.25F);
  taps.put(1, 0.5F);
  clvsip::Image_filter<float> const full_weighting(taps, taps);
  float least_gain = HUGE_VALF;
  for (int n = 0; n != cycles; ++n)
  {
    float const before = levels[0].rms_residual();
    v_cycle(levels, full_weighting);
    // A narrow grid is soon solved to the last digit, and then there is nothing left to gain.
    if (float const after = levels[0].rms_residual(); after > rounding)
      least_gain = std::min(least_gain, before / after);
  }

  Poisson const by_jacobi(solution);
  for (int n = 0; n != iterations; n += 2)
    by_jacobi.relax(1, 1);
  Poisson const by_gradients(solution);
  conjugate_gradients(by_gradients);

  auto const error = [&](Poisson const& p) { return std::sqrt(meansqval(inner(p.u) - image)); };
  std::printf("%5zu %7zu %18.1f %11.2g %11.2g %11.2g\n", image.size(0), image.size(1), least_gain,
              error(levels[0]), error(by_jacobi), error(by_gradients));
  return {Grid(inner(levels[0].u)), least_gain >= 5 && error(levels[0]) < 0.25F};
}

bool rebuild(Arguments const& arguments)
{
  // Smaller copies of the image show how each method scales.
  constexpr length_type smallest = 16;
  std::vector images{arguments.image()};
  while (std::max(images.back().size(0), images.back().size(1)) > smallest)
    images.emplace_back(clvsip::pyramid_down(images.back()));

  std::printf("%32s   RMS error after %d cycles, or %d iterations\n", "", cycles, iterations);
  std::printf("%5s %7s %18s %11s %11s %11s\n", "rows", "columns", "least gain a cycle", "multigrid",
              "Jacobi", "CG");
  bool is_right = true;
  for (auto n = images.size() - 1; n != 0; --n)
    is_right &= compare_methods(images[n]).is_right;
  auto const whole = compare_methods(images[0]);
  arguments.draw(whole.rebuilt, {.low = 0, .high = 255, .grey = true});
  return is_right && whole.is_right;
}

} // namespace

int main(int argc, char** argv)
{
  return run(argc, argv,
             {.name = "multigrid", .words = " [IMAGE]", .most_words = 1, .least_side = 1}, rebuild);
}
