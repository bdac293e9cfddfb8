#include "loops/forms.hpp"

#include "measure/plain.hpp"

#include <vsip.h>

namespace loops
{
namespace
{

/// The C interface reports a failure to create by a null pointer.
template <typename T>
std::shared_ptr<T> owned(T* object, auto destroy)
{
  if (!object)
    throw std::bad_alloc();
  return {object, destroy};
}

/// A matrix in user memory, with a view that is moved from row to row.
struct Rows
{
  explicit Rows(Size size)
    : memory(measure::aligned_zeros(size.rows * size.columns * sizeof(vsip_cscalar_f))),
      block(owned(
          vsip_cblockbind_f(memory.as<float>(), nullptr, size.rows * size.columns, VSIP_MEM_NONE),
          vsip_cblockdestroy_f)),
      matrix(owned(vsip_cmbind_f(block.get(), 0, static_cast<vsip_stride>(size.columns), size.rows,
                                 1, size.columns),
                   vsip_cmdestroy_f)),
      row(owned(vsip_cmrowview_f(matrix.get(), 0), vsip_cvdestroy_f))
  {
    vsip_cblockadmit_f(block.get(), VSIP_FALSE);
  }

  void lend(auto const& visit, vsip_scalar_bl is_read) const
  {
    float* parts = nullptr;
    float* unused = nullptr;
    vsip_cblockrelease_f(block.get(), is_read, &parts, &unused);
    visit({parts, memory.bytes / sizeof(float)});
    vsip_cblockadmit_f(block.get(), !is_read);
  }

  measure::Array memory;
  std::shared_ptr<vsip_cblock_f> block;
  std::shared_ptr<vsip_cmview_f> matrix;
  std::shared_ptr<vsip_cvview_f> row;
};

/// `do_row` gets both matrices, a row's number, and the function to call with views of that row.
Program rows_in_c(Size size, auto do_row)
{
  auto const n = size.columns;
  Rows const x(size), y(size);
  auto const line = owned(vsip_cvcreate_f(n, VSIP_MEM_NONE), vsip_cvalldestroy_f);
  auto const h = owned(vsip_cvcreate_f(n, VSIP_MEM_NONE), vsip_cvalldestroy_f);
  auto const values = measure::plain::random<std::complex<float>>(1, n);
  for (vsip_index i = 0; i != n; ++i)
    vsip_cvput_f(h.get(), i, values.as<vsip_cscalar_f>()[i]);
  auto const fft =
      owned(vsip_ccfftop_create_f(n, 1, VSIP_FFT_FWD, 0, VSIP_ALG_TIME), vsip_fft_destroy_f);
  auto const ifft =
      owned(vsip_ccfftop_create_f(n, 1.F / n, VSIP_FFT_INV, 0, VSIP_ALG_TIME), vsip_fft_destroy_f);

  auto const compress = [=](vsip_cvview_f const* from, vsip_cvview_f const* to) {
    vsip_ccfftop_f(fft.get(), from, line.get());
    vsip_cvmul_f(line.get(), h.get(), line.get());
    vsip_ccfftop_f(ifft.get(), line.get(), to);
  };
  auto const loop = [=] {
    for (vsip_index r = 0; r != size.rows; ++r)
      do_row(x, y, r, compress);
  };
  return {loop, [=](auto const& write) { x.lend(write, VSIP_FALSE); },
          [=](auto const& read) { y.lend(read, VSIP_TRUE); }};
}

} // namespace

Program moved_views_in_c(Size size)
{
  return rows_in_c(size, [size](Rows const& x, Rows const& y, vsip_index r, auto const& compress) {
    compress(vsip_cvputoffset_f(x.row.get(), r * size.columns),
             vsip_cvputoffset_f(y.row.get(), r * size.columns));
  });
}

Program new_views_in_c(Size size)
{
  return rows_in_c(size, [](Rows const& x, Rows const& y, vsip_index r, auto const& compress) {
    auto* const from = vsip_cmrowview_f(x.matrix.get(), r);
    auto* const to = vsip_cmrowview_f(y.matrix.get(), r);
    compress(from, to);
    vsip_cvdestroy_f(from);
    vsip_cvdestroy_f(to);
  });
}

} // namespace loops
