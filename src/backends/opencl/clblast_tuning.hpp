// CLBlast's kernel parameters, chosen for each product.
#pragma once

#include "backends/opencl/staging.hpp"
#include "ir/matrix_product.hpp"

#include <mutex>

namespace vsip::impl::opencl
{

/// The parameters belong to the whole process, so this holds them for one product while it lives.
/// If CLBlast refuses ours, it keeps its own.
class Clblast_tuning
{
public:
  Clblast_tuning(Context const&, Matrix_product const&);

  /// If set, the product is for CLBlast's tiled real kernel, which copies every matrix that does
  /// not lie as Staged_product has it. Its complex kernel takes six instructions where four will
  /// do.
  std::optional<Product_sizes> const& tile() const { return tile_; }

private:
  std::scoped_lock<std::mutex> lock_;
  std::optional<Product_sizes> tile_;
};

} // namespace vsip::impl::opencl
