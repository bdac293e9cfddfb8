#include "operations/linalg/solvers/lapack.hpp"

#include "support/thread_pool.hpp"

#include <condition_variable>
#include <vector>

namespace vsip::impl::solvers
{

/// A library's number of threads, if it has one.
struct Thread_setting
{
  Thread_setting(char const* getter, char const* setter)
    : get(reinterpret_cast<int (*)()>(find_lapack_symbol(getter))),
      set(reinterpret_cast<void (*)(int)>(find_lapack_symbol(setter)))
  {}

  /// Returns the number that was in force.
  int lower_to_one() const
  {
    int const before = get && set ? get() : 1;
    if (before > 1)
      set(1);
    return before;
  }

  /// A number that the application has set meanwhile stays.
  void restore(int before) const
  {
    if (before > 1 && get() == 1)
      set(before);
  }

  int (*get)();
  void (*set)(int);
};

class Lapack_library
{
public:
  Lapack_library()
  {
#define FIND(name, for_real, for_complex)                                                          \
  routines.push_back({require(#for_real), require(#for_complex)});
    VSIP_LAPACK_ROUTINES(FIND)
#undef FIND
    if (auto* const query = find_lapack_symbol("openblas_get_parallel"))
    {
      enum { sequential, own_threads, with_openmp };
      int const build = reinterpret_cast<int (*)()>(query)();
      // A sequential build may have no locks.
      if (build == sequential)
        most_callers = 1;
      if (build == with_openmp)
        openblas_.set = nullptr;
    }
  }

  void enter()
  {
    std::unique_lock lock(mutex_);
    vacated_.wait(lock, [&] { return callers_ < most_callers; });
    if (callers_++ == 0)
      applications_threads_ = openblas_.lower_to_one();
  }

  void leave()
  {
    std::scoped_lock const lock(mutex_);
    if (--callers_ == 0)
      openblas_.restore(applications_threads_);
    vacated_.notify_one();
  }

  std::vector<std::array<void*, 2>> routines;
  /// OpenBLAS has a fixed number of buffers for its callers, which is at least 50.
  int most_callers = 32;
  /// Each thread has its own. A library that is built on OpenMP follows it.
  Thread_setting openmp{"omp_get_max_threads", "omp_set_num_threads"};

private:
  static void* require(char const* name)
  {
    if (void* const address = find_lapack_symbol(name))
      return address;
    throw std::runtime_error(std::string("clVSIP: the LAPACK library has no ") + name +
                             ". The solvers need LAPACK 3.4 or later, with 32-bit integers.");
  }

  /// The process has only one. It is above 1 only if the application uses OpenBLAS too.
  Thread_setting openblas_{"openblas_get_num_threads", "openblas_set_num_threads"};
  std::mutex mutex_;
  std::condition_variable vacated_;
  int callers_ = 0;
  int applications_threads_ = 1;
};

namespace
{
thread_local constinit int session_depth = 0;
}

void require_lapack() { the_only<Lapack_library>(); }

Lapack_session::Lapack_session() : library_(the_only<Lapack_library>())
{
  if (session_depth++ != 0)
    return;
  library_.enter();
  openmp_threads_ = library_.openmp.lower_to_one();
}

Lapack_session::~Lapack_session()
{
  if (--session_depth != 0)
    return;
  library_.openmp.restore(openmp_threads_);
  library_.leave();
}

void share_pieces(std::int64_t pieces, double multiply_adds,
                  std::function<void(std::int64_t)> const& work)
{
  constexpr double nanoseconds_each = 0.04;
  auto const threads = std::min(threads_for(nanoseconds_each * multiply_adds),
                                the_only<Lapack_library>().most_callers);
  share_out(pieces, threads, [&](Pieces& source) {
    Lapack_session const session;
    while (auto const piece = source.next())
      work(*piece);
  });
}

void* address_of(Routine routine, bool for_complex)
{
  return the_only<Lapack_library>().routines[std::size_t(routine)][for_complex];
}

int lapack_int(std::int64_t size)
{
  if (size > std::numeric_limits<int>::max())
    throw std::bad_alloc();
  return int(size);
}

} // namespace vsip::impl::solvers
