// Runs one scenario for the solvers in a process of its own, which has not yet loaded LAPACK.

#include "../support/sanitizer.hpp"

#include <vsip/initfin.hpp>
#include <vsip/random.hpp>
#include <vsip/solvers.hpp>

#include <dlfcn.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <thread>

using namespace vsip;

namespace
{

/// The bits of each solver's result for a matrix of that order.
std::size_t digest(length_type n)
{
  Matrix<double> a = Rand<double>(1, true).randu(n, n);
  a.diag() += double(n);
  std::size_t hash = 0;
  auto const add = [&](Matrix<double> const& x) {
    for (index_type i = 0; i != x.size(0); ++i)
      for (index_type j = 0; j != x.size(1); ++j)
        hash = 31 * hash + std::bit_cast<std::size_t>(x.get(i, j));
  };
  lud<double> lu(n);
  lu.decompose(a);
  add(lu.solve<mat_trans>(a));
  chold<double> cholesky(lower, n);
  cholesky.decompose(a);
  add(cholesky.solve(a));
  add(covsol(a, a));
  svd<double> factors(n, n / 2, svd_uvpart, svd_uvnos);
  factors.decompose(a(Domain<2>(n, n / 2)));
  add(factors.u(0, n / 2 - 1));
  return hash;
}

constexpr length_type large = 400;

bool is_lapack_mapped()
{
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);)
    for (char const* name : {"/libopenblas", "/liblapack", "/libflexiblas", "/libmkl"})
      if (line.find(name) != std::string::npos)
        return true;
  return false;
}

std::string load()
{
  auto const threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  auto const cores = [] {
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    return CPU_COUNT(&allowed);
  };
  for (char const* name : {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS"})
    unsetenv(name);
  // A sanitizer starts its own thread with the program's first.
  std::thread([] { pause(); }).detach();
  bool const was_mapped = is_lapack_mapped();
  auto const threads_before = threads();
  auto const cores_before = cores();
  digest(large);
  auto const more_threads = threads() - threads_before;
  return std::string(was_mapped ? "mapped too early" : "loaded") + ", with " +
         (cores() == cores_before ? "the same" : "other") + " cores and " +
         std::to_string(more_threads) + " more threads";
}

std::string share_openblas()
{
  void* const library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_GLOBAL);
  auto const ask = [&](char const* name) {
    return reinterpret_cast<int (*)()>(dlsym(library, name))();
  };
  if (!library || ask("openblas_get_parallel") != 1)
    return "absent";
  auto* const set = reinterpret_cast<void (*)(int)>(dlsym(library, "openblas_set_num_threads"));
  set(1);
  auto const expected = digest(large);
  set(3);
  bool const agrees = digest(large) == expected;
  return "threads=" + std::to_string(ask("openblas_get_num_threads")) +
         (agrees ? ", same results" : ", other results");
}

/// More threads than may be in LAPACK at once, while the main one forks.
std::string crowd()
{
  constexpr length_type n = 140;
  auto const expected = digest(n);
  std::atomic<int> failures = 0;
  std::vector<std::jthread> threads(40);
  for (auto& thread : threads)
    thread = std::jthread([&] { failures += (digest(n) != expected) + (digest(n) != expected); });
  // A child may find the sanitizer's own locks held.
  for (int round = 0; round != (test::is_sanitized ? 0 : 5); ++round)
    if (pid_t const child = fork(); child != 0)
    {
      int status = 0;
      waitpid(child, &status, 0);
      failures += status != 0;
    }
    else
    {
      alarm(60);
      _exit(digest(n) == expected ? 0 : 1);
    }
  threads.clear();
  return "failures=" + std::to_string(failures);
}

} // namespace

int main(int argc, char** argv)
try
{
  std::map<std::string, std::string (*)()> const scenarios{
      {"digest", [] { return std::to_string(digest(large)); }},
      {"load", load},
      {"application", share_openblas},
      {"crowd", crowd}};
  vsipl const library(argc, argv);
  std::cout << scenarios.at(argc == 2 ? argv[1] : "")() << '\n';
}
catch (std::exception const& error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
