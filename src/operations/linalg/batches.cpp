// Batched solves and decompositions, as tasks.

#include "operations/linalg/operands.hpp"
#include "schedule/fusion.hpp"

#include <clvsip/impl/batches.hpp>

namespace vsip::impl
{
namespace
{

void require_square(char const* call, Shape const& matrices)
{
  if (matrices.size[1] != matrices.size[2])
    refuse(call, "the matrices are {}, but each must be square. The batch is the first dimension.",
           to_string(matrices));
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
