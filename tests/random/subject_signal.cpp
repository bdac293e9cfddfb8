// Transforms and filters.

#include "random/subject.hpp"

#include <clvsip/control.hpp>
#include <vsip/signal.hpp>

namespace test::random
{
namespace
{

using namespace vsip;

/// On a device, the constructor would compile a kernel that the program may never run.
template <typename Plan>
Plan make(auto const&... arguments)
{
  clvsip::Scoped_backend const scope(clvsip::Backend::cpu);
  return Plan(arguments...);
}

template <typename T>
Vector<T> taps_for(Design const& design)
{
  auto const values = design.taps();
  Vector<T> taps(design.size);
  for (int i = 0; i != design.size; ++i)
    if constexpr (std::is_same_v<T, Sample>)
      taps(i) = Sample(values[i]);
    else
      taps(i) = static_cast<T>(values[i].real());
  return taps;
}

Iir<Sample> iir_for(Design const& design)
{
  Matrix<Sample> sections(design.size, 5);
  for (int i = 0; i != design.size; ++i)
    for (int j = 0; j != 5; ++j)
      sections(i, j) = Sample(design.section(i)[j]);
  return make<Iir<Sample>>(sections(whole_domain, Domain<1>(3)),
                           sections(whole_domain, Domain<1>(3, 1, 2)), design.length);
}

} // namespace

template <typename Plan>
void Subject::run_transform(Transform const& s, auto source, auto target, auto const& domain)
{
  std::any own;
  auto* holder = &own;
  if (s.keeps_plan)
  {
    std::scoped_lock const lock(objects_mutex_);
    holder = &plans_[{typeid(Plan), domain.size(), s.scale, std::this_thread::get_id()}];
  }
  if (!holder->has_value())
    *holder = make<Plan>(domain, s.scale);

  auto const& plan = std::any_cast<Plan const&>(*holder);
  if constexpr (requires { plan(source, target); })
    plan(source, target);
  else
    target = plan(source);
}

template <int Direction, return_mechanism_type Mechanism>
void Subject::transform(Transform const& s)
{
  auto const shape = s.source.shape();
  if (shape.is_line)
    return run_transform<Fft<Vector, Sample, Sample, Direction, Mechanism>>(
        s, line(s.source), line(s.target), Domain<1>(shape.columns));
  auto const source = window(s.source);
  auto const target = window(s.target);
  auto const domain = domain_of(shape);
  if (s.along == Along::rows)
    run_transform<Fftm<Sample, Sample, row, Direction, Mechanism>>(s, source, target, domain);
  else if (s.along == Along::columns)
    run_transform<Fftm<Sample, Sample, col, Direction, Mechanism>>(s, source, target, domain);
  else
    run_transform<Fft<Matrix, Sample, Sample, Direction, Mechanism>>(s, source, target, domain);
}

template <typename In, typename Out>
void Subject::transform_real(Transform const& s, Shape const& real_shape)
{
  if (real_shape.is_line)
    return run_transform<Fft<Vector, In, Out, 0, by_reference>>(
        s, view_of<1, In>(s.source), view_of<1, Out>(s.target), Domain<1>(real_shape.columns));
  auto const source = view_of<2, In>(s.source);
  auto const target = view_of<2, Out>(s.target);
  auto const domain = domain_of(real_shape);
  if (s.along == Along::rows)
    run_transform<Fftm<In, Out, row, fft_fwd, by_reference>>(s, source, target, domain);
  else
    run_transform<Fftm<In, Out, col, fft_fwd, by_reference>>(s, source, target, domain);
}

void Subject::apply(Transform const& s)
{
  if (s.source.part != Part::whole)
    transform_real<float, Sample>(s, s.source.shape());
  else if (s.target.part != Part::whole)
    transform_real<Sample, float>(s, s.target.shape());
  else if (s.is_by_value)
    s.is_inverse ? transform<fft_inv, by_value>(s) : transform<fft_fwd, by_value>(s);
  else
    s.is_inverse ? transform<fft_inv, by_reference>(s) : transform<fft_fwd, by_reference>(s);
}

void Subject::apply(Convolve const& s)
{
  auto const domain = domain_of(s.source.shape());
  auto const forward = make<Fftm<Sample, Sample, row, fft_fwd>>(domain, 1.F);
  auto const inverse = make<Fftm<Sample, Sample, row, fft_inv>>(domain, s.scale);
  window(s.target) = inverse(vmmul<row>(line(s.weights), forward(window(s.source))));
}

template <typename T>
Subject::Any_filter Subject::filter_for(Design const& design)
{
  auto const runner_of = [this]<typename Kind>(Kind first) -> Any_filter {
    return [this, filter = std::move(first)](Filter const& s) mutable {
      if constexpr (requires { filter.reset(); })
      {
        if (s.before == Filter::Before::reset)
          filter.reset();
        else if (s.before == Filter::Before::replace_by_copy)
          filter = Kind(filter);
      }
      filter(view_of<1, T>(s.source), view_of<1, T>(s.target));
    };
  };
  if constexpr (std::is_same_v<T, Sample>)
    if (design.kind == Design::Kind::iir)
      return runner_of(iir_for(design));
  if (design.kind == Design::Kind::fir)
    return runner_of(make<Fir<T>>(taps_for<T>(design), design.length, design.decimation));
  return runner_of(make<Convolution<Vector, nonsym, support_full, T>>(
      taps_for<T>(design), Domain<1>(design.length), design.decimation));
}

void Subject::apply(Filter const& s)
{
  auto const& design = s.design;
  Any_filter own;
  auto* filter = &own;
  if (design.kind != Design::Kind::convolution || design.number != 0)
  {
    std::scoped_lock const lock(objects_mutex_);
    filter = &filters_[design];
  }
  if (!*filter)
    *filter = design.is_real ? filter_for<float>(design) : filter_for<Sample>(design);
  (*filter)(s);
}

} // namespace test::random
