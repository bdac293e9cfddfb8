// Runs one scenario for the CPU backend in a process of its own, whose allocations it counts.

#include "../support/crew.hpp"

#include <clvsip/arrays.hpp>
#include <clvsip/control.hpp>
#include <vsip/dda.hpp>
#include <vsip/initfin.hpp>
#include <vsip/math.hpp>
#include <vsip/random.hpp>
#include <vsip/signal.hpp>

#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <future>
#include <iostream>
#include <map>
#include <sstream>

using namespace vsip;

namespace
{

std::atomic<long> allocations = 0;
std::atomic<long> deallocations = 0;

template <typename View>
std::size_t hash_of(View view)
{
  dda::Data<typename View::block_type, dda::in> const data(view.block());
  return std::hash<std::string_view>()(
      {reinterpret_cast<char const*>(data.ptr()), view.size() * sizeof *data.ptr()});
}

long count_threads() noexcept
{
  std::error_code ignored;
  return std::distance(std::filesystem::directory_iterator("/proc/self/task", ignored), {});
}

[[maybe_unused]] long const emulators_threads = count_threads() - 1;

/// The bits of some large results, and how many threads the process has afterwards.
std::string digest()
{
  length_type const side = 1001;
  Rand<float> random(1, true);
  Vector<float> const x = random.randu(side * side);
  Matrix<float> const m = random.randu(side, side);
  Vector<cscalar_f> const z = cmplx(x, 1.F - x);
  Matrix<float> const t = m.transpose() + m;
  Index<2> at;

  std::ostringstream out;
  out << std::hexfloat << sumval(x) << sumval(z * z) << sumval(m.transpose() * m)
      << maxval(floor(1000.F * t.transpose()), at) << ' ' << at[0] << ' ' << at[1] << ' '
      << hash_of(t) << ' ' << hash_of(Vector<cscalar_f>(z * z + z / (z + 1.F))) << ' '
      << hash_of(Vector<int>(Histogram<const_Vector, float>(0.1F, 0.9F, 100)(x)));
  Vector<double> running(x.size());
  cumsum(sqrt(Vector<double>(x)), running);
  Matrix<double> const thirds = Matrix<double>(m) / 3.;
  out << ' ' << hash_of(running) << ' ' << hash_of(Vector<double>(clvsip::sum_along<0>(thirds)))
      << ' ' << hash_of(Vector<double>(prod(thirds, thirds.row(0)))) << ' ' << sumsqval(x);
  out << " sines=" << hash_of(Vector<float>(sin(x)));
#ifdef __SANITIZE_THREAD__
  out << " threads=" << clvsip::cpu_threads(); // the sanitizer has threads of its own
#else
  out << " threads=" << count_threads() - emulators_threads;
#endif
  return out.str();
}

std::string compute_in_child()
{
  auto const parents = digest();
  if (pid_t const child = fork(); child != 0)
  {
    int status = 0;
    waitpid(child, &status, 0);
    return (status == 0 && digest() == parents ? "child agrees," : "child differs,") +
           parents.substr(parents.rfind(' '));
  }
  alarm(60);
  _exit(digest() == parents ? 0 : 1);
}

std::string count_allocations()
{
  long count = 0;
  for (length_type const n : {16, 1024, 16'000})
  {
    Vector<float> const a(n, 1.F);
    Vector<float> y(n, 0.F);
    Index<1> at;
    auto const statements = [&] {
      y = a + a;
      y += 2.F * sin(a) + sumval(a) + dot(a, y) + maxval(y, at);
    };
    statements();
    count -= allocations;
    statements();
    count += allocations;
  }
  return "allocations=" + std::to_string(count);
}

/// A vector and an expression on it are made by one thread, and ended by either, at once.
std::string hand_over()
{
  int wrong = 0;
  auto const round = [&](bool vector_leaves) {
    auto vector = std::make_unique<Vector<float>>(16, 1.F);
    auto twice = std::make_unique<decltype(*vector + *vector)>(*vector + *vector);
    auto const use = [&] {
      for (int n = 0; n != 100; ++n)
        wrong += sumval(*twice + *twice) != 64;
      twice.reset();
    };
    auto other = std::async(std::launch::async, [&] { vector_leaves ? vector.reset() : use(); });
    vector_leaves ? use() : vector.reset();
    other.get();
  };
  round(true);
  round(false);
  long const before = allocations - deallocations;
  for (int n = 0; n != 2000; ++n)
    round(n % 2 == 0);
  long const leaked = allocations - deallocations - before;
  return "wrong=" + std::to_string(wrong) + " leaked=" + std::to_string(leaked);
}

void transform_once(length_type length)
{
  Vector<cscalar_f> x(length, 1.F);
  Fft<const_Vector, cscalar_f, cscalar_f, fft_fwd, by_reference>(length, 1)(x);
  x.get(0);
}

/// What the allocator has handed out, in MiB.
std::string memory_in_use()
{
  auto const totals = mallinfo2();
  return std::to_string((totals.uordblks + totals.hblkhd) >> 20U);
}

std::string transform_many_lengths()
{
  for (length_type length = 20'000; length != 20'500; ++length)
    transform_once(length);
  return memory_in_use();
}

std::string leave_threads_idle()
{
  test::Crew threads(4);
  for (int turn = 0; turn != 4; ++turn)
    threads.run([&](int thread) {
      if (thread == turn)
        transform_once(1'000'003);
    });
  return memory_in_use();
}

/// Other threads plan transforms, and work on a block that the children use too.
std::string fork_among_threads()
{
  Matrix<float> shared(3, 40'000, 1.F);
  auto const repeat = [](auto const& work) {
    return std::jthread([work](std::stop_token const& stop) {
      for (length_type n = 0; !stop.stop_requested(); ++n)
        work(n);
    });
  };
  auto const planner = repeat([](length_type n) { transform_once(65 + n % 3000); });
  auto const writer = repeat([&](length_type) { shared.row(0) = sin(shared.row(1)); });

  int failures = 0;
  for (int n = 0; n != 100; ++n)
    if (pid_t const child = fork(); child != 0)
    {
      int status = 0;
      waitpid(child, &status, 0);
      failures += status != 0;
    }
    else
    {
      alarm(20);
      transform_once(60);
      shared.row(2) += shared.row(1);
      _exit(sumval(shared.row(2)) == 80'000 ? 0 : 1);
    }
  return "failures=" + std::to_string(failures);
}

} // namespace

[[gnu::noinline]] void* operator new(std::size_t size)
{
  ++allocations;
  if (void* const memory = std::malloc(size))
    return memory;
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept
{
  deallocations += memory != nullptr;
  std::free(memory);
}

void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }

int main(int argc, char** argv)
try
{
  std::map<std::string, std::string (*)()> const scenarios{
      {"digest", digest},           {"fork", compute_in_child},
      {"small", count_allocations}, {"lengths", transform_many_lengths},
      {"idle", leave_threads_idle}, {"forks", fork_among_threads},
      {"handover", hand_over}};
  vsipl const library(argc, argv);
  std::cout << scenarios.at(argc == 2 ? argv[1] : "")() << '\n';
}
catch (std::exception const& error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
