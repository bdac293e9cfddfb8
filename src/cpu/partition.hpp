// Cuts a stage into pieces of several tiles, for the thread pool to share.
#pragma once

#include "cpu/evaluator.hpp"
#include "support/thread_pool.hpp"

namespace vsip::impl::cpu
{

/// One, if the stage writes an element twice: the same value must win in every run.
int threads_for_stage(Stage const&, double nanoseconds);

class Partition
{
public:
  /// `stage` stands for the task's first. With a `piece_size`, the pieces do not depend on the
  /// number of threads. `primitive_nanoseconds` is the time for each element beyond that of the
  /// stage.
  Partition(Task const&, Stage const& stage, std::optional<std::int64_t> piece_size = {},
            double primitive_nanoseconds = 0);

  std::int64_t pieces() const { return ceil_div(bands_, bands_per_piece_) * parts_per_band_; }

  /// Calls `work(pieces)` on as many threads as are worthwhile.
  void share(auto const& work) const { share_out(pieces(), threads_, std::cref(work)); }

  /// Runs the stage over each piece that this thread gets, and calls `then(piece, evaluator, tile)`
  /// after each tile. A tile that needs no scratch memory may be a whole piece, unless it
  /// `keeps_to_capacity`.
  void evaluate(Pieces& source, auto const& then, bool keeps_to_capacity = false) const
  {
    Evaluator evaluator(stage_);
    for_each_tile_in(source, !keeps_to_capacity && evaluator.takes_any_tile(),
                     [&](std::int64_t piece, Tile const& tile) {
                       evaluator.run(tile);
                       then(piece, evaluator, tile);
                     });
  }

  /// Calls `visit(piece, tile)` for the pieces that this thread gets. Each may be one `is_whole`
  /// tile.
  void for_each_tile_in(Pieces& source, bool is_whole, auto const& visit) const
  {
    while (auto const piece = source.next())
    {
      auto const first = *piece % parts_per_band_ * part_length_;
      auto const end = std::min(first + part_length_, line_length(stage_.shape));
      auto const first_band = *piece / parts_per_band_ * bands_per_piece_;
      if (is_whole)
        visit(*piece, Tile{{}, 1, first, end - first});
      else
        for (auto b = first_band; b != std::min(first_band + bands_per_piece_, bands_); ++b)
          for_each_tile(band(b), first, end, [&](Tile const& tile) { visit(*piece, tile); });
    }
  }

private:
  Tile band(std::int64_t number) const;

  Stage const& stage_;
  int threads_;
  std::int64_t band_lines_;
  /// Along the last dimension but one.
  std::int64_t bands_per_plane_;
  std::int64_t bands_;
  // A piece is several whole bands, or part of one.
  std::int64_t bands_per_piece_;
  std::int64_t part_length_;
  std::int64_t parts_per_band_;
};

/// As run_both_stages, but shared by the thread pool. The primitive takes `nanoseconds` for each
/// value.
template <typename T>
void share_both_stages(Task const& task, double nanoseconds, auto const& primitive)
{
  Partition const partition(task, task.stages.front(), std::nullopt, nanoseconds);
  partition.share([&](Pieces& pieces) {
    Evaluator last(task.stages.back());
    Aligned_buffer const outputs(tile_capacity * sizeof(T));
    partition.evaluate(
        pieces,
        [&](std::int64_t, Evaluator const& first, Tile const& tile) {
          primitive(first, tile, outputs.as<T>());
          last.run(tile, {outputs.data(), tile.count});
        },
        /*keeps_to_capacity=*/true);
  });
}

} // namespace vsip::impl::cpu
