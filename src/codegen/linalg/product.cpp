// Launch shapes for kernels/linalg/product.cl.

#include "codegen/linalg/product.hpp"

#include "codegen/primitives.hpp"
#include "ir/types.hpp"

namespace vsip::impl::codegen
{
namespace
{

struct Product_tuning
{
  /// A group has at most twice as many items, if both sides of the product are long.
  std::int64_t group_size;
  /// What each item copies for one slab, which is in flight while the last is multiplied.
  std::int64_t bytes_per_item;
  /// How many items run at once on a compute unit.
  std::int64_t items_per_unit;
  /// Of the loop over a slab's terms.
  std::int64_t unroll;
  /// The rows of an item's block of complex floats, if both sides are long.
  std::int64_t complex_block;
};

constexpr Tuned<Product_tuning> product_tuning{.other = {64, 32, 512, 1, 4},
                                               .nvidia = {128, 64, 256, 2, 8}};

/// The bytes that an item reads from local memory at once, and that a device reads from its own.
constexpr std::int64_t pack_bytes = 16;
constexpr std::int64_t sector_bytes = 32;

/// The sums that each item puts in local memory at a time, for the slices to join.
constexpr std::int64_t joined_sums = 16;

/// As in the kernel. All are powers of two.
struct Product_tiling
{
  std::int64_t block_down;
  std::int64_t block_along;
  std::int64_t rows;
  std::int64_t columns;
  bool is_mirrored = false;
  std::int64_t slices = 1;
  std::int64_t depth = 1;

  std::int64_t items() const { return rows / block_down * (columns / block_along) * slices; }
  std::int64_t panel_lines() const { return is_mirrored ? rows : rows + columns; }

  std::int64_t local_values(Type type) const
  {
    auto const panels = depth * (panel_lines() + 2 * pack_bytes / size_of(type));
    return std::max(panels, slices == 1 ? 0 : items() * joined_sums + slices);
  }
};

/// The longest side of a tile that covers so many lines with little to spare.
std::int64_t side_for(std::int64_t lines, std::int64_t block)
{
  constexpr std::int64_t longest = 256;
  constexpr std::int64_t shortest_of_several = 32;
  auto const covered = [&](std::int64_t side) { return ceil_div(lines, side) * side; };
  auto side = std::clamp(power_of_two_above(lines), block, longest);
  while (7 * covered(side) > 8 * covered(shortest_of_several))
    side /= 2;
  return side;
}

Product_tiling tile_for(Matrix_product const& product, std::int64_t group_size,
                        std::int64_t most_items, Product_tuning const& tuned)
{
  // Floats need larger blocks, to do as much arithmetic for each read as doubles.
  bool const is_wide = std::min(product.rows(), product.columns()) > 16;
  std::int64_t const along = is_wide && product.type == Type::f32 ? 8 : 4;
  auto const down = is_wide && product.type == Type::cf32 ? tuned.complex_block : along;

  auto const side = std::max(power_of_two_above(product.rows()), down);
  if (Product_tiling const whole{down, down, side, side, true};
      product.is_gram() && whole.items() <= most_items)
    return whole;

  // The nearer a tile is to a square, the less it reads for its arithmetic.
  Product_tiling tiling{down, along, side_for(product.rows(), down),
                        side_for(product.columns(), along)};
  while (tiling.items() > (tiling.rows == tiling.columns ? most_items : group_size))
    (tiling.columns == along || (tiling.rows >= tiling.columns && tiling.rows != down)
         ? tiling.rows
         : tiling.columns) /= 2;
  return tiling;
}

Product_tiling tiling_for(Matrix_product const& product, std::int64_t group_size,
                          std::int64_t most_items, Product_tuning const& tuned)
{
  auto tiling = tile_for(product, group_size, most_items, tuned);
  auto const bytes = size_of(product.type);
  auto const all_terms = power_of_two_above(product.inner.size);
  tiling.slices = std::clamp<std::int64_t>(group_size / tiling.items(), 1, all_terms);
  auto const in_flight = tiling.items() * tuned.bytes_per_item / (bytes * tiling.panel_lines());
  auto const depth = power_of_two_below(std::max({in_flight, sector_bytes / bytes, tiling.slices}));
  tiling.depth = std::min(depth, all_terms);
  return tiling;
}

/// With smaller and smaller groups, until their panels fit.
std::optional<Product_tiling> fitting_tiling(Matrix_product const& product,
                                             Device_limits const& limits)
{
  auto const& tuned = product_tuning(limits);
  for (auto wanted = tuned.group_size; wanted != 0; wanted /= 2)
    if (auto const tiling = tiling_for(product, group_size_up_to(wanted, limits),
                                       group_size_up_to(2 * wanted, limits), tuned);
        tiling.local_values(product.type) * size_of(product.type) <= limits.local_memory)
      return tiling;
  return std::nullopt;
}

/// In slabs.
std::int64_t part_length_for(Matrix_product const& product, std::int64_t tiles,
                             Product_tiling const& tiling, Device_limits const& limits)
{
  // A second kernel must save each group many trips to memory to be worth its launch.
  constexpr std::int64_t least_slabs = 4;
  auto const slabs = ceil_div(product.inner.size, tiling.depth);
  auto const groups = limits.compute_units * product_tuning(limits).items_per_unit / tiling.items();
  auto const parts = slabs < 4 * least_slabs ? 1 : std::min(groups / tiles, slabs / least_slabs);

  // One register adds up few terms, for accuracy, but enough that the parts stay small beside the
  // factors.
  auto const terms = 16 * std::max<std::int64_t>(std::min(product.rows(), product.columns()), 16);
  return std::min(ceil_div(slabs, std::max<std::int64_t>(parts, 1)),
                  ceil_div(terms * tiling.slices, tiling.depth));
}

/// The general sum is as fast for little work, or for matrices too small to occupy a group.
bool repays_tiles(Matrix_product const& product)
{
  auto const terms = product.rows() * product.columns() * product.inner.size;
  return product.is_by_rows() && terms >= 1 << 12 && terms * product.batch.size >= 1 << 18;
}

} // namespace

std::optional<Product_plan> plan_product(Task const& task, Device_limits const& limits)
{
  auto const product = as_matrix_product(task);
  if (!product || !repays_tiles(*product))
    return std::nullopt;
  auto const tiling = fitting_tiling(*product, limits);
  if (!tiling)
    return std::nullopt;

  auto const& [type, batch, inner, left, right] = *product;
  auto const tiles_down = ceil_div(product->rows(), tiling->rows);
  auto const tiles_along = ceil_div(product->columns(), tiling->columns);
  auto const tiles = batch.size * tiles_down * tiles_along;
  auto const part_length = tiling->depth * part_length_for(*product, tiles, *tiling, limits);
  auto const parts = ceil_div(inner.size, part_length);
  bool const batch_is_inside = batch.size > 1 && batch.number > left.lines.number;

  static constexpr Kernel_template tiled{"product", {&files::multiply_add, &files::product}};
  Kernel_plan plan{&task, &tiled, type, tiling->items(), tiles * parts};
  plan.product = product;
  plan.constants = {
      {"COMPLEX", is_complex(type)},
      {"BLOCK_DOWN", tiling->block_down},
      {"BLOCK_ALONG", tiling->block_along},
      {"MIRRORED", tiling->is_mirrored},
      {"HERMITIAN", tiling->is_mirrored && left.is_conjugated != right.is_conjugated},
      {"JOINED", joined_sums},
      {"ROWS", tiling->rows},
      {"COLUMNS", tiling->columns},
      {"SLICES", tiling->slices},
      {"DEPTH", tiling->depth},
      {"PACK", pack_bytes / size_of(type)},
      {"LOCAL_VALUES", tiling->local_values(type)},
      {"UNROLL", std::min(product_tuning(limits).unroll, tiling->depth / tiling->slices)},
      {"LEFT_ALONG_INNER", left.lies_along_inner},
      {"RIGHT_ALONG_INNER", right.lies_along_inner},
      {"TO_PARTIALS", parts > 1}};
  using Index = Argument::Index;
  plan.arguments = {{{"rows"}, Index{product->rows()}},
                    {{"columns"}, Index{product->columns()}},
                    {{"inner"}, Index{inner.size}},
                    {{"outputs"}, Index{task.stages.back().shape.count()}},
                    {{"tiles_down"}, Index{tiles_down}},
                    {{"tiles_along"}, Index{tiles_along}},
                    {{"parts"}, Index{parts}},
                    {{"part_length"}, Index{part_length}},
                    {{"lines_per_matrix"}, Index{batch_is_inside ? 1 : product->rows()}},
                    {{"lines_per_row"}, Index{batch_is_inside ? batch.size : 1}}};
  return Product_plan{std::move(plan), parts};
}

} // namespace vsip::impl::codegen
