// Statements as text. A range is {first, step, count}, and `flat` is a block as one Vector.

#include "random/program.hpp"

#include <fmt/core.h>

namespace test::random
{
namespace
{

using fmt::format;

template <typename Enum>
char const* word(Enum value, std::initializer_list<char const*> words)
{
  return words.begin()[static_cast<int>(value)];
}

std::string text(Value v) { return format("({:.3g}, {:.3g})", v.real(), v.imag()); }
std::string text(Shape const& s) { return format("{} x {}", s.rows, s.columns); }
std::string text(Range const& r) { return format("{{{}, {}, {}}}", r.first, r.step, r.count); }

std::string text(View const& v)
{
  return format("b{}{}{}){}{}", v.block, v.is_line ? ".flat(" : "(" + text(v.rows) + ", ",
                text(v.columns), v.is_transposed ? ".transpose()" : "",
                word(v.part, {"", ".real()", ".imag()"}));
}

/// In terms of the scalars a and b, and the sources x, y, z and w.
char const* pattern_of(Form form)
{
  switch (form)
  {
  case Form::fill: return "{b}";
  case Form::copy: return "{x}";
  case Form::affine: return "{a} * {x} + {b}";
  case Form::blend: return "{a} * {x} + {b} * {y}";
  case Form::multiply: return "{a} * {x} * {y}";
  case Form::accumulate: return "{a} * {x}";
  case Form::stencil: return "{a} * ({x} + {y} + {z} + {w})";
  case Form::times_rows: return "{a} * vmmul<row>({y}, {x})";
  case Form::times_columns: return "{a} * vmmul<col>({y}, {x})";
  case Form::real_affine: return "real{a} * {x} + real{b}";
  case Form::magnitude: return "mag({x})";
  case Form::functor: return "unary(v -> {a} * v + {b}, {x})";
  case Form::running_sum: return "cumsum<row>({a} * {x})";
  case Form::swapped: return "{a} * freqswap({x})";
  case Form::centred: return "{a} * {x} + broadcast(mean_all({y}))";
  case Form::product: break;
  }
  return "{a} * prod({x}, {y})";
}

std::string text(Assign const& s)
{
  auto const source = [&](std::size_t n) { return n < s.sources.size() ? text(s.sources[n]) : ""; };
  return text(s.target) + (s.form == Form::accumulate ? " += " : " = ") +
         format(fmt::runtime(pattern_of(s.form)), fmt::arg("a", text(s.a)),
                fmt::arg("b", text(s.b)), fmt::arg("x", source(0)), fmt::arg("y", source(1)),
                fmt::arg("z", source(2)), fmt::arg("w", source(3)));
}

std::string text(Keep const& s)
{
  return format("auto kept = {} * {} + {} * {}", text(s.a), text(s.x), text(s.b), text(s.y));
}

std::string text(Assign_kept const& s) { return text(s.target) + " = kept"; }

std::string text(Transform const& s)
{
  auto const name = format("{}fft{}", s.is_inverse ? "i" : "",
                           s.source.is_line ? "" : word(s.along, {"m<row>", "m<col>", "2"}));
  return s.is_by_value ? format("{} = {}({})", text(s.target), name, text(s.source))
                       : format("{}({}, {})", name, text(s.source), text(s.target));
}

std::string text(Convolve const& s)
{
  return format("{} = ifftm<row>(vmmul<row>({}, fftm<row>({})))", text(s.target), text(s.weights),
                text(s.source));
}

std::string text(Filter const& s)
{
  return format(
      "{}_{}_by_{}{}{}({}, {})", word(s.design.kind, {"fir", "iir", "convolution"}), s.design.size,
      s.design.decimation, s.design.number == 0 ? "" : format("[{}]", s.design.number),
      word(s.before, {"", ".reset()", ".replace_by_copy()"}), text(s.source), text(s.target));
}

std::string text(Reduce const& s)
{
  return format("observe {}({})", s.finds_peak ? "maxmgsqval" : "meanval", text(s.source));
}

std::string text(Get const& s)
{
  return format("observe each {}{}(i)", text(s.line), s.is_by_reference ? "" : ".get");
}

std::string text(Put const& s)
{
  return format("each {}{}", text(s.line), s.is_by_reference ? "(i) = noise" : ".put(i, noise)");
}

std::string text(Take_reference const& s)
{
  return format("auto{}* p{} = &{}(0)", s.is_const ? " const" : "", s.slot, text(s.line));
}

std::string text(Use_reference const& s)
{
  return format("observe each p{}[i]{}", s.slot, s.addend ? " += " + text(*s.addend) : "");
}

std::string text(End_references const& s) { return format("end_references(b{})", s.block); }

std::string text(Open_data const& s)
{
  return format("dda::Data<{}{}> data{}({}), and {} it", word(s.policy, {"in", "out", "inout"}),
                s.copies ? " | copy" : "", s.slot, text(s.window),
                s.policy == Policy::out ? "write" : "observe");
}

std::string text(Read_data const& s) { return format("observe data{}", s.slot); }

std::string text(Write_data const& s)
{
  return format("write the first row of data{}{}", s.slot, s.syncs_out ? ", and sync_out()" : "");
}

std::string text(Close_data const& s) { return format("data{} ends", s.slot); }

std::string text(Create const& s)
{
  return format("Matrix b{}({}{})", s.block, text(s.shape),
                s.initial ? ", " + text(*s.initial) : "");
}

std::string text(Bind const& s)
{
  return format("{}b{}{}({}, noise in {} memory)", s.creates ? "Dense " : "", s.block,
                s.creates ? "" : ".rebind", text(s.shape),
                word(s.memory, {"array", "split", "pinned"}));
}

std::string text(Drop const& s) { return format("b{} ends", s.block); }

std::string text(Release const& s)
{
  return format("b{}.release{}({})", s.block, s.is_async ? "_async" : "", s.update);
}

std::string text(Refill const& s) { return format("write the user memory of b{}", s.block); }
std::string text(Admit const& s) { return format("b{}.admit({})", s.block, s.update); }
std::string text(Flush const&) { return "flush()"; }

} // namespace

std::string listing(Action const& action)
{
  return std::visit([](auto const& statement) { return text(statement); }, action);
}

} // namespace test::random
