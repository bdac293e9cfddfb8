#include "operations/linalg/solvers/mat.hpp"

#include "cpu/pack.hpp"
#include "cpu/scratch.hpp"

namespace vsip::impl::solvers
{
namespace
{

template <typename Real>
VSIP_IMPL_INLINED void widen(Real const* __restrict from, std::int64_t count, double* __restrict to)
{
  for (std::int64_t i = 0; i < count; ++i)
    to[i] = from[i];
}

template <typename T, typename W>
void read_as(Host_matrix<W> const& from, Submatrix<W> const& to, std::int64_t top,
             std::int64_t left)
{
  auto const down = from.strides[0];
  auto const across = from.strides[1];
  auto const* const corner = static_cast<T const*>(from.first) + top * down + left * across;
  if (down == 1)
    return cpu::visit_simd([&]<Simd Level>() {
      for (std::int64_t j = 0; j != to.columns; ++j)
        cpu::compiled<Level, widen<Real_of<T>>>(
            reinterpret_cast<Real_of<T> const*>(corner + j * across), to.rows * parts_per_value<W>,
            reinterpret_cast<double*>(&to(0, j)));
    });
  // A strip of rows at a time, so that both sides use whole cache lines.
  constexpr std::int64_t strip = 8;
  for (std::int64_t first = 0; first < to.rows; first += strip)
    for (std::int64_t j = 0, end = std::min(first + strip, to.rows); j != to.columns; ++j)
      for (auto i = first; i != end; ++i)
        to(i, j) = corner[i * down + j * across];
}

} // namespace

std::byte* allocate_matrix(std::int64_t bytes, std::shared_ptr<void const>& owner)
{
  // Fresh pages cost as much as a pass over a large matrix.
  if (bytes > (1 << 20))
  {
    auto const memory = cpu::borrow_scratch(bytes);
    owner = memory;
    return memory.get();
  }
  // The allocator takes as long to align a block as a small solve does.
  std::size_t room = bytes + Aligned_buffer::alignment;
  auto memory = std::make_shared_for_overwrite<std::byte[]>(room);
  void* start = memory.get();
  owner = std::move(memory);
  return static_cast<std::byte*>(std::align(Aligned_buffer::alignment, bytes, start, room));
}

template <typename W>
void read_values(Host_matrix<W> const& from, Submatrix<W> const& to, std::int64_t i, std::int64_t j)
{
  if (from.is_single)
    read_as<Like<W, float>>(from, to, i, j);
  else
    read_as<W>(from, to, i, j);
}

template void read_values(Host_matrix<double> const&, Submatrix<double> const&, std::int64_t,
                          std::int64_t);
template void read_values(Host_matrix<complex<double>> const&, Submatrix<complex<double>> const&,
                          std::int64_t, std::int64_t);

} // namespace vsip::impl::solvers
