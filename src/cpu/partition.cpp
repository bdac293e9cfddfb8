#include "cpu/partition.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// Enough that no thread waits long for the last one.
constexpr std::int64_t pieces_per_thread = 16;

/// Roughly, on one core, with the data in its caches.
double nanoseconds_per_element(Stage const& stage)
{
  auto const to_move = [&](Operand const& operand) {
    bool const is_strided = std::abs(operand.stride[stage.shape.rank - 1]) > 1;
    return is_strided ? 0.5 : 0.015 * static_cast<double>(size_of(operand.type));
  };
  double total = 0;
  for (auto const& load : stage.loads)
    total += load.storage ? to_move(load) : 0;
  for (auto const& store : stage.stores)
    total += to_move(store.target);
  for (auto const& node : stage.nodes)
    if (is_costly(node.op))
      total += is_complex(node.type) ? 10 : 1;
    else if (node.op == Op::div || node.op == Op::sqrt || node.op == Op::mag)
      total += 0.3;
    else if (node.arity != 0)
      total += 0.05;
  return total;
}

} // namespace

int threads_for_stage(Stage const& stage, double nanoseconds)
{
  for (auto const& store : stage.stores)
    for (int d = 0; d != stage.shape.rank; ++d)
      if (store.target.stride[d] == 0 && stage.shape.size[d] > 1)
        return 1;
  return threads_for(nanoseconds);
}

Partition::Partition(Task const& task, Stage const& stage, std::optional<std::int64_t> piece_size,
                     double primitive_nanoseconds)
  : stage_(stage), band_lines_(lines_per_tile(task))
{
  auto const& shape = stage.shape;
  auto const nanoseconds =
      static_cast<double>(shape.count()) * (nanoseconds_per_element(stage) + primitive_nanoseconds);
  threads_ = threads_for_stage(stage, nanoseconds);

  band_lines_ = std::min(band_lines_, lines_per_plane(shape));
  bands_per_plane_ = ceil_div(lines_per_plane(shape), band_lines_);
  bands_ = line_count(shape) / lines_per_plane(shape) * bands_per_plane_;

  auto const tiles = ceil_div(piece_size.value_or(ceil_div(
                                  shape.count(), threads_ == 1 ? 1 : threads_ * pieces_per_thread)),
                              tile_capacity);
  auto const tile_length = tile_capacity / band_lines_;
  part_length_ = tiles * tile_length;
  parts_per_band_ = ceil_div(line_length(shape), part_length_);
  bands_per_piece_ = std::max<std::int64_t>(1, tiles / ceil_div(line_length(shape), tile_length));
}

Tile Partition::band(std::int64_t number) const
{
  auto const& shape = stage_.shape;
  Tile band{{}, 1, 0, line_length(shape)};
  if (int const across = shape.rank - 2; across >= 0)
  {
    band.origin[across] = number % bands_per_plane_ * band_lines_;
    band.lines = std::min(band_lines_, shape.size[across] - band.origin[across]);
    number /= bands_per_plane_;
    for (int d = across; d-- != 0; number /= shape.size[d])
      band.origin[d] = number % shape.size[d];
  }
  return band;
}

} // namespace vsip::impl::cpu
