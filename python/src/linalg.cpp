// Products, and batches of solves and decompositions. The last of a call's results are its flags.

#include "term.hpp"

#include <clvsip/impl/batches.hpp>
#include <vsip/impl/operations.hpp>

namespace clvsip::python
{
namespace
{

void require_batch(Term const& matrices)
{
  require_inexact(matrices.type());
  if (matrices.shape.rank != 3)
    refuse("a batch of matrices has 3 dimensions, not the shape {}", text_of(matrices.shape));
}

View flags_for(Term const& matrices)
{
  return {Type::boolean, impl::vector_shape(matrices.shape.size[0])};
}

/// Of two matrices, or of two batches.
View product(Term const& a, Term const& b)
{
  auto const rank = a.shape.rank;
  if (rank < 2 || b.shape.rank != rank || a.shape.size[rank - 1] != b.shape.size[rank - 2])
    refuse("cannot multiply shape {} by shape {}", text_of(a.shape), text_of(b.shape));
  auto const type = size_of(a.type()) < 4 ? Type::i32 : a.type();
  auto sizes = Sizes(a.shape.size.begin(), a.shape.size.begin() + rank);
  sizes.back() = line_length(b.shape);
  if (a.shape.count() == 0 || b.shape.count() == 0)
    return evaluate({impl::Scalar{type}, shape_of(sizes)});
  View result(type, shape_of(sizes));
  if (rank == 2)
    submit_product("clvsip::matmul", cast(a, type).formula(), cast(b, type).formula(),
                   result.region);
  else
    submit_batch_product(cast(a, type).formula(), cast(b, type).formula(), result.region);
  return result;
}

View covariance(Term const& x)
{
  require_batch(x);
  View result(x.type(), shape_of({x.shape.size[0], x.shape.size[1], x.shape.size[1]}));
  submit_batch_covariance(x.formula(), result.region);
  return result;
}

std::pair<View, View> solve(Term const& a, Term const& b, bool by_cholesky)
{
  require_batch(a);
  require_batch(b);
  View const x(a.type(), shape_of({a.shape.size[0], a.shape.size[2], b.shape.size[2]}));
  auto const solved = flags_for(a);
  (by_cholesky ? impl::submit_batch_cholesky : impl::submit_batch_qr)(
      a.formula(), cast(b, a.type()).formula(), x.region, *solved.memory->storage);
  return {x, solved};
}

std::pair<View, View> inverse(Term const& a)
{
  require_batch(a);
  std::pair results(View(a.type(), a.shape), flags_for(a));
  submit_batch_inverse(a.formula(), results.first.region, *results.second.memory->storage);
  return results;
}

View spectrum_for(Term const& a)
{
  require_batch(a);
  return {real_type(a.type()), {2, {a.shape.size[0], std::min(a.shape.size[1], a.shape.size[2])}}};
}

template <auto Submit>
std::pair<View, View> spectrum(Term const& a)
{
  std::pair results(spectrum_for(a), flags_for(a));
  Submit(a.formula(), results.first.region, *results.second.memory->storage);
  return results;
}

std::tuple<View, View, View> eigenvectors(Term const& a)
{
  auto const values = spectrum_for(a);
  View const vectors(a.type(), a.shape);
  auto const solved = flags_for(a);
  submit_batch_eigenvectors(a.formula(), values.region, vectors.region, *solved.memory->storage);
  return {values, vectors, solved};
}

} // namespace

void bind_linalg(nb::module_& module)
{
  using namespace nb::literals;
  module.def("product", &product, "a"_a, "b"_a, Without_gil());
  module.def("covariance", &covariance, "x"_a, Without_gil());
  module.def("solve", &solve, "a"_a, "b"_a, "by_cholesky"_a, Without_gil());
  module.def("inverse", &inverse, "a"_a, Without_gil());
  module.def("eigenvalues", &spectrum<impl::submit_batch_eigenvalues>, "a"_a, Without_gil());
  module.def("singular_values", &spectrum<impl::submit_batch_singular_values>, "a"_a,
             Without_gil());
  module.def("eigenvectors", &eigenvectors, "a"_a, Without_gil());
}

} // namespace clvsip::python
