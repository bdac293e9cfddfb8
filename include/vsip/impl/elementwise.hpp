// [math.fns.scalar], [math.fns.elementwise], [math.fns.scalarview] and [math.fns.operators].
#pragma once

#include <vsip/impl/apply.hpp>

#include <algorithm>
#include <cmath>

namespace vsip
{

// The rows of functions.def. Where namespace std has the scalar function we name that one, so that
// a call stays unambiguous under `using namespace vsip; using namespace std;`.

#define VSIP_IMPL_OF_ONE(name, Accepted)                                                           \
  template <typename A>                                                                            \
    requires impl::Accepted<A>                                                                     \
  auto name(A const& a)                                                                            \
  {                                                                                                \
    return impl::apply<impl::fn::name>(a);                                                         \
  }
#define VSIP_IMPL_OF_TWO(name, Accepted)                                                           \
  template <typename A, typename B>                                                                \
    requires impl::Accepted<A, B>                                                                  \
  auto name(A const& a, B const& b)                                                                \
  {                                                                                                \
    return impl::apply<impl::fn::name>(a, b);                                                      \
  }
#define VSIP_IMPL_STD(name, define)                                                                \
  using std::name;                                                                                 \
  define(name, View_operands)
#define VSIP_IMPL_OWN(name, define) define(name, Operands)
#define VSIP_IMPL_NONE(name, define)

#define UNARY(name, scalars, ...) VSIP_IMPL_##scalars(name, VSIP_IMPL_OF_ONE)
#define BINARY(name, scalars, ...) VSIP_IMPL_##scalars(name, VSIP_IMPL_OF_TWO)
#include <vsip/impl/ir/functions.def>

#undef VSIP_IMPL_OF_ONE
#undef VSIP_IMPL_OF_TWO
#undef VSIP_IMPL_STD
#undef VSIP_IMPL_OWN
#undef VSIP_IMPL_NONE

// std::max would win for two views of one type, and has no form for scalars of two types.
// The pack leaves max<int>(a, b) to std::max.
#define VSIP_IMPL_EXTREMUM(name)                                                                   \
  template <impl::View V>                                                                          \
  auto name(V const& a, V const& b)                                                                \
  {                                                                                                \
    return impl::apply<impl::fn::name>(a, b);                                                      \
  }                                                                                                \
  template <int&..., impl::Number A, impl::Number B>                                               \
    requires(!std::is_same_v<A, B>)                                                                \
  auto name(A const& a, B const& b)                                                                \
  {                                                                                                \
    return impl::apply<impl::fn::name>(a, b);                                                      \
  }
VSIP_IMPL_EXTREMUM(max)
VSIP_IMPL_EXTREMUM(min)
#undef VSIP_IMPL_EXTREMUM

// Functions that are made of others.

#define VSIP_IMPL_COMPOUND_2(name, ...)                                                            \
  template <typename A, typename B>                                                                \
    requires impl::Operands<A, B>                                                                  \
  auto name(A const& a, B const& b)                                                                \
  {                                                                                                \
    return __VA_ARGS__;                                                                            \
  }
#define VSIP_IMPL_COMPOUND_3(name, ...)                                                            \
  template <typename A, typename B, typename C>                                                    \
    requires impl::Operands<A, B, C>                                                               \
  auto name(A const& a, B const& b, C const& c)                                                    \
  {                                                                                                \
    return __VA_ARGS__;                                                                            \
  }

namespace impl
{

template <typename A, typename B>
auto larger(A const& a, B const& b)
{
  return apply<fn::max>(a, b);
}

template <typename A, typename B>
auto smaller(A const& a, B const& b)
{
  return apply<fn::min>(a, b);
}

template <Term Condition, Term A, Term B>
auto select_term(Condition condition, A a, B b)
{
  using Common = typename Mixed_type<A, B>::type;
  return combine<fn::select>("ite", cast_term<bool>(std::move(condition)),
                             cast_term<Common>(std::move(a)), cast_term<Common>(std::move(b)));
}

} // namespace impl

VSIP_IMPL_COMPOUND_2(maxmg, impl::larger(vsip::mag(a), vsip::mag(b)))
VSIP_IMPL_COMPOUND_2(minmg, impl::smaller(vsip::mag(a), vsip::mag(b)))
VSIP_IMPL_COMPOUND_2(maxmgsq, impl::larger(vsip::magsq(a), vsip::magsq(b)))
VSIP_IMPL_COMPOUND_2(minmgsq, impl::smaller(vsip::magsq(a), vsip::magsq(b)))
VSIP_IMPL_COMPOUND_3(am, vsip::mul(vsip::add(a, b), c))
VSIP_IMPL_COMPOUND_3(ma, vsip::add(vsip::mul(a, b), c))
VSIP_IMPL_COMPOUND_3(msb, vsip::sub(vsip::mul(a, b), c))
VSIP_IMPL_COMPOUND_3(sbm, vsip::mul(vsip::sub(a, b), c))
VSIP_IMPL_COMPOUND_3(expoavg, vsip::add(vsip::mul(a, b), vsip::mul(vsip::sub(1, a), c)))
VSIP_IMPL_COMPOUND_3(ite, impl::present(impl::select_term(impl::term_of(a), impl::term_of(b),
                                                          impl::term_of(c))))
#undef VSIP_IMPL_COMPOUND_2
#undef VSIP_IMPL_COMPOUND_3

#define VSIP_IMPL_UNARY_OPERATOR(symbol, name)                                                     \
  template <impl::View A>                                                                          \
  auto operator symbol(A const& a)                                                                 \
  {                                                                                                \
    return impl::apply<impl::fn::name>(a);                                                         \
  }
// Forwarding both operands in one overload would refuse a bit-field or a packed member.
#define VSIP_IMPL_BINARY_OPERATOR(symbol, name)                                                    \
  template <typename A, typename B>                                                                \
    requires impl::View_operands<A, B>                                                             \
  auto operator symbol(A const& a, B const& b)                                                     \
  {                                                                                                \
    return impl::apply<impl::fn::name>(a, b);                                                      \
  }                                                                                                \
  template <impl::Expiring A, typename B>                                                          \
    requires impl::Operands<A, B>                                                                  \
  auto operator symbol(A&& a, B const& b)                                                          \
  {                                                                                                \
    return impl::apply<impl::fn::name>(std::forward<A>(a), b);                                     \
  }                                                                                                \
  template <typename A, impl::Expiring B>                                                          \
    requires impl::Operands<A, B>                                                                  \
  auto operator symbol(A const& a, B&& b)                                                          \
  {                                                                                                \
    return impl::apply<impl::fn::name>(a, std::forward<B>(b));                                     \
  }                                                                                                \
  template <impl::Expiring A, impl::Expiring B>                                                    \
  auto operator symbol(A&& a, B&& b)                                                               \
  {                                                                                                \
    return impl::apply<impl::fn::name>(std::forward<A>(a), std::forward<B>(b));                    \
  }
VSIP_IMPL_UNARY_OPERATOR(-, neg)
VSIP_IMPL_UNARY_OPERATOR(!, lnot)
VSIP_IMPL_UNARY_OPERATOR(~, bnot)
VSIP_IMPL_BINARY_OPERATOR(+, add)
VSIP_IMPL_BINARY_OPERATOR(-, sub)
VSIP_IMPL_BINARY_OPERATOR(*, mul)
VSIP_IMPL_BINARY_OPERATOR(/, div)
VSIP_IMPL_BINARY_OPERATOR(==, eq)
VSIP_IMPL_BINARY_OPERATOR(!=, ne)
VSIP_IMPL_BINARY_OPERATOR(<, lt)
VSIP_IMPL_BINARY_OPERATOR(<=, le)
VSIP_IMPL_BINARY_OPERATOR(>, gt)
VSIP_IMPL_BINARY_OPERATOR(>=, ge)
VSIP_IMPL_BINARY_OPERATOR(&&, land)
VSIP_IMPL_BINARY_OPERATOR(||, lor)
VSIP_IMPL_BINARY_OPERATOR(&, band)
VSIP_IMPL_BINARY_OPERATOR(|, bor)
VSIP_IMPL_BINARY_OPERATOR(^, bxor)
#undef VSIP_IMPL_UNARY_OPERATOR
#undef VSIP_IMPL_BINARY_OPERATOR

} // namespace vsip
