// The launch shape for kernels/linalg/solve.cl. A system's sizes are constants, and the batch's is
// not.

#include "codegen/primitives.hpp"
#include "ir/numerics/pivots.hpp"

#include <algorithm>

namespace vsip::impl::codegen
{
namespace
{

struct Solve_tuning
{
  /// Small systems are packed into groups of this size.
  std::int64_t group_size;
  /// The most items that share one system.
  std::int64_t lanes;
  /// The loads that an item has in flight.
  std::int64_t unroll;
  /// For QR, the entries that are worth an item of their own.
  std::int64_t entries_per_lane;
  /// The most groups for each compute unit in a launch that works in scratch memory.
  std::int64_t groups_per_unit;
};

constexpr Tuned<Solve_tuning> solve_tuning{.other = {64, 128, 2, 64, 8},
                                           .nvidia = {128, 256, 8, 32, 16}};

/// One group has a system to itself, so beyond this the host's caches serve it better.
constexpr std::int64_t most_entries = 1 << 17;
constexpr std::int64_t most_scratch_bytes = 1 << 28;

struct System
{
  bool by_qr;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t sides;

  System(Task const& task, primitive::Solve const& solve)
    : by_qr(solve.method == primitive::Solve::Method::qr), rows(task.shape().size[1]),
      columns(task.shape().size[2]), sides(solve.right_sides.shape.size[2])
  {}

  std::int64_t width() const { return columns + sides; }
};

/// The sizes count values. See kernels/linalg/solve_workspace.cl and
/// kernels/linalg/gram_schmidt.cl.
struct Layout
{
  System system;
  std::int64_t lanes;
  std::int64_t matrices;
  bool in_scratch = false;

  std::int64_t parts() const
  {
    return std::clamp<std::int64_t>(lanes / system.width(), 1, system.rows);
  }

  std::int64_t factor_size() const
  {
    auto const n = system.columns;
    return in_scratch ? n * system.width() : n * (n + 1) / 2 + system.sides * (n | 1);
  }

  /// Odd, so that the systems of one subgroup start in different banks.
  std::int64_t workspace_size() const
  {
    auto const further_rows = system.by_qr ? 2 + parts() + system.rows : 0;
    return (factor_size() + system.columns + further_rows * system.width()) | 1;
  }
};

Layout choose_layout(System const& system, Type type, Device_limits const& limits)
{
  auto const& tuned = solve_tuning(limits);
  // Cholesky's method has work for each row under the pivot, and QR for parts of each column.
  auto const wanted =
      system.by_qr ? std::max(system.width(), system.rows * system.width() / tuned.entries_per_lane)
                   : system.width() - 1;
  auto const lanes = group_size_up_to(std::min(power_of_two_above(wanted), tuned.lanes), limits);
  Layout layout{system, lanes, ceil_div(group_size_up_to(tuned.group_size, limits), lanes)};

  auto const bytes_each = layout.workspace_size() * size_of(type) + size_of(Type::i32);
  if (auto const fitting = limits.local_memory / bytes_each; fitting > 0)
    layout.matrices = std::min(layout.matrices, power_of_two_below(fitting));
  else
    layout.in_scratch = true;
  return layout;
}

} // namespace

char const* refusal_of(Task const& task, primitive::Solve const& solve, Device_limits const&)
{
  System const system(task, solve);
  return unless_it_fits(system.rows * system.width() <= most_entries);
}

Plan plan_primitive(Task const& task, primitive::Solve const& solve, Device_limits const& limits)
{
  static constexpr Kernel_template cholesky{"solve",
                                            {&files::multiply_add, &files::entries,
                                             &files::solve_workspace, &files::cholesky,
                                             &files::solve}};
  static constexpr Kernel_template qr{"solve",
                                      {&files::multiply_add, &files::entries,
                                       &files::solve_workspace, &files::gram_schmidt,
                                       &files::solve}};
  System const system(task, solve);
  auto const& tuned = solve_tuning(limits);
  auto const layout = choose_layout(system, solve.type, limits);
  auto const batch = task.shape().size[0];
  auto const loads_per_lane = ceil_div(system.rows * system.columns, layout.lanes);
  auto const unroll = task.stages.front().nodes.size() > 16 ? 1 : tuned.unroll;

  Kernel_plan kernel{&task, system.by_qr ? &qr : &cholesky, solve.type,
                     layout.lanes * layout.matrices, ceil_div(batch, layout.matrices)};
  kernel.bakes_sizes = true;
  kernel.constants = {{"ROWS", system.rows},
                      {"COLUMNS", system.columns},
                      {"SIDES", system.sides},
                      {"VECTORS", task.stages.back().shape.rank == 2},
                      {"LANES", layout.lanes},
                      {"PARTS", layout.parts()},
                      {"UNROLL", std::min(unroll, loads_per_lane)},
                      {"FACTOR_SIZE", layout.factor_size()},
                      {"WORKSPACE_SIZE", layout.workspace_size()},
                      {"IN_SCRATCH", layout.in_scratch},
                      {"BY_COLUMNS", across_balance(task, 0) > 0},
                      {"LOWER_ONLY", !system.by_qr},
                      {"COMPLEX", is_complex(solve.type)}};

  auto const& right = solve.right_sides.operand;
  kernel.arguments = {{{"batch"}, Argument::Index{batch}},
                      {{"tolerance"}, real_scalar(solve.type, pivot_tolerance(solve))},
                      {{"solved"}, Argument::Buffer{solve.solved, Type::boolean, true}},
                      {{"right_sides"}, Argument::Buffer{right.storage, solve.type, false}},
                      {{"right_offset"}, Argument::Index{right.offset}, &right.offset}};
  for (int d = 0; d != 3; ++d)
    kernel.arguments.push_back({{"right_stride", d}, Argument::Index{right.stride[d]}});
  kernel.wide_index =
      needs_wide_index(solve.right_sides) || batch * system.rows > narrow_index_limit;

  // Launches take turns at the scratch memory. A loop in the kernel could, but PoCL 3.1 miscompiles
  // its barriers.
  Plan plan;
  auto const groups = kernel.groups;
  auto turn = groups;
  if (layout.in_scratch)
  {
    auto const per_group = layout.matrices * layout.workspace_size();
    turn = std::min({groups, limits.compute_units * tuned.groups_per_unit,
                     ceil_div(most_scratch_bytes, per_group * size_of(solve.type))});
    kernel.arguments.push_back({{"scratch"}, plan.add_scratch(solve.type, turn * per_group)});
  }
  for (std::int64_t first = 0; first < groups; first += turn)
  {
    auto& launch = plan.kernels.emplace_back(kernel);
    launch.groups = std::min(turn, groups - first);
    launch.arguments.push_back({{"first_matrix"}, Argument::Index{first * layout.matrices}});
  }
  return plan;
}

} // namespace vsip::impl::codegen
