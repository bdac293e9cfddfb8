#include "backends/opencl/clblast.hpp"

#include "backends/opencl/staging.hpp"
#include "core/monitor.hpp"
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

} // namespace

bool suits_clblast(Matrix_product const& product)
{
  // CLBlast takes seconds to build, and works in tiles, which a thin product would leave empty.
  auto const rows = product.left.shape.size[0];
  return std::min({rows, product.right.shape.size[0], product.right.shape.size[1]}) >= 32 &&
         rows * product.right.shape.count() >= std::int64_t{1} << 24;
}

void run_with_clblast(Task const& task, Matrix_product const& product, Launcher& launcher)
{
  auto& pool = launcher.context().pool();
  Staged_task staged(task, product);
  staged.allocate(pool);
  auto launches = staged.build(launcher);
  auto const scratch = pool.borrow(clblast_scratch_bytes(product, launcher.queue()));

  // Only the last launch writes the user's data.
  launcher.enqueue(launches[0]);
  launcher.enqueue(launches[1]);
  enqueue_clblast(product, launcher.queue(), launcher.use(buffer_of(staged.input), false),
                  launcher.use(buffer_of(staged.second_input), false),
                  launcher.use(buffer_of(staged.output), true),
                  launcher.use(scratch->buffer(), true));
  ++counters.kernel_launches;
  launcher.enqueue(launches[2]);
}

} // namespace vsip::impl::opencl
