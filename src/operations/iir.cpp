// Iir: second-order sections in transposed direct form II.

#include <vsip/impl/signal/iir.hpp>

namespace vsip::impl
{

template <typename W>
Iir_cascade<W>::Iir_cascade(Packed<2, W> const& b, Packed<2, W> const& a)
{
  auto const count = b.sizes()[0];
  if (b.sizes()[1] != 3 || a.sizes() != Sizes<2>{count, 2})
    reject("Iir", "B is " + to_string(shape_of(b.sizes())) + " and A is " +
                      to_string(shape_of(a.sizes())) +
                      ", but M sections need M x 3 and M x 2. Leave the leading 1 out of A.");
  sections_.reserve(count);
  for (index_type m = 0; m != count; ++m)
  {
    auto const above = b.values().subspan(3 * m);
    auto const below = a.values().subspan(2 * m);
    sections_.push_back({above[0], above[1], above[2], below[0], below[1]});
  }
}

template <typename W>
void Iir_cascade<W>::filter(std::span<W> samples)
{
  // With the sections innermost, the processor overlaps their recurrences.
  for (auto& sample : samples)
  {
    W x = sample;
    for (auto& [b0, b1, b2, a1, a2, state] : sections_)
    {
      W const y = b0 * x + state[0];
      state = {b1 * x - a1 * y + state[1], b2 * x - a2 * y};
      x = y;
    }
    sample = x;
  }
}

template <typename W>
void Iir_cascade<W>::reset()
{
  for (auto& section : sections_)
    section.state = {};
}

template class Iir_cascade<double>;
template class Iir_cascade<complex<double>>;

} // namespace vsip::impl
