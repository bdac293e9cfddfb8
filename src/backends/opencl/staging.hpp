// A fused task taken apart, for a library that works on packed buffers and fuses nothing.
#pragma once

#include "backends/opencl/launcher.hpp"
#include "ir/matrix_product.hpp"

#include <deque>

namespace vsip::impl::opencl
{

/// Maps that fill the library's inputs and take up its output.
class Staged_task
{
public:
  struct Scratch final : Mirrored_storage
  {
    std::size_t needed_bytes = 0;
  };

  /// For transforms from `input` to `output`, which hold whole complex lines: clFFT's real
  /// transforms take two lines as one, so a NaN or a large value would leak into the other.
  /// The last maps each follow a transform, and the others come before the first.
  Staged_task(Task const&, primitive::Fft const&);

  void allocate(Launcher const&);
  /// One for each of the maps.
  std::deque<Launcher::Launch> build(Launcher&) const;

  Scratch input;
  Scratch second_input;
  Scratch output;
  std::vector<Task> maps;

protected:
  Staged_task() = default;
  void add_map(Stage);
};

/// The sizes of a matrix product, or of the tiles that it is done in.
struct Product_sizes
{
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t inner;
};

/// A complex product is a real one with twice the columns and twice the inner size. Each value of
/// the left factor and of the result is two real ones side by side, and each row of the right
/// factor is followed by i times that row.
Product_sizes real_sizes(Matrix_product const&);

/// A task as a BLAS call. Each matrix is the task's own if that lies as the library needs, and
/// otherwise `input`, `second_input` or `output`.
class Staged_product : public Staged_task
{
public:
  /// With no `tile`, any matrix that a BLAS takes will do. With one, the matrices are real, and are
  /// whole tiles with no gaps and no offset: the left one by columns and the others by rows.
  Staged_product(Task const&, Matrix_product const&, std::optional<Product_sizes> const& tile);

  Product_sizes sizes{};
  Operand left;
  Operand right;
  /// By rows.
  Operand result;
  /// So many of the maps come before the product.
  std::ptrdiff_t leading_maps = 0;

private:
  void pack_left(Region const&, bool is_conjugated);
  void pack_right(Region const&, bool is_conjugated);
  void clear_from(std::int64_t inner);
};

} // namespace vsip::impl::opencl
