// Times the standard's solvers, and prod on the CPU, beside LAPACK and the BLAS called directly in
// the value's precision. It fails if two results disagree.
// Usage: solvers [--small] [lud] [chold] [qrd] [svd] [svd_vectors] [prod]

#include "measure/text.hpp"

#include <clvsip/control.hpp>
#include <vsip/initfin.hpp>
#include <vsip/math.hpp>
#include <vsip/solvers.hpp>

#include <fmt/format.h>

#include <chrono>
#include <random>
#include <thread>

using namespace vsip;

#define ROUTINE(name, complex_name)                                                                \
  extern "C" void s##name##_(), d##name##_(), c##complex_name##_(), z##complex_name##_();          \
  constexpr std::array name{s##name##_, d##name##_, c##complex_name##_, z##complex_name##_};
ROUTINE(gels, gels)
ROUTINE(gemm, gemm)
ROUTINE(gesdd, gesdd)
ROUTINE(gesv, gesv)
ROUTINE(posv, posv)

extern "C" {
[[gnu::weak]] void openblas_set_num_threads(int);
[[gnu::weak]] char* openblas_get_config();
}

namespace
{

template <typename T>
using Real = decltype(std::abs(T()));
template <typename T>
constexpr bool is_complex = !std::is_same_v<T, Real<T>>;

/// Passes scalars by reference, and then the lengths of up to two strings.
template <typename T>
void call(std::array<void (*)(), 4> const& routines, auto const&... arguments)
{
  auto const address = []<typename A>(A const& argument) -> void const* {
    if constexpr (requires { argument.data(); })
      return argument.data();
    else
      return &argument;
  };
  using Function = void(decltype(address(arguments))..., std::size_t, std::size_t);
  // A compiler that saw the routine's declared type would drop the arguments.
  auto* const volatile routine =
      routines.at(2 * is_complex<T> + (sizeof(Real<T>) == sizeof(double)));
  reinterpret_cast<Function*>(routine)(address(arguments)..., 1, 1);
}

/// The same values for each side. OpenBLAS 0.3.21 may read a column beyond them.
template <typename T>
struct Operand
{
  Operand(int rows, int columns) : view(rows, columns), by_columns(view.size() + rows)
  {
    std::mt19937 engine(rows + columns);
    std::uniform_real_distribution<Real<T>> uniform(-1, 1);
    for (int i = 0; i != rows; ++i)
      for (int j = 0; j != columns; ++j)
        if constexpr (is_complex<T>)
          put(i, j, {uniform(engine), uniform(engine)});
        else
          put(i, j, uniform(engine));
  }

  void put(int i, int j, T value)
  {
    view.put(i, j, value);
    by_columns[i + j * view.size(0)] = value;
  }

  Matrix<T> view;
  std::vector<T> by_columns;
};

double seconds_for_each_case = 0.1;

/// On one thread, it leaves out the time that other programs take.
double now()
{
  timespec time{};
  clock_gettime(clvsip::cpu_threads() == 1 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &time);
  return double(time.tv_sec) + 1e-9 * double(time.tv_nsec);
}

/// The least time of a call, over batches that are long enough for the clock.
double best_seconds(auto const& work)
{
  auto const end = now() + seconds_for_each_case / 4;
  double best = HUGE_VAL;
  for (int calls = 1, batches = 0; batches < 2 || now() < end; ++batches)
  {
    auto const start = now();
    for (int n = 0; n != calls; ++n)
      work();
    auto const taken = now() - start;
    best = std::min(best, taken / calls);
    calls *= taken < 200e-6 ? 2 : 1;
  }
  return best;
}

/// Each side returns one value of its result.
std::string contest(auto const& ours, auto const& direct)
{
  if (std::abs(ours() - direct()) > 0.02 * std::abs(ours()))
    throw std::runtime_error("the two results differ");
  double our_time = HUGE_VAL;
  double direct_time = HUGE_VAL;
  for (int round = 0; round != 2; ++round)
  {
    direct_time = std::min(direct_time, best_seconds(direct));
    // OpenBLAS's threads spin for a while after their work.
    if (clvsip::cpu_threads() > 1)
      std::this_thread::sleep_for(std::chrono::duration<double>(2 * seconds_for_each_case));
    our_time = std::min(our_time, best_seconds(ours));
  }
  return fmt::format("{} ({:.2f})", measure::rounded(our_time * 1e6), direct_time / our_time);
}

/// A decomposition, and a solve with one right-hand side. LAPACK overwrites its arguments, so its
/// time includes copying them.
template <typename T>
std::string time_solver(std::string const& name, int m, int n)
{
  Operand<T> a(m, n);
  Operand<T> const b(m, 1);
  Matrix<T> const x(n, 1);
  auto factors = a.by_columns;
  auto solution = b.by_columns;
  std::vector<int> swaps(n);
  std::vector<T> work(std::size_t{128} * (m + n));
  int status = 0;
  auto const against = [&](auto const& ours, auto const& direct) {
    return contest([&] { return ours() ? x.get(0, 0) : T(); },
                   [&] {
                     factors = a.by_columns;
                     solution = b.by_columns;
                     direct();
                     return solution[0];
                   });
  };

  if (name == "lud")
  {
    lud<T, by_reference> lu(n);
    return against([&] { return lu.decompose(a.view) && lu.template solve<mat_ntrans>(b.view, x); },
                   [&] { call<T>(gesv, n, 1, factors, n, swaps, solution, n, status); });
  }
  if (name == "qrd")
  {
    qrd<T, by_reference> qr(m, n, qrd_saveq1);
    return against([&] { return qr.decompose(a.view) && qr.lsqsol(b.view, x); },
                   [&] {
                     call<T>(gels, 'N', m, n, 1, factors, m, solution, m, work, int(work.size()),
                             status);
                   });
  }
  for (int i = 0; i != n; ++i)
    a.put(i, i, Real<T>(2 * std::sqrt(n) + 1));
  chold<T, by_reference> cholesky(lower, n);
  return against([&] { return cholesky.decompose(a.view) && cholesky.solve(b.view, x); },
                 [&] { call<T>(posv, 'L', n, 1, factors, n, solution, n, status); });
}

template <typename T>
std::string time_svd(bool has_vectors, int m, int n)
{
  Operand<T> const a(m, n);
  auto const storage = has_vectors ? svd_uvpart : svd_uvnos;
  svd<T, by_reference> ours(m, n, storage, storage);
  Vector<Real<T>> const our_values(n);

  auto const size = a.view.size();
  std::vector<T> factors, u(size + m), v(size + m), work(5 * size + std::size_t{256} * (m + n));
  std::vector<Real<T>> values(n), real_work(8 * size);
  std::vector<int> integer_work(std::size_t{8} * n);
  int status = 0;
  auto const direct = [&](auto const&... rest) {
    factors = a.by_columns;
    call<T>(gesdd, has_vectors ? 'S' : 'N', m, n, factors, m, values, u, m, v, n, work,
            int(work.size()), rest..., integer_work, status);
    return values[0];
  };
  return contest([&] { return ours.decompose(a.view, our_values) ? our_values.get(0) : 0; },
                 [&] { return is_complex<T> ? direct(real_work) : direct(); });
}

/// Of an m x n and an n x m matrix.
template <typename T>
std::string time_product(int m, int n)
{
  Operand<T> const a(m, n);
  Operand<T> const b(n, m);
  Matrix<T> c(m, m);
  std::vector<T> result(c.size());
  return contest(
      [&] {
        c = prod(a.view, b.view);
        return c.get(0, 0);
      },
      [&] {
        call<T>(gemm, 'N', 'N', m, m, n, T(1), a.by_columns, m, b.by_columns, n, T(0), result, m);
        return result[0];
      });
}

template <typename T>
std::string cell(std::string const& name, int m, int n)
{
  if (name == "prod")
    return time_product<T>(m, n);
  return name.starts_with("svd") ? time_svd<T>(name != "svd", m, n) : time_solver<T>(name, m, n);
}

} // namespace

int main(int argc, char** argv)
try
{
  measure::Words const known{"lud", "chold", "qrd", "svd", "svd_vectors", "prod"};
  measure::Words names(argv + 1, argv + argc);
  std::vector<std::pair<int, int>> shapes{{16, 16},   {32, 32},   {64, 64},     {128, 128},
                                          {256, 256}, {512, 512}, {1024, 1024}, {500, 100}};
  if (std::erase(names, "--small") != 0)
  {
    shapes = {{16, 16}, {70, 70}, {50, 10}};
    seconds_for_each_case = 0;
  }
  for (auto const& name : names)
    if (std::ranges::count(known, name) == 0)
      throw std::runtime_error(fmt::format("{} is not one of: {}", name, fmt::join(known, ", ")));

  vsipl const library;
  clvsip::Scoped_backend const on_host(clvsip::Backend::cpu);
  if (openblas_set_num_threads)
    openblas_set_num_threads(clvsip::cpu_threads());
  fmt::print("Threads: {}. LAPACK: {}.\n\nMicroseconds, and in brackets the speed as a multiple of "
             "the direct call's.\n\n",
             clvsip::cpu_threads(), openblas_get_config ? openblas_get_config() : "not OpenBLAS");

  std::vector<measure::Words> rows{{"Work", "float", "double", "complex float", "complex double"}};
  for (auto const& name : names.empty() ? known : names)
    for (auto const& [m, n] : shapes)
      if (m == n || (name != "lud" && name != "chold"))
        rows.push_back({fmt::format("{}, {} x {}", name, m, n), cell<float>(name, m, n),
                        cell<double>(name, m, n), cell<complex<float>>(name, m, n),
                        cell<complex<double>>(name, m, n)});
  fmt::print("{}", measure::table(rows));
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "solvers: %s\n", error.what());
  return 1;
}
