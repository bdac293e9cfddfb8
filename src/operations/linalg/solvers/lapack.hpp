// Calls the BLAS and LAPACK. Each call runs on the thread that makes it, and our own threads share
// large work in tiles of a fixed size. So no result depends on the number of threads, and no second
// pool competes for the cores or has to outlive a fork().
#pragma once

#include "operations/linalg/solvers/lapack_symbols.hpp"
#include "operations/linalg/solvers/mat.hpp"
#include "support/fork_guard.hpp"

#include <functional>
#include <tuple>

namespace vsip::impl::solvers
{

/// Throws std::runtime_error unless the library can be loaded, and has every routine.
void require_lapack();

class Lapack_library;

/// A thread may call the library only while it has one of these. They may nest.
class Lapack_session
{
public:
  Lapack_session();
  ~Lapack_session();

private:
  Fork_guard guard_;
  Lapack_library& library_;
  int openmp_threads_ = 1;
};

/// Calls `work` with the numbers up to `pieces`, in sessions, on as many threads as are worthwhile
/// for that many real multiply-adds.
void share_pieces(std::int64_t pieces, double multiply_adds,
                  std::function<void(std::int64_t)> const& work);

enum class Routine : std::uint8_t {
#define NAME(name, for_real, for_complex) name,
  VSIP_LAPACK_ROUTINES(NAME)
#undef NAME
};

void* address_of(Routine, bool for_complex);

/// Throws std::bad_alloc for a size that LAPACK's integers cannot hold.
int lapack_int(std::int64_t);

namespace fortran
{

inline auto lowered(std::int64_t size) { return std::tuple(lapack_int(size)); }

template <typename T>
auto lowered(T const& value)
{
  if constexpr (requires { value.stride; })
    return std::tuple(value.data, lapack_int(value.stride));
  else
    return std::tuple(value);
}

template <typename T>
void const* by_reference(T const& value)
{
  if constexpr (std::is_pointer_v<T>)
    return value;
  else
    return &value;
}

/// The lengths of up to four strings follow the arguments. A routine ignores those that it lacks.
void call(void* routine, auto const&... values)
{
  using Length = std::size_t;
  using Function = void(decltype(by_reference(values))..., Length, Length, Length, Length);
  reinterpret_cast<Function*>(routine)(by_reference(values)..., 1, 1, 1, 1);
}

} // namespace fortran

/// Takes the routine's own arguments, but scalars by value, and a matrix for its address and
/// stride.
template <typename W>
void lapack(Routine routine, auto const&... arguments)
{
  std::apply(
      [&](auto const&... values) { fortran::call(address_of(routine, Complex<W>), values...); },
      std::tuple_cat(fortran::lowered(arguments)...));
}

/// Calls `call(work, length, status)` to ask for the best length, and then to do the work. The
/// workspace may hold a matrix of that `order`, which needs a spare column. True if it succeeds.
template <typename W>
bool lapack_with_workspace(std::int64_t order, auto const& call)
{
  int status = 0;
  W best{};
  call(&best, -1, &status);
  // The routine's own count overflows for a matrix that is too large.
  if (std::real(best) < 1)
    throw std::bad_alloc();
  auto const length = lapack_int(std::int64_t(std::real(best)));
  Mat<W> const work(length + order, 1);
  call(work.data, length, &status);
  return status == 0;
}

template <typename W>
char operation(bool adjoint)
{
  return !adjoint ? 'N' : Complex<W> ? 'C' : 'T';
}

} // namespace vsip::impl::solvers
