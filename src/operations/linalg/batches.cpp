// Batched products and solves, as tasks.

#include "ir/postfix.hpp"
#include "operations/bounded_formula.hpp"

#include <clvsip/impl/batches.hpp>

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

template <typename... Arguments>
[[noreturn]] void refuse(char const* call, fmt::format_string<Arguments...> problem,
                         Arguments&&... arguments)
{
  reject(call, fmt::format(problem, std::forward<Arguments>(arguments)...));
}

void require_output(char const* call, Region const& output, Shape const& expected)
{
  if (output.shape != expected)
    refuse(call, "the output has size {}, but the result has size {}.", to_string(output.shape),
           to_string(expected));
}

Shape with_rows(Shape shape, std::int64_t rows)
{
  shape.size[1] = rows;
  return shape;
}

/// A formula's values in storage: where they are, if it only loads them.
class Stored_values
{
public:
  Stored_values(char const* call, Formula const& formula)
    : region_{formula.tokens.front().operand, formula.shape}
  {
    if (formula.tokens.size() == 1 && region_.operand.storage)
      return;
    region_ = computed_.emplace(formula.tokens.back().type, formula.shape).region();
    submit(call, map_task(region_.operand, Bounded_formula(call, formula)));
  }

  /// A vector is a matrix of one column.
  Region matrices() const
  {
    auto region = region_;
    if (region.shape.rank == 2)
      region.shape.size[region.shape.rank++] = 1;
    return region;
  }

private:
  Region region_;
  std::optional<Temporary> computed_;
};

/// Each element of a factor is used many times, so all but a last conjugation is computed first.
class Factor
{
public:
  Factor(char const* call, Formula const& formula)
    : is_conjugated_(formula.tokens.back().op == Op::conj),
      values_(call, {formula.shape, formula.tokens.first(formula.tokens.size() - is_conjugated_)})
  {}

  // The terms of a product are batch x rows x columns x inner.

  Postfix on_the_left() const { return spread(1, 3, is_conjugated_); }
  Postfix on_the_right() const { return spread(3, 2, is_conjugated_); }
  Postfix adjoint_on_the_right() const { return spread(2, 3, !is_conjugated_); }

private:
  Postfix spread(int rows_along, int columns_along, bool conjugated) const
  {
    auto operand = values_.matrices().operand;
    auto const own = std::exchange(operand.stride, {});
    operand.stride[0] = own[0];
    operand.stride[rows_along] = own[1];
    operand.stride[columns_along] = own[2];
    if (conjugated && is_complex(operand.type))
      return {Op::conj, operand.type, {operand}};
    return operand;
  }

  bool is_conjugated_;
  Stored_values values_;
};

void submit_products(char const* call, Postfix const& left, Postfix const& right,
                     std::int64_t inner, Region const& output, double scale = 1)
{
  auto const type = output.operand.type;
  auto shape = output.shape;
  shape.size[shape.rank++] = inner;
  // Vectors have no dimension for the columns.
  auto const terms = Postfix(Op::mul, type, {left, right}).reindexed([&](Operand operand) {
    operand.stride[shape.rank - 1] = std::exchange(operand.stride[3], 0);
    return operand;
  });
  submit(call, {{input_stage(terms.over(shape)), output_stage(output, scale)},
                {primitive::Sum{type, 1}}});
}

void submit_solve(char const* call, primitive::Solve::Method method, Formula const& a,
                  Formula const& b, Region const& x, Storage& solved)
{
  auto const& size = a.shape.size;
  if (size[2] == 0 || (b.shape.rank == 3 && b.shape.size[2] == 0))
    refuse(call, "the matrices are {} and the right sides {}, but only the batch may be empty.",
           to_string(a.shape), to_string(b.shape));
  if (b.shape.size[0] != size[0] || b.shape.size[1] != size[1])
    refuse(call, "the right sides are {}, but for matrices of {} they must start with {} x {}.",
           to_string(b.shape), to_string(a.shape), size[0], size[1]);
  require_output(call, x, with_rows(b.shape, size[2]));

  Stored_values const right_sides(call, b);
  submit(call, {{input_stage(Bounded_formula(call, a)), output_stage(x)},
                {primitive::Solve{x.operand.type, method, right_sides.matrices(), &solved}}});
}

} // namespace

void submit_batch_product(Formula const& a, Formula const& b, Region const& c)
{
  char const* const call = "clvsip::batch_prod";
  auto const& size = a.shape.size;
  if (b.shape.size[0] != size[0] || b.shape.size[1] != size[2])
    refuse(call, "cannot multiply size {} by size {}: the second must start with {} x {}.",
           to_string(a.shape), to_string(b.shape), size[0], size[2]);
  require_output(call, c, with_rows(b.shape, size[1]));
  if (size[2] == 0)
    return submit(call, map_task(c.operand, Postfix(Scalar{c.operand.type}).over(c.shape)));

  Factor const left(call, a);
  Factor const right(call, b);
  submit_products(call, left.on_the_left(), right.on_the_right(), size[2], c);
}

void submit_batch_covariance(Formula const& x, Region const& r)
{
  char const* const call = "clvsip::batch_covariance";
  auto const& size = x.shape.size;
  if (size[2] == 0)
    refuse(call, "the input of {} has no snapshots. They lie along its last dimension.",
           to_string(x.shape));
  require_output(call, r, {3, {size[0], size[1], size[1]}});

  Factor const snapshots(call, x);
  submit_products(call, snapshots.on_the_left(), snapshots.adjoint_on_the_right(), size[2], r,
                  1 / static_cast<double>(size[2]));
}

void submit_batch_cholesky(Formula const& a, Formula const& b, Region const& x, Storage& solved)
{
  char const* const call = "clvsip::batch_cholesky_solve";
  if (a.shape.size[1] != a.shape.size[2])
    refuse(call, "the matrices are {}, but each must be square. The batch is the first dimension.",
           to_string(a.shape));
  submit_solve(call, primitive::Solve::Method::cholesky, a, b, x, solved);
}

void submit_batch_qr(Formula const& a, Formula const& b, Region const& x, Storage& solved)
{
  char const* const call = "clvsip::batch_qr_solve";
  if (a.shape.size[1] < a.shape.size[2])
    refuse(call, "the matrices are {}, but each must have at least as many rows as columns.",
           to_string(a.shape));
  submit_solve(call, primitive::Solve::Method::qr, a, b, x, solved);
}

} // namespace vsip::impl
