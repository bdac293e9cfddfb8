// Views print as nested lists, a row to a line.
#pragma once

#include <vsip/impl/view.hpp>

#include <ostream>

namespace vsip
{
namespace impl
{

template <typename T>
void print_value(std::ostream& out, T const& value)
{
  if constexpr (Number<T> && sizeof(Real_of<T>) == 1 && !std::is_same_v<T, bool>)
    out << convert<Like<T, int>>(value); // not as characters
  else
    out << value;
}

template <dimension_type D>
void print_value(std::ostream& out, Index<D> const& index)
{
  std::string text;
  for (dimension_type d = 0; d != D; ++d)
    text.append(d == 0 ? "(" : ",").append(std::to_string(index[d]));
  out << text.append(")");
}

/// Prints the part of the view whose leading indices are `fixed`.
template <View V, typename... Indices>
void print_part(std::ostream& out, std::streamsize width, V const& view, Indices... fixed)
{
  constexpr dimension_type d = sizeof...(fixed);
  if constexpr (d == V::dim)
  {
    out.width(width);
    impl::print_value(out, view.get(fixed...));
  }
  else
  {
    constexpr std::array separators{", ", d == 0 ? ",\n " : ",\n  ", ",\n\n "};
    out << '[';
    for (index_type i = 0; i != view.size(d); ++i)
    {
      if (i != 0)
        out << separators[V::dim - 1 - d];
      impl::print_part(out, width, view, fixed..., i);
    }
    out << ']';
  }
}

/// Any view. Taking it by conversion makes a program's own operator<< the better match.
struct Printable
{
  template <View V>
  Printable(V const& any_view)
    : view(&any_view), print([](std::ostream& out, void const* erased) {
        auto const& given = *static_cast<V const*>(erased);
        if constexpr (Term_of<V>::impl_distributed)
          impl::print_part(out, out.width(0), const_view_of(gathered(given.impl_term())));
        else
          impl::print_part(out, out.width(0), given);
      })
  {}

  void const* view;
  void (*print)(std::ostream&, void const*);
};

} // namespace impl

/// The stream's width and precision apply to each value.
inline std::ostream& operator<<(std::ostream& out, impl::Printable printable)
{
  printable.print(out, printable.view);
  return out;
}

} // namespace vsip
