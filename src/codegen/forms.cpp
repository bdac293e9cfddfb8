#include "codegen/forms.hpp"

#include "ir/types.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace vsip::impl::codegen
{
namespace
{

Type argument_type(Node const& node, Stage const& stage, int index)
{
  return stage.nodes[node.argument[index]].type;
}

/// Integer division must not trap on a CPU device, and must agree with divide() on the host.
std::string_view integer_division_form(Type type)
{
  bool const is_signed = visit_type(type, []<typename T>() { return std::is_signed_v<T>; });
  return is_signed ? "b == 0 ? 0 : b == -1 ? -a : a / (b == 0 || b == -1 ? 1 : b)"
                   : "b == 0 ? 0 : a / (b == 0 ? 1 : b)";
}

std::string_view cast_form(Type from, Type to)
{
  if (to == Type::boolean)
    return "a != 0";
  if (!is_complex(to))
    return "(R)a";
  return is_complex(from) ? "(C)((R)a.x, (R)a.y)" : "(C)((R)a, (R)0)";
}

std::string_view pattern_of(Node const& node, Stage const& stage)
{
  auto const type = argument_type(node, stage, 0);
  if (node.op == Op::div && !is_inexact(type))
    return integer_division_form(type);
  if (node.op == Op::bnot && type == Type::boolean)
    return "!a";
  switch (node.op)
  {
  case Op::cast: return cast_form(type, node.type);
  case Op::select: return "a ? b : c";
  case Op::scale: return "a * b";
  case Op::unscale: return "a / b";
  case Op::wide_magsq: return "(long)a.x * a.x + (long)a.y * a.y";
#define UNARY(name, scalars, accepts, result, host_form, real_form, complex_form)                  \
  case Op::name: return is_complex(type) ? complex_form : real_form;
#define BINARY UNARY
#include <vsip/impl/ir/functions.def>
  default: throw std::logic_error("clVSIP: a leaf has no device form");
  }
}

bool is_word_character(char c)
{
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

} // namespace

std::string_view type_name(Type type)
{
  constexpr std::array names{"uchar",  "char",   "uchar",   "short", "ushort", "int",
                             "uint",   "long",   "ulong",   "float", "double", "char2",
                             "uchar2", "short2", "ushort2", "int2",  "float2", "double2"};
  return names.at(static_cast<std::size_t>(type));
}

std::string function_name(Function_definition const& function)
{
  auto name = fmt::format("user_{:x}_{}", std::hash<std::string>()(function.body),
                          type_name(function.result));
  for (auto const type : function.parameters)
    name += fmt::format("_{}", type_name(type));
  return name + (function.result == Type::boolean ? "_truth" : "");
}

std::string function_source(Function_definition const& function)
{
  std::vector<std::string> parameters(function.parameters.size());
  for (std::size_t i = 0; i != parameters.size(); ++i)
    parameters[i] = fmt::format("{} {}", type_name(function.parameters[i]), "abcdefgh"[i]);
  return fmt::format("#ifndef HAS_{1}\n#define HAS_{1}\n"
                     "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n"
                     "static inline {0} {1}({2})\n{{\n#line 1\n{3}\n}}\n#endif\n",
                     function.result == Type::boolean ? "bool" : type_name(function.result),
                     function_name(function), fmt::join(parameters, ", "), function.body);
}

std::string function_probe(Function_definition const& function)
{
  std::vector<std::string> arguments(function.parameters.size());
  for (std::size_t i = 0; i != arguments.size(); ++i)
    arguments[i] = fmt::format("((__global {}*)data)[{}]", type_name(function.parameters[i]), i);
  return fmt::format("{}__kernel void probe(__global {}* data) {{ *data = {}({}); }}\n",
                     function_source(function), type_name(function.result), function_name(function),
                     fmt::join(arguments, ", "));
}

std::string form_of(Node const& node, Stage const& stage)
{
  if (is_users(node.op))
    return fmt::format("{}(v{})", function_name(definition_of(node.op)),
                       fmt::join(std::span(node.argument).first(node.arity), ", v"));
  auto const real =
      type_name(real_type(node.op == Op::cast ? node.type : argument_type(node, stage, 0)));
  auto const pattern = pattern_of(node, stage);

  // The words a, b, c, R and C are placeholders.
  std::string text;
  for (std::size_t i = 0; i != pattern.size(); ++i)
  {
    char const c = pattern[i];
    bool const is_word = (i == 0 || !is_word_character(pattern[i - 1])) &&
                         (i + 1 == pattern.size() || !is_word_character(pattern[i + 1]));
    if (is_word && c >= 'a' && c <= 'c')
      text += fmt::format("v{}", node.argument[c - 'a']);
    else if (is_word && (c == 'R' || c == 'C'))
      text += fmt::format("{}{}", real, c == 'C' ? "2" : "");
    else
      text += c;
  }
  return text;
}

bool calls_complex_library(Node const& node, Stage const& stage)
{
  return node.arity != 0 && !is_users(node.op) &&
         pattern_of(node, stage).find("FN(") != std::string_view::npos;
}

} // namespace vsip::impl::codegen
