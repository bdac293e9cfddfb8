#include "backends/opencl/clblast.hpp"

#include "core/types.hpp"

#include <clblast.h>

namespace vsip::impl::opencl
{
namespace
{

constexpr auto by_rows = clblast::Layout::kRowMajor;
constexpr auto as_is = clblast::Transpose::kNo;

/// Calls `routine<T>(m, n, k)` for the product's value type and sizes.
void call(char const* name, Matrix_product const& product, auto const& routine)
{
  visit_type(product.left.operand.type, [&]<typename T>() {
    if constexpr (Inexact<T>)
    {
      auto const status = routine.template operator()<T>(
          product.left.shape.size[0], product.right.shape.size[1], product.left.shape.size[1]);
      if (status != clblast::StatusCode::kSuccess)
        throw device_error(name, static_cast<cl_int>(status));
    }
  });
}

/// Its static destructors would release the programs after the driver has gone.
void drop_programs() { clblast::ClearCache(); }

} // namespace

std::size_t clblast_scratch_bytes(Matrix_product const& product, cl::CommandQueue const& queue)
{
  std::size_t bytes = 0;
  auto* handle = queue();
  call("clblast::GemmTempBufferSize", product,
       [&]<typename T>(std::size_t m, std::size_t n, std::size_t k) {
         return clblast::GemmTempBufferSize<T>(by_rows, as_is, as_is, m, n, k, 0, k, 0, n, 0, n,
                                               &handle, bytes);
       });
  return bytes;
}

void enqueue_clblast(Matrix_product const& product, cl::CommandQueue const& queue,
                     cl::Buffer const& left, cl::Buffer const& right, cl::Buffer const& result,
                     cl::Buffer const& scratch)
{
  auto* handle = queue();
  call("clblast::Gemm", product, [&]<typename T>(std::size_t m, std::size_t n, std::size_t k) {
    return clblast::Gemm<T>(by_rows, as_is, as_is, m, n, k, T(1), left(), 0, k, right(), 0, n, T(0),
                            result(), 0, n, &handle, nullptr, scratch());
  });
  call_before_driver_exits<drop_programs>();
}

} // namespace vsip::impl::opencl
