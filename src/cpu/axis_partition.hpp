// Cuts work along an axis into pieces, for the thread pool to share.
//
// Each line along the axis is a *lane*, and its elements are its *steps*. A piece is a *band* of
// lanes, for one *part* of their steps. The pieces depend only on the task, so results do not
// depend on the number of threads.
#pragma once

#include "cpu/ranges.hpp"
#include "cpu/tile.hpp"

namespace vsip::impl::cpu
{

void swap_dimensions(Stage&, int, int);
/// Whether neighbouring lanes mostly lie closer together in memory than neighbouring steps.
bool lies_across(Task const&, int lane_dimension, int step_dimension);

class Axis_partition
{
public:
  struct Piece
  {
    std::int64_t band;
    std::int64_t part;
    /// In the dimensions before the lanes'.
    std::array<std::int64_t, max_rank> origin;
    Range lanes;
    Range steps;
  };

  /// The canonical task's primitive works along its last `axes` dimensions, of which only the very
  /// last is cut into parts. A part has at most `part_capacity` values, or else there is one.
  Axis_partition(Task const&, int axes, std::int64_t part_capacity);

  /// The task, with its dimensions in the order of the tiles. A last stage that lacks the axes
  /// keeps its own.
  Task const& task() const { return task_; }
  /// Whether a tile's lines run across the lanes, so that each is one step.
  bool is_across() const { return is_across_; }

  std::int64_t bands() const { return bands_; }
  std::int64_t band_width() const { return width_; }
  std::int64_t parts() const { return parts_; }
  /// A band's parts are handed out in order.
  Piece piece(std::int64_t number) const;

  /// Calls `work(pieces)` on as many threads as are worthwhile.
  void share(auto const& work) const { share_out(bands_ * parts_, threads_, std::cref(work)); }

  /// Calls `visit(tile, lane, step)` for each tile, with its first lane in the band and its first
  /// step. Each lane meets its steps in order.
  void for_each_tile_of(Piece const& piece, auto const& visit) const
  {
    auto const rank = task_.shape().rank;
    auto const [lines, elements] =
        is_across_ ? std::pair(piece.steps, piece.lanes) : std::pair(piece.lanes, piece.steps);
    Tile band{piece.origin, 1, 0, 0};
    for (std::int64_t plane = 0; plane != planes_; ++plane)
    {
      if (planes_ != 1)
        band.origin[rank - 3] = plane;
      for (auto& line = band.origin[rank - 2] = lines.first; line != lines.end; line += band.lines)
      {
        band.lines = std::min(tile_lines_, lines.end - line);
        for_each_tile(band, elements.first, elements.end, [&](Tile const& tile) {
          visit(tile, (is_across_ ? tile.first : line) - piece.lanes.first,
                is_across_ ? line : tile.first);
        });
      }
    }
  }

private:
  Task task_;
  bool is_across_;
  std::int64_t lanes_;
  std::int64_t steps_;
  /// The size of the other axis, if there are two.
  std::int64_t planes_;
  int outer_rank_;

  std::int64_t tile_lines_;
  std::int64_t width_;
  std::int64_t bands_;
  std::int64_t part_steps_;
  std::int64_t parts_;
  int threads_;
};

} // namespace vsip::impl::cpu
