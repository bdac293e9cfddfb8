// Recognises the sums for which the backends have a matrix kernel.
#pragma once

#include "ir/task.hpp"

namespace vsip::impl
{

/// A task that sums left[batch, row, inner] * right[batch, inner, column] over `inner`.
struct Matrix_product
{
  /// One of the first stage's. If the task has none in that role, every stride along it is zero.
  struct Dimension
  {
    int number = max_rank - 1;
    std::int64_t size = 1;

    std::int64_t stride_of(Operand const& operand) const { return operand.stride[number]; }
  };

  /// Any elementwise expression, whose *lines* are the left one's rows or the right one's columns.
  struct Factor
  {
    Node_id value;
    Dimension lines;
    /// Set if the value is only that load, or its conjugate.
    std::optional<Operand> stored = {};
    bool is_conjugated = false;
    /// Whether neighbours in memory are terms of one line, and not of neighbouring lines.
    bool lies_along_inner = true;
  };

  Type type;
  Dimension batch;
  Dimension inner;
  Factor left;
  Factor right;

  std::int64_t rows() const { return left.lines.size; }
  std::int64_t columns() const { return right.lines.size; }

  /// Whether the results are matrices, whose rows are the last stage's lines.
  bool is_by_rows() const { return rows() > 1 && right.lines.number == inner.number - 1; }
  /// Whether the right factor is the left one's transpose, or the conjugate of that.
  bool is_gram() const;
};

/// The task must be canonical. Products of integers are left to the general sum.
std::optional<Matrix_product> as_matrix_product(Task const&);

/// Which of the stage's nodes that value is made of, itself included.
std::vector<bool> nodes_behind(Node_id, Stage const&);

} // namespace vsip::impl
