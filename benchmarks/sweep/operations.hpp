// The operations of the sweep. Each works along the rows of a view, which may be a transpose.
#pragma once

#include <complex>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace sweep
{

/// `lines` of `length` values. They are the rows of a row-major matrix, or else its columns.
struct Layout
{
  std::size_t lines;
  std::size_t length;
  bool are_columns;
};

struct Trial
{
  std::function<void()> run;
  /// Those that it must read and write.
  double bytes;
  /// The relative L2 error of some of its outputs, against plain loops in double precision.
  std::function<double()> error;
};

struct Operation
{
  std::string name;
  std::function<Trial(Layout)> set_up;
  double tolerance;
};

/// The first is a copy.
std::vector<Operation> operations();

} // namespace sweep
