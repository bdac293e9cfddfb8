#include "backends/opencl/clblast.hpp"

#include "backends/opencl/clblast_tuning.hpp"
#include "ir/types.hpp"
#include "support/trace.hpp"

#include <clblast.h>

#include <algorithm>
#include <limits>
#include <ranges>

namespace vsip::impl::opencl
{
namespace
{

/// One matrix of a call.
struct Blas_matrix
{
  Storage* storage;
  std::size_t offset;
  std::size_t leading;
  clblast::Transpose transpose;

  explicit Blas_matrix(Operand const& matrix)
    : storage(matrix.storage), offset(matrix.offset),
      leading(std::max(matrix.stride[0], matrix.stride[1])),
      transpose(matrix.stride[1] == 1 ? clblast::Transpose::kNo : clblast::Transpose::kYes)
  {}
};

/// c = a b, in CLBlast's terms.
struct Gemm
{
  Type type;
  clblast::Layout layout;
  std::size_t m;
  std::size_t n;
  std::size_t k;
  Blas_matrix a;
  Blas_matrix b;
  Blas_matrix c;
};

Gemm gemm_for(Staged_product const& product, bool is_tiled)
{
  auto const [rows, columns, inner] = product.sizes;
  Gemm gemm{product.left.type,
            clblast::Layout::kRowMajor,
            static_cast<std::size_t>(rows),
            static_cast<std::size_t>(columns),
            static_cast<std::size_t>(inner),
            Blas_matrix(product.left),
            Blas_matrix(product.right),
            Blas_matrix(product.result)};
  // The tiled kernel writes by columns, so it is given the transpose of the whole equation.
  if (is_tiled)
  {
    gemm.layout = clblast::Layout::kColMajor;
    std::swap(gemm.m, gemm.n);
    std::swap(gemm.a, gemm.b);
  }
  return gemm;
}

/// Its static destructors would release the programs after the driver has gone.
void drop_programs() { clblast::ClearCache(); }

/// Calls `routine<T>()` for that value type.
void call(char const* name, Type type, auto const& routine)
{
  visit_inexact(type, [&]<typename T>() {
    if (auto const status = routine.template operator()<T>();
        status != clblast::StatusCode::kSuccess)
      throw device_error(name, static_cast<cl_int>(status));
  });
}

std::size_t scratch_bytes(Gemm const& g, cl_command_queue queue)
{
  std::size_t bytes = 0;
  call("clblast::GemmTempBufferSize", g.type, [&]<typename T>() {
    return clblast::GemmTempBufferSize<T>(g.layout, g.a.transpose, g.b.transpose, g.m, g.n, g.k,
                                          g.a.offset, g.a.leading, g.b.offset, g.b.leading,
                                          g.c.offset, g.c.leading, &queue, bytes);
  });
  return bytes;
}

void enqueue(Gemm const& g, Buffer& scratch, Stream& stream)
{
  auto* queue = stream.handle()();
  auto& a = buffer_of(*g.a.storage);
  auto& b = buffer_of(*g.b.storage);
  auto& c = buffer_of(*g.c.storage);
  Turn const turn(stream, {{&a, false}, {&b, false}, {&c, true}, {&scratch, true}});
  call("clblast::Gemm", g.type, [&]<typename T>() {
    auto const status = clblast::Gemm<T>(g.layout, g.a.transpose, g.b.transpose, g.m, g.n, g.k,
                                         T(1), a.handle()(), g.a.offset, g.a.leading, b.handle()(),
                                         g.b.offset, g.b.leading, T(0), c.handle()(), g.c.offset,
                                         g.c.leading, &queue, nullptr, scratch.handle()());
    call_before_driver_exits<drop_programs>(); // a call that fails may have built some
    return status;
  });
  ++counters.kernel_launches;
}

} // namespace

bool suits_clblast(Matrix_product const& product, codegen::Device_limits const& limits)
{
  // CLBlast picks its kernels' shapes from a database, and fails if they do not fit the device.
  constexpr std::int64_t least_group_size = 256;
  constexpr std::int64_t least_local_memory = 32'000;
  if (limits.max_group_size < least_group_size || limits.local_memory < least_local_memory)
    return false;
  if (product.batch.size != 1 || !product.is_by_rows() || !product.left.stored ||
      !product.right.stored)
    return false;

  // CLBlast takes seconds to build, and packs its factors, which only a product with three long
  // sides repays. It never shares out one tile's sums, so those must not be long for their number.
  auto const outputs = product.rows() * product.columns();
  auto const inner = product.inner.size;
  if (std::min({product.rows(), inner, product.columns()}) <= 128 ||
      (outputs < 1 << 20 && inner > 8 * std::max(product.rows(), product.columns())))
    return false;

  // It indexes with int, and pads each size to its tiles.
  constexpr std::int64_t padding = 256;
  auto const real = real_sizes(product);
  std::array sizes{real.rows, real.columns, real.inner};
  std::ranges::sort(sizes);
  return (sizes[1] + padding) * (sizes[2] + padding) <= std::numeric_limits<int>::max();
}

void run_with_clblast(Task const& task, Matrix_product const& product, Launcher& launcher)
{
  constexpr std::array files{&clblast_kernels};
  launcher.context().verdicts().require(files);

  Clblast_tuning const tuning(launcher.context(), product);
  Staged_product staged(task, product, tuning.tile());
  staged.allocate(launcher);
  auto const launches = staged.build(launcher);
  auto const gemm = gemm_for(staged, tuning.tile().has_value());
  auto& stream = launcher.stream();
  auto const scratch = launcher.borrow(scratch_bytes(gemm, stream.handle()()));

  // The launcher need not hear of CLBlast's write: its target is none of the task's inputs.
  for (auto const& launch : std::views::take(launches, staged.leading_maps))
    launcher.enqueue(launch);
  stream.enqueue_several(
      [&] { return profile::Activity{"kernel", "CLBlast, for " + describe(task)}; },
      [&] { enqueue(gemm, scratch->buffer(), stream); });
  for (auto const& launch : std::views::drop(launches, staged.leading_maps))
    launcher.enqueue(launch);
  Verdicts::note_launch(files);
}

} // namespace vsip::impl::opencl
