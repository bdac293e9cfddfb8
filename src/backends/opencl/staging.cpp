#include "backends/opencl/staging.hpp"

#include "core/arrange.hpp"
#include "core/overlap.hpp"
#include "core/postfix.hpp"
#include "core/types.hpp"

#include <limits>
#include <numeric>

namespace vsip::impl::opencl
{
namespace
{

/// A pass that reads the library's result from memory.
Pass reading(Operand const& result, Pass pass)
{
  pass.nodes.front() = {Op::load, result.type, 0, {static_cast<int>(pass.loads.size())}};
  pass.loads.push_back(result);
  return pass;
}

/// A pass that leaves the library's input in memory.
Pass feeding(Operand const& input, Pass pass)
{
  auto value = std::exchange(pass.feed, std::nullopt).value();
  if (pass.nodes[value].type != input.type)
    value = pass.add({Op::cast, input.type, 1, {value}});
  pass.stores.push_back({input, value});
  return pass;
}

/// A real signal is the real part of the inverse transform of its one-sided spectrum: zeros above
/// Nyquist, and twice the value at each frequency that has a mirror image. The pass starts at bin
/// `first`.
Pass one_sided(Pass pass, Fft_core const& fft, std::int64_t first)
{
  Operand frequency{nullptr, Type::i64, first};
  frequency.stride[pass.shape.rank - 1] = 1;
  auto const is_at = [&](std::int64_t bin) {
    return pass.add(
        {Op::eq, Type::boolean, 2, {pass.load(frequency), pass.constant(Scalar::of(bin))}});
  };
  auto const has_no_mirror = pass.add(
      {Op::lor, Type::boolean, 2, {is_at(0), is_at(fft.length % 2 == 0 ? fft.length / 2 : 0)}});
  auto const value = pass.feed.value();
  auto const real =
      pass.add({Op::cast, fft.type, 1, {pass.add({Op::real, real_type(fft.type), 1, {value}})}});
  auto const twice = pass.add({Op::add, fft.type, 2, {value, value}});
  pass.feed = pass.add({Op::select, fft.type, 3, {has_no_mirror, real, twice}});
  return pass;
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

/// Where the pass puts the core's output, if that is all that it does and it does so by rows.
std::optional<Operand> plain_target(Pass const& pass, Type type)
{
  if (pass.nodes.size() != 1 || pass.stores.size() != 1)
    return std::nullopt;
  auto const target = as_blas_matrix({pass.stores.front().target, pass.shape}, type);
  return target && target->stride[1] == 1 ? target : std::nullopt;
}

Product_sizes sizes_of(Matrix_product const& product, std::int64_t parts)
{
  return {product.left.shape.size[0], parts * product.right.shape.size[1],
          parts * product.left.shape.size[1]};
}

} // namespace

void Staged_task::add_map(Pass pass) { arrange(maps.emplace_back(Task{{std::move(pass)}})); }

Staged_task::Staged_task(Task const& task, Fft_core const& fft)
{
  auto lines = task.shape();
  lines.size[lines.rank - 1] = fft.length;
  auto const to = packed_in(input, fft.type, lines);
  auto const from = packed_in(output, fft.type, lines);

  bool const has_real_output = fft.kind == Fft_core::Kind::real_inverse;
  auto const feed = [&](Pass const& pass, std::int64_t first) {
    add_map(feeding({to.storage, to.type, first, to.stride},
                    has_real_output ? one_sided(pass, fft, first) : pass));
  };

  if (has_real_output)
    add_map(feeding(to, input_pass(Postfix(Scalar{fft.type}).over(lines))));
  feed(task.passes.front(), 0);
  if (task.padding)
    feed(*task.padding, line_length(task.shape()));
  if (task.cores.size() == 2)
    add_map(feeding(to, reading(from, task.passes[1])));
  add_map(reading(has_real_output ? real_parts(from) : from, task.passes.back()));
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
  return sizes_of(product, is_complex(product.left.operand.type) ? 2 : 1);
}

Staged_product::Staged_product(Task const& task, Matrix_product const& product,
                               std::optional<Product_sizes> const& tile)
{
  auto const own_type = product.left.operand.type;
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

  if (!adopt(as_blas_matrix(product.left, type), left, input, more_rows || more_inner))
    pack_left(product.left);
  if (parts == 2 ||
      !adopt(as_blas_matrix(product.right, type), right, second_input, more_inner || more_columns))
    pack_right(product.right);
  if (more_inner)
    clear_from(exact.inner);
  leading_maps = std::ssize(maps);

  auto const& last = task.passes.back();
  if (!adopt(plain_target(last, type), result, output, more_rows || more_columns))
    add_map(reading({&output, own_type, 0, {sizes.columns / parts, 1}}, last));
}

void Staged_product::pack_left(Region const& factor)
{
  Pass pass{factor.shape};
  auto const value = pass.load(factor.operand);
  auto target = left;
  if (factor.operand.type != left.type)
  {
    target.stride[1] *= 2;
    pass.stores.push_back({target, pass.add({Op::real, left.type, 1, {value}})});
    target.offset = left.stride[1];
    pass.stores.push_back({target, pass.add({Op::imag, left.type, 1, {value}})});
  }
  else
    pass.stores.push_back({target, value});
  add_map(std::move(pass));
}

void Staged_product::pack_right(Region const& factor)
{
  Pass pass{factor.shape};
  auto const type = factor.operand.type;
  auto const value = pass.load(factor.operand);
  // For complex values in a real matrix, the same strides take every other row.
  Operand target{right.storage, type, 0, right.stride};
  pass.stores.push_back({target, value});
  if (type != right.type)
  {
    auto const part = [&](Op op, Node_id of) { return pass.add({op, right.type, 1, {of}}); };
    auto const times_i = pass.add(
        {Op::cmplx, type, 2, {part(Op::neg, part(Op::imag, value)), part(Op::real, value)}});
    target.offset = sizes.columns / 2;
    pass.stores.push_back({target, times_i});
  }
  add_map(std::move(pass));
}

/// Zeroes both factors from that inner index on. The rest of the padding may hold anything, because
/// it reaches only the result's padding.
void Staged_product::clear_from(std::int64_t inner)
{
  // One launch does both, so the narrower factor needs room past its end.
  auto const count = (sizes.inner - inner) * std::max(sizes.rows, sizes.columns);
  Pass pass{vector_shape(count)};
  auto const zero = pass.constant(Scalar{left.type});
  for (auto const& [factor, start] :
       {std::pair(&input, inner * sizes.rows), std::pair(&second_input, inner * sizes.columns)})
  {
    factor->needed_bytes = (start + count) * size_of(left.type);
    pass.stores.push_back({{factor, left.type, start, {1}}, zero});
  }
  add_map(std::move(pass));
}

} // namespace vsip::impl::opencl
