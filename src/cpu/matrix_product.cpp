// Threads share a product by *patches* of its results, each of which stays in one thread's cache
// until the last stage has taken it. If the results are few, they share the terms too.

#include "cpu/matrix_product.hpp"

#include "cpu/batch_product.hpp"
#include "cpu/panels.hpp"
#include "cpu/partition.hpp"
#include "cpu/ranges.hpp"
#include "cpu/scratch.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// A factor alone, as a stage over the batch and its two dimensions, in the order of its memory.
Stage stage_of(Matrix_product::Factor const& factor, Matrix_product const& product,
               Stage const& terms)
{
  auto const [outer, inner] = factor.lies_along_inner ? std::pair(factor.lines, product.inner)
                                                      : std::pair(product.inner, factor.lines);
  Stage stage{{3, {product.batch.size, outer.size, inner.size}}};
  auto const is_used = nodes_behind(factor.value, terms);
  std::vector<Node_id> renamed(terms.nodes.size());
  for (Node_id id = 0; id <= factor.value; ++id)
  {
    auto node = terms.nodes[id];
    if (!is_used[id])
      continue;
    for (int n = 0; n != node.arity; ++n)
      node.argument[n] = renamed[node.argument[n]];
    if (node.op == Op::load)
    {
      auto load = terms.loads[node.argument[0]];
      load.stride = {product.batch.stride_of(load), outer.stride_of(load), inner.stride_of(load)};
      renamed[id] = stage.load(load);
    }
    else
      renamed[id] = node.op == Op::constant ? stage.constant(terms.constants[node.argument[0]])
                                            : stage.add(node);
  }
  stage.feed = renamed[factor.value];
  return stage;
}

std::int64_t size_of_range(Range range) { return range.end - range.first; }

/// Calls `visit` with tiles that make up those lines and those elements of each.
void for_each_tile_of(Range lines, Range elements, std::int64_t most_lines, auto const& visit)
{
  most_lines = std::clamp<std::int64_t>(tile_capacity / size_of_range(elements), 1, most_lines);
  for (auto line = lines.first; line < lines.end; line += most_lines)
    for_each_tile({{}, std::min(most_lines, lines.end - line), 0, 0}, elements.first, elements.end,
                  [&](Tile const& tile) { visit(line, tile); });
}

/// One thread's access to a factor. If that is not stored, it is computed a slab at a time.
template <typename T>
class Slabs
{
public:
  Slabs(Task const& task, Matrix_product const& product, Matrix_product::Factor const& factor,
        std::int64_t most_lines)
    : product_(product), factor_(factor)
  {
    if (!factor.stored)
      computed_.emplace(stage_of(factor, product, task.stages.front()), most_lines);
  }

  Slab<T> at(std::int64_t matrix, Range lines, Range terms)
  {
    Slab<T> slab{nullptr, size_of_range(lines), size_of_range(terms), 1, 1, factor_.is_conjugated};
    if (auto const& stored = factor_.stored)
    {
      slab.line_stride = factor_.lines.stride_of(*stored);
      slab.term_stride = product_.inner.stride_of(*stored);
      slab.data = reinterpret_cast<T const*>(stored->storage->host()) + stored->offset +
                  matrix * product_.batch.stride_of(*stored) + lines.first * slab.line_stride +
                  terms.first * slab.term_stride;
    }
    else if (factor_.lies_along_inner)
    {
      slab.data = computed_.value().fill(matrix, lines, terms);
      slab.line_stride = slab.terms;
    }
    else
    {
      slab.data = computed_.value().fill(matrix, terms, lines);
      slab.term_stride = slab.lines;
    }
    return slab;
  }

private:
  struct Computed
  {
    Stage stage;
    Evaluator evaluator{stage};
    Aligned_buffer values;

    Computed(Stage factor, std::int64_t lines)
      : stage(std::move(factor)), values(lines * Panels<T>::max_terms * sizeof(T))
    {}

    T const* fill(std::int64_t matrix, Range outer, Range inner)
    {
      auto const pitch = size_of_range(inner);
      for_each_tile_of(outer, inner, tile_capacity, [&](std::int64_t line, Tile tile) {
        tile.origin = {matrix, line};
        evaluator.run(tile);
        auto const place = (line - outer.first) * pitch + tile.first - inner.first;
        evaluator.feed(window_on(values.as<T>() + place, pitch), tile);
      });
      return values.as<T>();
    }
  };

  Matrix_product const& product_;
  Matrix_product::Factor const& factor_;
  std::optional<Computed> computed_;
};

/// How the work is cut up. Only `parts` changes the order of a sum, and it depends on the sizes
/// alone.
struct Patches
{
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t parts = 1;
  int threads;

  Patches(Matrix_product const& product, Stage const& last)
  {
    auto const bytes = size_of(product.type);
    auto const results = last.shape.count();
    constexpr std::int64_t few_results = 1 << 16;
    constexpr std::int64_t least_part = 2048;
    constexpr std::int64_t most_partials = 1 << 20;
    if (results <= few_results)
      parts = std::clamp<std::int64_t>(product.inner.size / least_part, 1, most_partials / results);

    // A thin side leaves most of a block of registers empty.
    constexpr std::int64_t least_side = 16;
    constexpr double nanoseconds_per_term = 0.02;
    threads = threads_for_stage(
        last,
        nanoseconds_per_term * weight_of(product.type) *
            static_cast<double>(product.batch.size * std::max(product.rows(), least_side) *
                                std::max(product.columns(), least_side) * product.inner.size));

    // The right panels stay in the second-level cache. Each patch copies its own, so patches are
    // no smaller than the threads need. Their sides are whole blocks.
    constexpr std::int64_t bytes_per_row = 1536;
    constexpr std::int64_t block_side = 96;
    constexpr std::int64_t most_rows = 4 * block_side;
    rows = std::min(product.rows(), most_rows);
    columns = std::min(product.columns(), bytes_per_row / bytes);
    while (threads > 1 && count(product) < 2 * std::int64_t{threads} &&
           std::max(rows, columns) > block_side)
    {
      auto& longer = rows >= columns ? rows : columns;
      longer = ceil_div(longer / 2, block_side) * block_side;
    }
  }

  std::int64_t count(Matrix_product const& product) const
  {
    return product.batch.size * ceil_div(product.rows(), rows) *
           ceil_div(product.columns(), columns) * parts;
  }
};

struct Patch
{
  std::int64_t matrix;
  Range rows;
  Range columns;
  Range terms;
  std::int64_t part;
};

Patch patch_of(std::int64_t number, Patches const& patches, Matrix_product const& product)
{
  auto const next_range = [&](std::int64_t size, std::int64_t step) {
    auto const count = ceil_div(size, step);
    auto const first = std::exchange(number, number / count) % count * step;
    return Range{first, std::min(first + step, size)};
  };
  auto const rows = next_range(product.rows(), patches.rows);
  auto const columns = next_range(product.columns(), patches.columns);
  auto const part = number % patches.parts;
  return {number / patches.parts, rows, columns, part_of(product.inner.size, part, patches.parts),
          part};
}

/// Calls `visit` with the last stage's tiles over a patch, and where the patch has their values.
template <typename T>
void for_each_result(Patch const& patch, T* values, Matrix_product const& product,
                     auto const& visit)
{
  auto const row_dimension = product.left.lines.number;
  auto const most_lines = row_dimension + 1 == product.right.lines.number ? tile_capacity : 1;
  auto const pitch = size_of_range(patch.columns);
  for_each_tile_of(patch.rows, patch.columns, most_lines, [&](std::int64_t row, Tile tile) {
    tile.origin[product.batch.number] = patch.matrix;
    tile.origin[row_dimension] = row;
    auto const place = (row - patch.rows.first) * pitch + tile.first - patch.columns.first;
    visit(tile, window_on(values + place, pitch));
  });
}

/// On packed results.
void run_last_stage(Stage const& last, Type type, std::byte* results)
{
  auto const packed = packed_operand(nullptr, type, last.shape);
  Partition const partition(Task{{last}}, last);
  partition.share([&](Pieces& pieces) {
    Evaluator evaluator(last);
    partition.for_each_tile_in(pieces, false, [&](std::int64_t, Tile const& tile) {
      auto const walk = walk_of(packed, last.shape.rank, tile);
      evaluator.run(tile, {results + walk.start * size_of(type), walk.line_stride});
    });
  });
}

/// Leaves the totals in the first part.
template <typename T>
void add_up_parts(T* partials, std::int64_t results, std::int64_t parts)
{
  std::vector<Wide_sum<T>> sums(results);
  for (std::int64_t part = 0; part != parts; ++part)
    for (std::int64_t n = 0; n != results; ++n)
      sums[n] += convert<Wide_sum<T>>(partials[part * results + n]);
  std::ranges::transform(sums, partials, [](Wide_sum<T> sum) { return convert<T>(sum); });
}

template <typename T>
void multiply_by_patches(Task const& task, Matrix_product const& product)
{
  auto const& last = task.stages.back();
  Patches const patches(product, last);
  auto const results = last.shape.count();
  auto const packed = packed_operand(nullptr, product.type, last.shape);
  Aligned_buffer const partials(patches.parts == 1 ? 0 : patches.parts * results * sizeof(T));

  share_out(patches.count(product), patches.threads, [&](Pieces& pieces) {
    auto const patch_bytes = Aligned_buffer::round_up(patches.rows * patches.columns * sizeof(T));
    Scratch const scratch(patch_bytes + Panels<T>::bytes_for(patches.columns));
    auto* const sums = reinterpret_cast<T*>(scratch.data());
    Panels<T> const panels(scratch.data() + patch_bytes);
    Slabs<T> left(task, product, product.left, patches.rows);
    Slabs<T> right(task, product, product.right, patches.columns);
    Evaluator evaluator(last);

    while (auto const number = pieces.next())
    {
      auto const patch = patch_of(*number, patches, product);
      for (auto first = patch.terms.first; first < patch.terms.end; first += Panels<T>::max_terms)
      {
        Range const terms{first, std::min(first + Panels<T>::max_terms, patch.terms.end)};
        panels.multiply(left.at(patch.matrix, patch.rows, terms),
                        right.at(patch.matrix, patch.columns, terms), sums,
                        first == patch.terms.first);
      }
      for_each_result(patch, sums, product, [&](Tile const& tile, Window values) {
        if (patches.parts == 1)
          return evaluator.run(tile, values);
        auto const walk = walk_of(packed, last.shape.rank, tile);
        copy_tile(window_on(partials.as<T>() + patch.part * results + walk.start, walk.line_stride),
                  values, tile, sizeof(T));
      });
    }
  });

  if (patches.parts == 1)
    return;
  add_up_parts(partials.as<T>(), results, patches.parts);
  run_last_stage(last, product.type, partials.data());
}

/// Whether it is a batch whose matrices would leave the panels mostly empty, or cannot use them.
bool is_small_batch(Matrix_product const& product)
{
  constexpr std::int64_t most_terms = 1 << 12;
  constexpr std::int64_t most_results = 128;
  return product.batch.size > 1 && product.left.stored && product.right.stored &&
         product.inner.size <= most_terms &&
         (!product.is_by_rows() || product.rows() * product.columns() <= most_results);
}

} // namespace

bool multiply(Task const& task, Matrix_product const& product)
{
  if (is_small_batch(product))
  {
    auto const& last = task.stages.back();
    Aligned_buffer const results(last.shape.count() * size_of(product.type));
    multiply_batch(product, packed_operand(nullptr, product.type, last.shape), results.data());
    run_last_stage(last, product.type, results.data());
    return true;
  }
  if (product.is_by_rows())
    visit_inexact(product.type, [&]<typename T>() { multiply_by_patches<T>(task, product); });
  return product.is_by_rows();
}

} // namespace vsip::impl::cpu
