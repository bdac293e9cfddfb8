// What a programmer writes with no library. The length is not known to the compiler.

#include "peers/host/module.hpp"
#include "peers/peer.hpp"

namespace versus
{
namespace
{

measure::Run set_up_loop(measure::Problem const& problem)
{
  auto const add = [](std::size_t size, float* y, float const* a, float const* b) {
    for (std::size_t i = 0; i != size; ++i)
      y[i] = a[i] + b[i];
  };
  auto const multiply_add = []<typename T>(std::size_t size, T* y, T const* a, T const* b,
                                           T const* c) {
    for (std::size_t i = 0; i != size; ++i)
      y[i] = a[i] * b[i] + c[i];
  };

  using measure::Operation;
  switch (problem.work.operation)
  {
  case Operation::add: return on_arrays<float, 0, 1>(problem, add);
  case Operation::multiply_add: return on_arrays<float, 0, 1, 2>(problem, multiply_add);
  case Operation::complex_multiply_add:
    return on_arrays<std::complex<float>, 0, 1, 2>(problem, multiply_add);
  default: throw std::logic_error("no loop for this work");
  }
}

Enrolment const loop_enrolment{Peer_id::loop,
                               [] { return peer_of("hand-written, at -O2", set_up_loop); }};

} // namespace
} // namespace versus
