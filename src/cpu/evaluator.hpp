// Runs a stage over one tile at a time, node by node, with the precompiled loops.
#pragma once

#include "cpu/loops.hpp"
#include "cpu/tile.hpp"
#include "support/aligned_buffer.hpp"

namespace vsip::impl::cpu
{

class Evaluator
{
public:
  explicit Evaluator(Stage const&);

  /// Computes every node over the tile and makes the stores.
  /// `primitive_output` holds the tile's values from the primitive before this stage, if there is
  /// one.
  void run(Tile const&, Window primitive_output = {}, Window primitive_index = {});

  /// Whether all values stay where they are in memory, so that a tile may exceed the capacity.
  bool takes_any_tile() const;

  template <typename T>
  T const* fed_values() const
  {
    return reinterpret_cast<T const*>(values(stage_.feed.value()));
  }

  /// Null if the stage has none.
  std::int64_t const* positions() const
  {
    return stage_.position ? reinterpret_cast<std::int64_t const*>(values(*stage_.position))
                           : nullptr;
  }

  /// Copies the last tile's input for the next primitive.
  void feed(Window to, Tile const&) const;

private:
  struct Step
  {
    Loop loop = nullptr;
    int arity = 0;
    std::array<int, max_arity> argument{};
    std::int64_t element_size = 0;
    /// The node's own room in `scratch_`.
    std::byte* slot = nullptr;
    /// That room, or memory that already holds the values packed.
    std::byte* values = nullptr;
    /// Set for a load that is used after the stores, which may overwrite it.
    bool must_copy = false;
    /// With none, the step is left out.
    int uses = 0;
  };

  void count_uses();
  void join_products_to_sums();
  bool is_only_result(Node_id) const;

  /// A node's packed values over the last tile.
  std::byte* values(Node_id node) const { return steps_[node].values; }
  void compute(Step&, Window to, Tile const&) const;
  Window window(Operand const&, Tile const&) const;
  void take(Step&, Window from, Tile const&) const;
  /// Puts an operand's values over a part of a tile in their place in the step's slot.
  void read_part(Step&, Operand const&, Tile const& part, Tile const& whole) const;
  void read_wrapped(Step&, int load, Tile const&) const;

  Stage const& stage_;
  std::vector<Step> steps_;
  Aligned_buffer scratch_;
};

/// Runs the first stage of a task tile by tile, and calls `then(evaluator, tile)` after each.
void run_first_stage(Task const& task, auto const& then)
{
  Evaluator evaluator(task.stages.front());
  for_each_band(task.shape(), lines_per_tile(task), [&](Tile const& band) {
    for_each_tile(band, 0, band.count, [&](Tile const& tile) {
      evaluator.run(tile);
      then(evaluator, tile);
    });
  });
}

/// For a primitive whose output has the shape of its input: `primitive(evaluator, tile, outputs)`
/// writes a tile's packed outputs.
template <typename T>
void run_both_stages(Task const& task, auto const& primitive)
{
  Evaluator last(task.stages.back());
  Aligned_buffer const outputs(tile_capacity * sizeof(T));
  run_first_stage(task, [&](Evaluator const& first, Tile const& tile) {
    primitive(first, tile, outputs.as<T>());
    last.run(tile, {outputs.data(), tile.count});
  });
}

} // namespace vsip::impl::cpu
