// The L2-optimal transport between two densities, by Sinkhorn's iteration inside full multigrid.
//
// The plan sends exp(u(x) + v(y) - |x - y|^2 / 2) of mass from cell x to cell y. Any such plan is
// the cheapest for its marginals, given a blur of about a cell, so it only remains to fit u and v
// to the densities. Everything is a logarithm, so vacuum needs no care.
#pragma once

#include "mass_transport_grid.hpp"

#include <memory>
#include <optional>

namespace transport
{

/// A plan that takes from each cell exactly the source's mass there.
struct Plan
{
  /// The logarithm of the mass that reaches each cell.
  auto arrival() const { return value(v + inflow); }

  Potential u, v;
  /// The blur of `u`.
  Potential inflow;
};

/// Moves fields between a grid and the next coarser one.
class Transfer
{
public:
  Transfer(Grid const& fine, Grid const& coarse)
    : down_(fine, coarse), up_(coarse, fine),
      weights_(value(
          Blur(coarse, fine, float(fine.spacing * fine.spacing))(Potential(coarse.cells(), 0.F))))
  {}

  /// Each fine cell shares out exactly its own mass.
  Field restrict(auto const& density) const
  {
    return value(down_(as_potential(density - weights_)));
  }

  /// The `v`, less the target, that a coarse plan implies. The fine grid has a quarter of the
  /// variance, so its potentials are four times as large.
  Potential prolong(Plan const& plan) const { return -4.F * up_(plan.u); }

private:
  Blur down_, up_;
  Field weights_;
};

/// The problem on one grid, which owns those on all coarser ones. Densities are logarithms here.
class Level
{
public:
  /// Solves it, starting from the coarser grid's plan.
  Level(Grid const& grid, Field const& source, Field const& target, float tolerance)
    : blur_(grid, grid), source_(source), target_(target), coarse_(coarsen(grid, tolerance)),
      plan_(complete(coarse_ ? Potential(target + coarse_->guess) : as_potential(target)))
  {
    // The prolonged plan is too rough for a coarse grid to correct, until it has had one step.
    plan_ = complete(target - plan_.inflow);
    measure();
    cycle_to(tolerance);
    accelerate_to(tolerance);
  }

  Plan const& plan() const { return plan_; }
  /// The part of the mass that the plan brings to cells where the target has no room for it.
  float misplaced() const { return misplaced_; }
  /// How often the host has read that number, on all grids. It reads nothing else.
  int readings() const { return readings_ + (coarse_ ? coarse_->level->readings() : 0); }

private:
  struct Coarse
  {
    Transfer transfer;
    std::unique_ptr<Level> level;
    /// Its plan, prolonged.
    Potential guess;
  };

  std::optional<Coarse> coarsen(Grid const& grid, float tolerance) const
  {
    constexpr length_type coarsest_side = 4;
    if (std::ranges::max(grid.sides) <= coarsest_side)
      return {};
    Transfer const transfer(grid, grid.coarser());
    auto level = std::make_unique<Level>(grid.coarser(), transfer.restrict(source_),
                                         transfer.restrict(target_), 2 * tolerance);
    auto const guess = transfer.prolong(level->plan_);
    return Coarse{transfer, std::move(level), guess};
  }

  void measure()
  {
    misplaced_ = clvsip::sum_all(mag(exp(plan_.arrival()) - exp(target_))).get(0) / 2;
    ++readings_;
  }

  /// A cycle usually gains a factor of 3 or more. It stalls where the map tears, since each grid
  /// puts the tear between different cells.
  void cycle_to(float tolerance)
  {
    constexpr float least_gain = 1.5F;
    for (float before = HUGE_VALF; misplaced_ > tolerance && before > least_gain * misplaced_;)
    {
      before = misplaced_;
      plan_ = cycle(plan_, target_);
      measure();
    }
  }

  /// Sinkhorn's steps with Nesterov's momentum are slower than cycles, but tears do not stop them.
  void accelerate_to(float tolerance)
  {
    constexpr int steps_per_reading = 8, most_steps = 1000;
    Potential last = target_ - plan_.inflow;
    for (int n = 1; misplaced_ > tolerance && n <= most_steps; ++n)
    {
      Potential const next = target_ - plan_.inflow;
      plan_ = complete(next + float(n) / float(n + 3) * value(next - last));
      last = next;
      if (n % steps_per_reading == 0)
        measure();
    }
  }

  Plan complete(Potential const& v) const
  {
    Potential const u = source_ - blur_(v);
    return {u, v, blur_(u)};
  }

  /// Sinkhorn's step fits each cell by itself, and so removes only errors a few cells wide. The
  /// coarser grids remove the rest.
  Plan cycle(Plan const& plan, Field const& target) const
  {
    Potential v = target - plan.inflow;
    if (coarse_)
      v += correction(plan, target);
    return complete(target - complete(v).inflow);
  }

  /// Asks the coarse plan to change its arrivals by the factor that this one should, and returns
  /// the change in its potential. That is the full approximation scheme.
  Field correction(Plan const& plan, Field const& target) const
  {
    auto const& [transfer, level, guess] = *coarse_;
    Field const wanted =
        level->plan_.arrival() + transfer.restrict(target) - transfer.restrict(plan.arrival());
    return value(transfer.prolong(level->cycle(level->plan_, wanted)) - guess);
  }

  Blur blur_;
  Field source_, target_;
  std::optional<Coarse> coarse_;
  Plan plan_;
  float misplaced_ = 0;
  int readings_ = 0;
};

/// The potential, both `u` and `v`, of the plan from a density to itself.
inline Potential self_potential(Grid const& grid, Field const& density)
{
  constexpr int steps = 4;
  Blur const blur(grid, grid);
  Potential u = as_potential(density);
  for (int n = 0; n != steps; ++n)
    u = 0.5F * (u + density - blur(u));
  return u;
}

/// Where the plan sends each cell on average, along one axis. That is the gradient of the convex
/// function |x|^2 / 2 + blur(v). The blur also draws mass towards the density's peaks, but does so
/// equally in the plan from the source to itself, so that part is taken out.
inline Field destination(Grid const& grid, Plan const& plan, Potential const& self,
                         dimension_type axis)
{
  Grid faces = grid;
  ++faces.sides[axis];
  Blur const to_faces(grid, faces);
  Field const places = grid.coordinate(axis);
  auto cells = grid.along(axis, places);
  auto const slope = [&](Potential const& v) {
    auto const blurred = faces.along(axis, to_faces(v));
    auto const from = [&](index_type face) {
      return blurred(Domain<3>(cells.size(0), {face, 1, cells.size(1)}, cells.size(2)));
    };
    return value(from(1) - from(0));
  };
  cells += slope(plan.v) - slope(self);
  return places;
}

struct Solution
{
  Plan plan;
  /// For each axis, the place to which each cell goes.
  std::vector<Field> map;
  float misplaced;
  int readings;
};

/// Each density is the mass in each cell, and sums to 1.
inline Solution solve(Grid const& grid, Field const& source, Field const& target, float tolerance)
{
  constexpr float vacuum = 1e-30F;
  Field const from = log(max(source, vacuum)), to = log(max(target, vacuum));
  Level const finest(grid, from, to, tolerance);
  auto const self = self_potential(grid, from);
  std::vector<Field> map;
  for (dimension_type axis = 0; axis != grid.dimensions(); ++axis)
    map.push_back(destination(grid, finest.plan(), self, axis));
  return {finest.plan(), map, finest.misplaced(), finest.readings()};
}

/// The displacement interpolation: the density when all mass has gone that part of its way, from
/// 0 to 1. It is the product of the two potentials' exponentials, each blurred for its own time.
inline Field interpolate(Grid const& grid, Plan const& plan, float time)
{
  auto const spread = [&](Potential const& f, float variance) {
    return variance > 0 ? Blur(grid, grid, variance)(f) : f;
  };
  Field const mass = exp(value(spread(plan.u, time) + spread(plan.v, 1 - time)));
  return mass / broadcast(clvsip::sum_all(mass), mass);
}

} // namespace transport
