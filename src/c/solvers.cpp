// The solvers of <vsip.h>, on the compiled parts of the C++ ones.

#include "c/view.hpp"

#include <vsip/solvers.hpp>

using namespace vsip;
using namespace vsip::impl;
using namespace vsip::impl::c;

namespace vsip::impl::c
{

template <typename Worker, typename Attributes>
struct Decomposition : With_attributes<Worker, Attributes>
{
  /// In C++, Q may be used even after a failure.
  bool has_succeeded = false;
};

} // namespace vsip::impl::c

namespace
{

int status_of(bool has_succeeded) { return has_succeeded ? 0 : 1; }

auto on_host(auto const* matrix) { return host_matrix(in(matrix)); }

template <typename Object>
Object* create_decomposition(decltype(Object::State::attributes) attributes,
                             auto const&... arguments)
{
  return create<Object>(
      typename Object::State{{decltype(Object::State::worker)(arguments...), attributes}});
}

template <typename Matrix>
int decompose(auto const* object, Matrix const* a)
{
  auto& state = state_of(object);
  state.has_succeeded = state.worker.decompose(on_host(a), precision_of<typename Matrix::Value>);
  return status_of(state.has_succeeded);
}

/// The solution has sizes of its own, which may be larger than those of `xb`.
int overwrite(auto const* xb, auto const& solution)
{
  return status_of(solution.values && solution.store_in(out(xb, solution.values->sizes)));
}

int solve_by_qr(auto const& qr, vsip_qrd_prob problem, auto const* xb)
{
  constexpr auto call = "qrd";
  return overwrite(xb, is_covariance(problem) ? qr.solve_covariance(call, on_host(xb))
                                              : qr.solve_least_squares(call, on_host(xb)));
}

int multiply_by_q(auto const& state, vsip_mat_op op, vsip_mat_side side, auto const* xb)
{
  if (state.attributes.Qopt == VSIP_QRD_NOSAVEQ)
    misuse("Q is not stored with VSIP_QRD_NOSAVEQ. Use VSIP_QRD_SAVEQ1 or VSIP_QRD_SAVEQ.");
  auto const product = state.worker.multiply_by_q(meaning(op), meaning(side), on_host(xb));
  return state.has_succeeded ? overwrite(xb, product) : status_of(false);
}

int solve_at_once(auto const* a, vsip_qrd_prob problem, auto const* xb)
try
{
  return solve_by_qr(qr_of("qrd", in(a)), problem, xb);
}
catch (std::bad_alloc const&)
{
  return -1;
}

template <typename Vector>
int solve_toeplitz_system(Vector const* first_row, Vector const* b, Vector const* x)
try
{
  return status_of(
      solve_toeplitz(pack(in(first_row)), pack(in(b)), precision_of<typename Vector::Value>)
          .store_in(out(x)));
}
catch (std::bad_alloc const&)
{
  return -1;
}

} // namespace

#define VSIP_IMPL_LIST "c/solvers.inc"
#include <vsip/impl/c/each_type.h>
