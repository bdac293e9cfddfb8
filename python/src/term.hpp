// An elementwise expression that Python puts together, with NumPy's broadcasting.
#pragma once

#include "ir/postfix.hpp"
#include "view.hpp"

namespace clvsip::python
{

struct Term
{
  Term(View const& view) : postfix(view.operand()), shape(view.shape()), memories{view.memory} {}
  Term(impl::Postfix values, Shape const& sizes) : postfix(std::move(values)), shape(sizes) {}

  Type type() const { return postfix.tokens.back().type; }
  impl::Formula formula() const { return postfix.over(at_least_1d(shape)); }

  impl::Postfix postfix;
  Shape shape;
  std::vector<std::shared_ptr<Memory>> memories;
};

/// Complex values lose their imaginary parts, except in becoming bool.
Term cast(Term, Type);
/// Into a new array.
View evaluate(Term const&);

/// Throws TypeError unless the values are float or double, real or complex.
void require_inexact(Type);

} // namespace clvsip::python
