#include "peers/host/module.hpp"

// GCC 12 warns of its own AVX-512 intrinsics, which leave unused lanes undefined.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <Eigen/Core>

namespace versus
{
namespace
{

template <typename T>
auto view(T* data, Eigen::Index size)
{
  using Values = Eigen::ArrayX<std::remove_const_t<T>>;
  using Viewed = std::conditional_t<std::is_const_v<T>, Values const, Values>;
  return Eigen::Map<Viewed, Eigen::Aligned64>(data, size);
}

std::string version()
{
  return std::to_string(EIGEN_WORLD_VERSION) + '.' + std::to_string(EIGEN_MAJOR_VERSION) + '.' +
         std::to_string(EIGEN_MINOR_VERSION);
}

measure::Run set_up(measure::Problem const& problem)
{
  using measure::Operation;
  switch (problem.work.operation)
  {
  case Operation::add:
    return on_arrays<float, 0, 1>(
        problem, [](auto n, auto y, auto a, auto b) { view(y, n) = view(a, n) + view(b, n); });
  case Operation::complex_multiply_add:
    return on_arrays<std::complex<float>, 0, 1, 2>(
        problem, [](auto n, auto y, auto a, auto b, auto c) {
          view(y, n) = view(a, n) * view(b, n) + view(c, n);
        });
  case Operation::sine:
    return on_arrays<float, 0>(problem,
                               [](auto n, auto y, auto x) { view(y, n) = view(x, n).sin(); });
  case Operation::sum:
    return on_arrays<float, 0>(problem, [](auto n, auto y, auto x) { *y = view(x, n).sum(); });
  case Operation::exponential:
    return on_arrays<float, 0>(problem,
                               [](auto n, auto y, auto x) { view(y, n) = view(x, n).exp(); });
  case Operation::logarithm:
    return on_arrays<float, 0>(problem,
                               [](auto n, auto y, auto x) { view(y, n) = (view(x, n) + 2).log(); });
  case Operation::sum_of_squares:
    return on_arrays<float, 0>(problem,
                               [](auto n, auto y, auto x) { *y = view(x, n).square().sum(); });
  default: throw std::logic_error("no Eigen statement for this work");
  }
}

} // namespace
} // namespace versus

constinit versus::Module const versus_module{versus::version, versus::set_up, VERSUS_PEER_FLAGS};
