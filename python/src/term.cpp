#include "term.hpp"

namespace clvsip::python
{
namespace
{

using impl::Op;

/// What a row of the table of functions computes in, and gives, for operands of some type.
struct Signature
{
  Type operands;
  Type result;
};

template <typename Accepts, template <typename> typename Result>
std::optional<Signature> signature_of(Type type)
{
  return visit_type(type, []<typename T>() -> std::optional<Signature> {
    if constexpr (Accepts::template takes<T>)
    {
      using Common = typename Accepts::template Common<T>;
      return Signature{impl::type_of<Common>, impl::type_of<Result<Common>>};
    }
    return std::nullopt;
  });
}

struct Function
{
  char const* name;
  Op op;
  std::size_t arity;
  std::optional<Signature> (*signature)(Type);
};

constexpr Function functions[] = {
#define ROW(name, arity, accepted, result)                                                         \
  {#name, Op::name, arity, signature_of<impl::accepts::accepted, impl::yields::result>},
#define UNARY(name, scalars, accepted, result, ...) ROW(name, 1, accepted, result)
#define BINARY(name, scalars, accepted, result, ...) ROW(name, 2, accepted, result)
#include <vsip/impl/ir/functions.def>
#undef ROW
};

/// The size of a dimension that is counted from the last, or 1 if there is none.
std::int64_t size_from_end(Shape const& shape, int back)
{
  return back < shape.rank ? shape.size[shape.rank - 1 - back] : 1;
}

/// Dimensions of size 1 may also be dropped from the start.
void broadcast(Term& term, Shape const& shape)
{
  if (term.shape == shape)
    return;
  for (int back = 0; back != term.shape.rank; ++back)
    if (auto const own = size_from_end(term.shape, back);
        own != 1 && own != size_from_end(shape, back))
      refuse("could not broadcast from shape {} to shape {}", text_of(term.shape), text_of(shape));
  for (auto& token : term.postfix.tokens)
  {
    auto const own = std::exchange(token.operand.stride, {});
    for (int back = 0; back != std::min(shape.rank, term.shape.rank); ++back)
      if (size_from_end(term.shape, back) == size_from_end(shape, back))
        token.operand.stride[shape.rank - 1 - back] = own[term.shape.rank - 1 - back];
  }
  term.shape = shape;
}

Shape common_shape(Shape const& a, Shape const& b)
{
  Sizes sizes(std::max(a.rank, b.rank));
  for (int back = 0; back != std::ssize(sizes); ++back)
  {
    auto const [first, second] = std::pair(size_from_end(a, back), size_from_end(b, back));
    if (first != second && first != 1 && second != 1)
      refuse("operands could not be broadcast together with shapes {} and {}", text_of(a),
             text_of(b));
    sizes.rbegin()[back] = first == 1 ? second : first;
  }
  return shape_of(sizes);
}

template <std::same_as<Term>... Terms>
Term joined(Op op, Type result, Term first, Terms... rest)
{
  auto shape = first.shape;
  ((shape = shape == rest.shape ? shape : common_shape(shape, rest.shape)), ...);
  broadcast(first, shape);
  auto& tokens = first.postfix.tokens;
  [[maybe_unused]] auto const append = [&](Term& term) {
    broadcast(term, shape);
    tokens.insert(tokens.end(), term.postfix.tokens.begin(), term.postfix.tokens.end());
    first.memories.insert(first.memories.end(), term.memories.begin(), term.memories.end());
  };
  (append(rest), ...);
  tokens.push_back({op, 1 + sizeof...(rest), result});
  return first;
}

Signature signature_for(Function const& function, std::size_t arity, Type type)
{
  auto const signature = function.signature(type);
  if (arity != function.arity || !signature || signature->result == Type::opaque)
    throw nb::type_error(fmt::format("{} does not take these operands", function.name).c_str());
  return *signature;
}

Term apply_unary(Function const& function, Term a)
{
  auto const [operands, result] = signature_for(function, 1, a.type());
  return joined(function.op, result, cast(std::move(a), operands));
}

/// `b` is converted to the type of `a`, but a real factor or divisor of complex values stays real.
Term apply_binary(Function const& function, Term a, Term b)
{
  auto const [operands, result] = signature_for(function, 2, a.type());
  if (is_complex(operands) && !is_complex(b.type()) &&
      (function.op == Op::mul || function.op == Op::div))
    return joined(function.op == Op::mul ? Op::scale : Op::unscale, result, std::move(a),
                  cast(std::move(b), real_type(operands)));
  return joined(function.op, result, cast(std::move(a), operands), cast(std::move(b), operands));
}

Term select(Term condition, Term a, Term b)
{
  auto const type = a.type();
  return joined(Op::select, type, cast(std::move(condition), Type::boolean), std::move(a),
                cast(std::move(b), type));
}

Term constant(Type type, nb::bytes const& bytes)
{
  if (std::cmp_not_equal(bytes.size(), size_of(type)))
    refuse("a constant of this type has {} bytes", size_of(type));
  impl::Scalar scalar{type};
  std::memcpy(scalar.bytes, bytes.data(), bytes.size());
  return {scalar, {}};
}

void assign(View const& target, Term term)
{
  term = cast(std::move(term), target.type());
  broadcast(term, target.shape());
  if (target.shape().count() != 0)
    submit_assignment(target.operand(), term.formula());
}

} // namespace

Term cast(Term term, Type type)
{
  auto const own = term.type();
  if (own == type)
    return term;
  if (!is_complex(own) || is_complex(type))
    return joined(Op::cast, type, std::move(term));
  if (type == Type::boolean)
    return joined(Op::ne, type, std::move(term), Term(impl::Scalar{own}, {}));
  return cast(joined(Op::real, real_type(own), std::move(term)), type);
}

View evaluate(Term const& term)
{
  View result(term.type(), term.shape);
  if (term.shape.count() != 0)
    submit_assignment(result.operand(), term.formula());
  return result;
}

void require_inexact(Type type)
{
  if (!is_inexact(type))
    throw nb::type_error("this function takes floating-point values");
}

void bind_terms(nb::module_& module)
{
  using namespace nb::literals;
  nb::class_<Term>(module, "Term", "An elementwise expression.")
      .def(nb::init<View const&>(), "view"_a)
      .def_prop_ro("type", &Term::type)
      .def("cast", &cast, "type"_a)
      .def("evaluate", &evaluate, Without_gil())
      .def(
          "assign_to", [](Term const& term, View const& target) { assign(target, term); },
          "target"_a, Without_gil());
  module.def("constant", &constant, "type"_a, "bytes"_a);
  module.def("select", &select, "condition"_a, "a"_a, "b"_a);
  module.def(
      "indices",
      [](std::int64_t count) {
        return Term(Operand{nullptr, Type::i64, 0, {1}}, shape_of({count}));
      },
      "count"_a);

  nb::class_<Function>(module, "Function", "A row of the table of elementwise functions.")
      .def(
          "__init__",
          [](Function* self, std::string const& name) {
            auto const* const row = std::ranges::find(functions, name, &Function::name);
            if (row == std::end(functions))
              refuse("there is no function {}", name);
            new (self) Function(*row);
          },
          "name"_a)
      .def("__call__", &apply_unary, "a"_a)
      .def("__call__", &apply_binary, "a"_a, "b"_a);
}

} // namespace clvsip::python
