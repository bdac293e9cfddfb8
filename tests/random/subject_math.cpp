// Assignments and reductions.

#include "random/subject.hpp"

#include <clvsip/arrays.hpp>
#include <vsip/math.hpp>
#include <vsip/signal.hpp>

namespace test::random
{

using namespace vsip;

template <int Rank>
void Subject::assign(Assign const& s)
{
  auto target = whole<Rank>(s.target);
  auto const source = [&](int n) { return whole<Rank>(s.sources[n]); };
  Sample const a(s.a);
  Sample const b(s.b);
  switch (s.form)
  {
  case Form::fill:
    if (s.target.part == Part::whole)
      target = b;
    else
      part<Rank>(s.target) = b.real();
    break;
  case Form::copy: target = source(0); break;
  case Form::affine: target = a * source(0) + b; break;
  case Form::blend: target = a * source(0) + b * source(1); break;
  case Form::multiply: target = a * source(0) * source(1); break;
  case Form::accumulate: target += a * source(0); break;
  case Form::magnitude: part<Rank>(s.target) = mag(source(0)); break;
  case Form::functor: target = unary([=](Sample v) { return a * v + b; }, source(0)); break;
  case Form::running_sum: cumsum<row>(a * source(0), target); break;
  case Form::swapped: target = a * freqswap(source(0)); break;
  case Form::centred:
    target = a * source(0) + clvsip::broadcast(clvsip::mean_all(source(1)), target);
    break;
  case Form::real_affine:
    part<Rank>(s.target) = a.real() * part<Rank>(s.sources[0]) + b.real();
    break;
  default: break;
  }
}

void Subject::apply(Assign const& s)
{
  auto const matrix = [&](int n) { return window(s.sources[n]); };
  auto const vector = [&] { return line(s.sources[1]); };
  Sample const a(s.a);
  switch (s.form)
  {
  case Form::stencil: window(s.target) = a * (matrix(0) + matrix(1) + matrix(2) + matrix(3)); break;
  case Form::times_rows: window(s.target) = a * vmmul<row>(vector(), matrix(0)); break;
  case Form::times_columns: window(s.target) = a * vmmul<col>(vector(), matrix(0)); break;
  case Form::product: line(s.target) = a * prod(matrix(0), vector()); break;
  default: s.target.is_line ? assign<1>(s) : assign<2>(s);
  }
}

template <int Rank>
void Subject::keep(Keep const& s)
{
  assign_kept_ = [this, kept = Sample(s.a) * whole<Rank>(s.x) + Sample(s.b) * whole<Rank>(s.y)](
                     View const& target) { whole<Rank>(target) = kept; };
}

void Subject::apply(Keep const& s) { s.x.is_line ? keep<1>(s) : keep<2>(s); }

template <int Rank>
void Subject::reduce(Reduce const& s)
{
  auto const values = whole<Rank>(s.source);
  if (!s.finds_peak)
    return observed_.assign(1, meanval(values));
  Index<Rank> at;
  observed_.emplace_back(std::sqrt(maxmgsqval(values, at)));
  if constexpr (Rank == 1)
    observed_.emplace_back(std::abs(values.get(at[0])));
  else
    observed_.emplace_back(std::abs(values.get(at[0], at[1])));
}

void Subject::apply(Reduce const& s) { s.source.is_line ? reduce<1>(s) : reduce<2>(s); }

} // namespace test::random
