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

template <typename Plan>
void run_transform(Transform const& s, auto source, auto target, auto const& domain)
{
  auto const plan = make<Plan>(domain, s.scale);
  if constexpr (requires { plan(source, target); })
    plan(source, target);
  else
    target = plan(source);
}

Vector<Sample> taps_for(Design const& design)
{
  auto const values = design.taps();
  Vector<Sample> taps(design.size);
  for (int i = 0; i != design.size; ++i)
    taps(i) = Sample(values[i]);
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

template <typename Kind>
auto runner_of(Kind first)
{
  return [filter = std::move(first)](auto source, auto target, Filter::Before before) mutable {
    if (before == Filter::Before::reset)
      filter.reset();
    else if (before == Filter::Before::replace_by_copy)
      filter = Kind(filter);
    filter(source, target);
  };
}

} // namespace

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

void Subject::apply(Filter const& s)
{
  using Full_convolution = Convolution<Vector, nonsym, support_full, Sample>;
  auto const& design = s.design;
  if (design.kind == Design::Kind::convolution)
  {
    make<Full_convolution>(taps_for(design), Domain<1>(design.length),
                           design.decimation)(line(s.source), line(s.target));
    return;
  }
  auto& filter = filters_[design];
  if (!filter && design.kind == Design::Kind::iir)
    filter = runner_of(iir_for(design));
  else if (!filter)
    filter = runner_of(make<Fir<Sample>>(taps_for(design), design.length, design.decimation));
  filter(line(s.source), line(s.target), s.before);
}

} // namespace test::random
