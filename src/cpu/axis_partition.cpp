#include "cpu/axis_partition.hpp"

#include "cpu/partition.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// The least values in a piece, and the pieces that are enough for many threads.
constexpr std::int64_t piece_values = 1 << 15;
constexpr std::int64_t enough_pieces = 64;
/// The processor fetches ahead only within a long run of memory.
constexpr std::int64_t widest_band = 4 * tile_capacity;
constexpr double nanoseconds_per_step = 0.4;

/// A lone line becomes a lane.
void add_first_dimension(Stage& stage)
{
  stage.shape.size[stage.shape.rank++] = 1;
  swap_dimensions(stage, 0, 1);
}

} // namespace

void swap_dimensions(Stage& stage, int d, int e)
{
  std::swap(stage.shape.size[d], stage.shape.size[e]);
  for_each_operand(stage,
                   [&](Operand& operand) { std::swap(operand.stride[d], operand.stride[e]); });
}

bool lies_across(Task const& task, int lane_dimension, int step_dimension)
{
  int balance = 0;
  for_each_access(task, [&](Access const& access) {
    auto const across = std::abs(access.operand.stride[lane_dimension]);
    auto const along = std::abs(access.operand.stride[step_dimension]);
    if (access.shape.rank == task.shape().rank && across != 0 && along != 0)
      balance += across < along ? 1 : -1;
  });
  return balance > 0;
}

Axis_partition::Axis_partition(Task const& task, int axes, std::int64_t part_capacity) : task_(task)
{
  bool const folds = task.axes().folds;
  auto const whole_stages = std::span(task_.stages).first(folds ? 1 : 2);
  if (task.shape().rank == 1)
    std::ranges::for_each(whole_stages, add_first_dimension);
  auto const shape = task_.shape();
  outer_rank_ = shape.rank - axes - 1;
  int const last = shape.rank - 1;
  lanes_ = shape.size[outer_rank_];
  steps_ = shape.size[last];
  planes_ = axes == 2 ? shape.size[last - 1] : 1;

  // A fold of a few steps is quicker across many lanes, even if it must transpose them.
  constexpr std::int64_t few_steps = 32;
  is_across_ = lanes_ >= lines_across &&
               (lies_across(task_, outer_rank_, last) || (folds && steps_ < few_steps));
  for (auto& stage : whole_stages)
  {
    swap_dimensions(stage, outer_rank_, last - 1);
    if (is_across_)
      swap_dimensions(stage, last - 1, last);
  }
  tile_lines_ = lines_per_tile({{whole_stages.begin(), whole_stages.end()}});

  auto const lane_values = steps_ * planes_;
  width_ = std::min(
      lanes_, is_across_ ? widest_band
                         : std::clamp(piece_values / lane_values, tile_lines_, tile_capacity));
  bands_ = Shape{outer_rank_, shape.size}.count() * ceil_div(lanes_, width_);

  auto const step_values = width_ * planes_;
  auto const wanted =
      std::min(ceil_div(enough_pieces, bands_), steps_ * step_values / piece_values);
  part_steps_ =
      wanted < 2 ? steps_ : std::min(ceil_div(steps_, wanted), part_capacity / step_values);
  parts_ = ceil_div(steps_, part_steps_);

  threads_ = threads_for(nanoseconds_per_step * elements(shape));
  for (auto const& stage : task_.stages)
    threads_ = std::min(threads_, threads_for_stage(stage, nanoseconds_per_step * elements(shape)));
}

Axis_partition::Piece Axis_partition::piece(std::int64_t number) const
{
  Piece piece{number % bands_, number / bands_, {}, {}, {}};
  auto const bands_per_plane = ceil_div(lanes_, width_);
  auto const first_lane = piece.band % bands_per_plane * width_;
  piece.lanes = {first_lane, std::min(first_lane + width_, lanes_)};
  piece.steps = {piece.part * part_steps_, std::min((piece.part + 1) * part_steps_, steps_)};
  auto rest = piece.band / bands_per_plane;
  for (int d = outer_rank_; d-- != 0; rest /= task_.shape().size[d])
    piece.origin[d] = rest % task_.shape().size[d];
  return piece;
}

} // namespace vsip::impl::cpu
