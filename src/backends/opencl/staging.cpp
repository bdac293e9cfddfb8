#include "backends/opencl/staging.hpp"

#include "ir/canonicalise.hpp"
#include "ir/overlap.hpp"
#include "ir/postfix.hpp"
#include "ir/types.hpp"

#include <limits>
#include <numeric>

namespace vsip::impl::opencl
{
namespace
{

/// A stage that reads the library's result from memory.
Stage reading(Operand const& result, Stage stage)
{
  stage.nodes.front() = {Op::load, result.type, 0, {static_cast<int>(stage.loads.size())}};
  stage.loads.push_back(result);
  return stage;
}

/// A stage that leaves the library's input in memory.
Stage feeding(Operand const& input, Stage stage)
{
  auto value = std::exchange(stage.feed, std::nullopt).value();
  if (stage.nodes[value].type != input.type)
    value = stage.add({Op::cast, input.type, 1, {value}});
  stage.stores.push_back({input, value});
  return stage;
}

/// A real signal is the real part of the inverse transform of its one-sided spectrum: zeros above
/// Nyquist, and twice the value at each frequency that has a mirror image. The stage starts at bin
/// `first`.
Stage one_sided(Stage stage, primitive::Fft const& fft, std::int64_t first)
{
  Operand frequency{nullptr, Type::i64, first};
  frequency.stride[stage.shape.rank - 1] = 1;
  auto const is_at = [&](std::int64_t bin) {
    return stage.add(
        {Op::eq, Type::boolean, 2, {stage.load(frequency), stage.constant(Scalar::of(bin))}});
  };
  auto const has_no_mirror = stage.add(
      {Op::lor, Type::boolean, 2, {is_at(0), is_at(fft.length % 2 == 0 ? fft.length / 2 : 0)}});
  auto const value = stage.feed.value();
  auto const real =
      stage.add({Op::cast, fft.type, 1, {stage.add({Op::real, real_type(fft.type), 1, {value}})}});
  auto const twice = stage.add({Op::add, fft.type, 2, {value, value}});
  stage.feed = stage.add({Op::select, fft.type, 3, {has_no_mirror, real, twice}});
  return stage;
}

Operand real_parts(Operand operand)
{
  operand.type = real_type(operand.type);
  for (auto& stride : operand.stride)
    stride *= 2;
  return operand;
}

Operand packed_in(Staged_task::Scratch& scratch, Type type, Shape const& shape)
{
  scratch.needed_bytes = shape.count() * size_of(type);
  return packed_operand(&scratch, type, shape);
}

/// The matrix as one of `type`, its own or its parts', if a BLAS can index that.
std::optional<Operand> as_blas_matrix(Region matrix, Type type)
{
  auto& [operand, shape] = matrix;
  if (!operand.storage || !buffer_of(*operand.storage).is_aligned() ||
      (operand.type != type && operand.stride[1] != 1))
    return std::nullopt;
  if (operand.type != type)
  {
    operand = {operand.storage, type, 2 * operand.offset, {2 * operand.stride[0], 1}};
    shape.size[1] *= 2;
  }
  bool const by_rows = operand.stride[1] == 1 && operand.stride[0] >= shape.size[1];
  bool const by_columns = operand.stride[0] == 1 && operand.stride[1] >= shape.size[0];
  if ((by_rows || by_columns) && reach_of(operand, shape).last < std::numeric_limits<int>::max())
    return operand;
  return std::nullopt;
}

/// Where the stage puts the primitive's output, if that is all that it does and it does so by rows.
std::optional<Operand> plain_target(Stage const& stage, Type type)
{
  if (stage.nodes.size() != 1 || stage.stores.size() != 1)
    return std::nullopt;
  auto const target = as_blas_matrix({stage.stores.front().target, stage.shape}, type);
  return target && target->stride[1] == 1 ? target : std::nullopt;
}

Product_sizes sizes_of(Matrix_product const& product, std::int64_t parts)
{
  return {product.rows(), parts * product.columns(), parts * product.inner.size};
}

/// The stored values of a factor, over two of the product's dimensions.
Region matrix_of(Matrix_product::Factor const& factor, Matrix_product::Dimension down,
                 Matrix_product::Dimension along)
{
  auto operand = factor.stored.value();
  operand.stride = {down.stride_of(operand), along.stride_of(operand)};
  return {operand, {2, {down.size, along.size}}};
}

Node_id load_factor(Stage& stage, Operand const& operand, bool is_conjugated)
{
  auto const value = stage.load(operand);
  return is_conjugated ? stage.add({Op::conj, operand.type, 1, {value}}) : value;
}

} // namespace

void Staged_task::add_map(Stage stage)
{
  canonicalise(maps.emplace_back(Task{{std::move(stage)}}));
}

Staged_task::Staged_task(Task const& task, primitive::Fft const& fft)
{
  auto lines = task.shape();
  lines.size[lines.rank - 1] = fft.length;
  auto const to = packed_in(input, fft.type, lines);
  auto const from = packed_in(output, fft.type, lines);

  bool const has_real_output = fft.kind == primitive::Fft::Kind::real_inverse;
  auto const feed = [&](Stage const& stage, std::int64_t first) {
    add_map(feeding({to.storage, to.type, first, to.stride},
                    has_real_output ? one_sided(stage, fft, first) : stage));
  };

  if (has_real_output)
    add_map(feeding(to, input_stage(Postfix(Scalar{fft.type}).over(lines))));
  feed(task.stages.front(), 0);
  if (task.padding)
    feed(*task.padding, line_length(task.shape()));
  if (task.primitives.size() == 2)
    add_map(feeding(to, reading(from, task.stages[1])));
  auto result = has_real_output ? real_parts(from) : from;
  result.offset = task.skipped_outputs * result.stride[lines.rank - 1];
  add_map(reading(result, task.stages.back()));
}

void Staged_task::allocate(Launcher const& launcher)
{
  for (auto* scratch : {&input, &second_input, &output})
    if (scratch->needed_bytes != 0)
      scratch->device_memory = launcher.borrow(scratch->needed_bytes);
}

std::deque<Launcher::Launch> Staged_task::build(Launcher& launcher) const
{
  std::deque<Launcher::Launch> launches;
  for (auto const& map : maps)
    launches.push_back(launcher.build(map));
  return launches;
}

Product_sizes real_sizes(Matrix_product const& product)
{
  return sizes_of(product, is_complex(product.type) ? 2 : 1);
}

Staged_product::Staged_product(Task const& task, Matrix_product const& product,
                               std::optional<Product_sizes> const& tile)
{
  auto const own_type = product.type;
  auto const type = tile ? real_type(own_type) : own_type;
  std::int64_t const parts = type == own_type ? 1 : 2;
  auto const exact = sizes = sizes_of(product, parts);
  auto const round_up = [](std::int64_t n, std::int64_t unit) { return ceil_div(n, unit) * unit; };
  if (tile)
    sizes = {round_up(exact.rows, tile->rows),
             round_up(exact.columns, std::lcm(tile->columns, parts)),
             round_up(exact.inner, tile->inner)};

  left = packed_in(input, type, {2, {sizes.rows, sizes.inner}});
  if (tile)
    left.stride = {1, sizes.rows};
  right = packed_in(second_input, type, {2, {sizes.inner, sizes.columns}});
  result = packed_in(output, type, {2, {sizes.rows, sizes.columns}});

  // Puts the task's `own` matrix in the place of the packed one, if it can stand there.
  auto const adopt = [&](std::optional<Operand> const& own, Operand& packed, Scratch& scratch,
                         bool is_padded) {
    if (!own || is_padded || (tile && (own->offset != 0 || own->stride != packed.stride)))
      return false;
    packed = *own;
    scratch.needed_bytes = 0;
    return true;
  };
  bool const more_rows = sizes.rows != exact.rows;
  bool const more_columns = sizes.columns != exact.columns;
  bool const more_inner = sizes.inner != exact.inner;

  if (auto const own = matrix_of(product.left, product.left.lines, product.inner);
      product.left.is_conjugated ||
      !adopt(as_blas_matrix(own, type), left, input, more_rows || more_inner))
    pack_left(own, product.left.is_conjugated);
  if (auto const own = matrix_of(product.right, product.inner, product.right.lines);
      product.right.is_conjugated || parts == 2 ||
      !adopt(as_blas_matrix(own, type), right, second_input, more_inner || more_columns))
    pack_right(own, product.right.is_conjugated);
  if (more_inner)
    clear_from(exact.inner);
  leading_maps = std::ssize(maps);

  auto const& last = task.stages.back();
  if (!adopt(plain_target(last, type), result, output, more_rows || more_columns))
    add_map(reading({&output, own_type, 0, {sizes.columns / parts, 1}}, last));
}

void Staged_product::pack_left(Region const& factor, bool is_conjugated)
{
  Stage stage{factor.shape};
  auto const value = load_factor(stage, factor.operand, is_conjugated);
  auto target = left;
  if (factor.operand.type != left.type)
  {
    target.stride[1] *= 2;
    stage.stores.push_back({target, stage.add({Op::real, left.type, 1, {value}})});
    target.offset = left.stride[1];
    stage.stores.push_back({target, stage.add({Op::imag, left.type, 1, {value}})});
  }
  else
    stage.stores.push_back({target, value});
  add_map(std::move(stage));
}

void Staged_product::pack_right(Region const& factor, bool is_conjugated)
{
  Stage stage{factor.shape};
  auto const type = factor.operand.type;
  auto const value = load_factor(stage, factor.operand, is_conjugated);
  // For complex values in a real matrix, the same strides take every other row.
  Operand target{right.storage, type, 0, right.stride};
  stage.stores.push_back({target, value});
  if (type != right.type)
  {
    auto const part = [&](Op op, Node_id of) { return stage.add({op, right.type, 1, {of}}); };
    auto const times_i = stage.add(
        {Op::cmplx, type, 2, {part(Op::neg, part(Op::imag, value)), part(Op::real, value)}});
    target.offset = sizes.columns / 2;
    stage.stores.push_back({target, times_i});
  }
  add_map(std::move(stage));
}

/// Zeroes both factors from that inner index on. The rest of the padding may hold anything, because
/// it reaches only the result's padding.
void Staged_product::clear_from(std::int64_t inner)
{
  // One launch does both, so the narrower factor needs room past its end.
  auto const count = (sizes.inner - inner) * std::max(sizes.rows, sizes.columns);
  Stage stage{vector_shape(count)};
  auto const zero = stage.constant(Scalar{left.type});
  for (auto const& [factor, start] :
       {std::pair(&input, inner * sizes.rows), std::pair(&second_input, inner * sizes.columns)})
  {
    factor->needed_bytes = (start + count) * size_of(left.type);
    stage.stores.push_back({{factor, left.type, start, {1}}, zero});
  }
  add_map(std::move(stage));
}

} // namespace vsip::impl::opencl
