// Batched products, solves and decompositions, as tasks.

#include "ir/postfix.hpp"
#include "operations/bounded_formula.hpp"
#include "schedule/fusion.hpp"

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

void require_square(char const* call, Shape const& matrices)
{
  if (matrices.size[1] != matrices.size[2])
    refuse(call, "the matrices are {}, but each must be square. The batch is the first dimension.",
           to_string(matrices));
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

using Result = primitive::Decompose::Result;

/// Of the eigenvalues or the singular values.
Shape spectrum_of(Shape const& matrices)
{
  return {2, {matrices.size[0], std::min(matrices.size[1], matrices.size[2])}};
}

/// `alternative` is the call that takes one matrix of any size.
void require_order(char const* call, Shape const& matrices, char const* alternative)
{
  auto const order = spectrum_of(matrices).size[1];
  if (order == 0)
    refuse(call, "the matrices are {}, but only the batch may be empty.", to_string(matrices));
  if (order > primitive::Decompose::max_order)
    refuse(call, "the matrices are {}, of order {}, but the limit is {}. Use {} on each of them.",
           to_string(matrices), order, primitive::Decompose::max_order, alternative);
}

void require_eigenvalues(char const* call, Shape const& matrices, Region const& values)
{
  require_square(call, matrices);
  require_order(call, matrices, "clvsip::hermitian_eigen");
  require_output(call, values, spectrum_of(matrices));
}

void submit_decomposition(char const* call, Result result, Formula const& a, Region const& output,
                          Storage& solved)
{
  submit(call, {{input_stage(Bounded_formula(call, a)), output_stage(output)},
                {primitive::Decompose{a.tokens.back().type, result, &solved}}});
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
  require_square(call, a.shape);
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

void submit_batch_inverse(Formula const& a, Region const& x, Storage& solved)
{
  char const* const call = "clvsip::batch_inverse";
  require_square(call, a.shape);
  require_order(call, a.shape, "vsip::lud");
  require_output(call, x, a.shape);
  submit_decomposition(call, Result::inverse, a, x, solved);
}

void submit_batch_singular_values(Formula const& a, Region const& values, Storage& solved)
{
  char const* const call = "clvsip::batch_singular_values";
  require_order(call, a.shape, "vsip::svd");
  require_output(call, values, spectrum_of(a.shape));
  submit_decomposition(call, Result::singular_values, a, values, solved);
}

void submit_batch_eigenvalues(Formula const& a, Region const& values, Storage& solved)
{
  char const* const call = "clvsip::batch_hermitian_eigen";
  require_eigenvalues(call, a.shape, values);
  submit_decomposition(call, Result::eigenvalues, a, values, solved);
}

void submit_batch_eigenvectors(Formula const& a, Region const& values, Region const& vectors,
                               Storage& solved)
{
  char const* const call = "clvsip::batch_hermitian_eigen";
  require_eigenvalues(call, a.shape, values);
  require_output(call, vectors, a.shape);

  Bounded_formula const matrices(call, a);
  auto const with_values_in = [&](Region const& region) -> Task {
    return {{input_stage(matrices), output_stage(vectors)},
            {primitive::Decompose{vectors.operand.type, Result::eigenvectors, &solved, region}}};
  };
  if (auto task = with_values_in(values); !has_hazard(task))
    return submit(call, std::move(task));
  // submit() protects the input from the last stage's stores, but not from the primitive's own.
  Temporary const detour(values.operand.type, values.shape);
  submit(call, with_values_in(detour.region()));
  submit(call, map_task(values.operand, detour.formula()));
}

} // namespace vsip::impl
