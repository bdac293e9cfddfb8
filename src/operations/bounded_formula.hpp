// Keeps a formula within the limit on kernel arguments.
#pragma once

#include "runtime/submit.hpp"

#include <list>

namespace vsip::impl
{

/// An equal formula that fits one kernel. If the original does not, parts of it are submitted
/// first, and read back from temporaries.
class Bounded_formula
{
public:
  Bounded_formula(char const* call, Formula const&);

  operator Formula() const { return formula_; }

private:
  std::list<Temporary> parts_;
  std::vector<Token> tokens_;
  Formula formula_;
};

} // namespace vsip::impl
