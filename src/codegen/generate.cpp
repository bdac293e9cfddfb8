// Writes a plan's program. kernels/common/prelude.cl describes its parts.

#include "codegen/forms.hpp"
#include "codegen/plan.hpp"
#include "codegen/source.hpp"
#include "ir/types.hpp"
#include "kernel_files.hpp"

#include <fmt/ranges.h>

#include <set>

namespace vsip::impl::codegen
{
namespace
{

// The user's arithmetic is rounded step by step, as on the host. A primitive may fuse
// multiply-adds.
constexpr char const* forbid_contraction = "#pragma OPENCL FP_CONTRACT OFF";
constexpr char const* allow_contraction = "#pragma OPENCL FP_CONTRACT DEFAULT";

/// Whether the node is a product whose value only the next primitive sees.
bool is_product_only_fed(Node_id id, Stage const& stage)
{
  auto const op = stage.nodes[id].op;
  return (op == Op::mul || op == Op::jmul || op == Op::scale) && stage.feed == id &&
         id + 1 == std::ssize(stage.nodes) &&
         std::ranges::find(stage.stores, id, &Store::value) == stage.stores.end();
}

std::string name_of(Argument::Name const& name)
{
  std::string text = name.stem;
  if (name.number >= 0)
    text += fmt::to_string(name.number);
  if (name.part >= 0)
    text += fmt::format("_{}", name.part);
  return text;
}

std::string type_of(Argument const& argument)
{
  if (auto const* buffer = std::get_if<Argument::Buffer>(&argument.value))
    return fmt::format("{} {}{}*", buffer->is_constant ? "__constant" : "__global",
                       type_name(buffer->type), buffer->written ? "" : " const");
  if (auto const* scalar = std::get_if<Scalar>(&argument.value))
    return std::string(type_name(scalar->type));
  return "idx";
}

void emit_parameters(Source& out, Kernel_plan const& plan)
{
  std::vector<std::string> names;
  std::vector<std::string> declarations;
  for (auto const& argument : plan.arguments)
  {
    names.push_back(name_of(argument.name));
    declarations.push_back(type_of(argument) + ' ' + names.back());
  }
  out.line("#define PARAMETERS {}", fmt::join(declarations, ", "));
  out.line("#define ARGUMENTS {}\n", fmt::join(names, ", "));
}

void define_precision(Source& out, Type type)
{
  out.line("#define R {}", type_name(real_type(type)));
  out.line("#define C {}", type_name(complex_type(type)));
}

void emit_complex_library(Source& out, Task const& task)
{
  std::set<Type> precisions;
  for_each_stage(task, [&](Stage const& stage, int) {
    for (auto const& node : stage.nodes)
      if (calls_complex_library(node, stage))
        precisions.insert(node.type);
  });
  for (auto const type : precisions)
  {
    define_precision(out, type);
    out.verbatim(files::complex);
    out.line("#undef R\n#undef C\n");
  }
}

/// Writes evaluate<n> and store<n> for each stage in turn.
class Stage_emitter
{
public:
  Stage_emitter(Source& out, Kernel_plan const& plan) : out_(out), plan_(plan) {}

  void emit(Stage const& stage, int number)
  {
    number_ = number;
    name_ =
        number == 0 && &stage != &plan_.task->stages.front() ? "_padding" : fmt::to_string(number);
    out_.line("#define RUNS_STAGE{} 1\n", name_);
    rank_ = stage.shape.rank;
    emit_values(stage);
    if (number == 0 && plan_.fetched_loads)
      emit_fetch(stage);
    if (plan_.carries)
      emit_carry();
    if (number == 0 && plan_.product)
    {
      emit_factor("left", *plan_.product, plan_.product->left, stage);
      emit_factor("right", *plan_.product, plan_.product->right, stage);
    }
    else
      emit_evaluate(stage);
    first_operand_ += static_cast<int>(stage.loads.size());
    emit_store(stage);
    first_operand_ += static_cast<int>(stage.stores.size());
    first_constant_ += static_cast<int>(stage.constants.size());
  }

private:
  void emit_values(Stage const& stage)
  {
    out_.line("typedef struct");
    out_.open_block();
    for (std::size_t s = 0; s != stage.stores.size(); ++s)
      out_.line("{} stored{};", type_name(stage.stores[s].target.type), s);
    if (stage.feed)
      out_.line("{} feed;", type_name(stage.nodes[*stage.feed].type));
    if (stage.position)
      out_.line("idx position;");
    out_.close_block(fmt::format(" Values{};", name_));
  }

  void emit_fetch(Stage const& stage)
  {
    std::vector<std::string> elements;
    out_.line("typedef struct");
    out_.open_block();
    for (int n = 0; n != std::ssize(stage.loads); ++n)
      if (plan_.fetches(n))
      {
        out_.line("{} load{};", type_name(stage.loads[n].type), n);
        elements.push_back(element(n));
      }
    if (elements.empty())
    {
      out_.line("char nothing;");
      elements.emplace_back("0");
    }
    out_.close_block(" Fetched;");

    out_.line("INLINE Fetched fetch(PARAMETERS, idx line, idx i)");
    out_.open_block();
    emit_coordinates();
    out_.line("Fetched const fetched = {{{}}};", fmt::join(elements, ", "));
    out_.line("return fetched;");
    out_.close_block();
  }

  void emit_carry()
  {
    out_.line("INLINE Fetched carry(Values0 last, Fetched next)");
    out_.open_block();
    for (auto const [load, store] : plan_.carries.value())
      out_.line("next.load{} = last.stored{};", load, store);
    out_.line("return next;");
    out_.close_block();
  }

  void emit_evaluate(Stage const& stage)
  {
    // A stage that follows a primitive starts with that primitive's output.
    std::string input = plan_.fetched_loads ? ", Fetched fetched" : "";
    if (number_ != 0)
      input = fmt::format(", {} primitive_output", type_name(stage.nodes.front().type));
    if (stage.takes_primitive_index())
      input += ", idx primitive_index";
    out_.line("INLINE Values{0} evaluate{0}(PARAMETERS, idx line, idx i{1})", name_, input);
    out_.open_block();
    emit_coordinates();
    for (std::size_t n = 0; n != stage.nodes.size(); ++n)
      emit_node(static_cast<Node_id>(n), stage);

    std::vector<Node_id> results;
    results.reserve(stage.stores.size() + 2);
    for (auto const& store : stage.stores)
      results.push_back(store.value);
    for (auto const& result : {stage.feed, stage.position})
      if (result)
        results.push_back(*result);
    out_.line("Values{} const values = {{v{}}};", name_, fmt::join(results, ", v"));
    out_.line("return values;");
    out_.close_block();
  }

  void emit_factor(char const* side, Matrix_product const& product,
                   Matrix_product::Factor const& factor, Stage const& stage)
  {
    out_.line("INLINE {} {}_factor(PARAMETERS, idx matrix, idx line, idx i)",
              type_name(product.type), side);
    out_.open_block();
    if (product.batch.size > 1)
      out_.line("idx const i{} = matrix;", product.batch.number);
    out_.line("idx const i{} = line;", factor.lines.number);
    auto const is_used = nodes_behind(factor.value, stage);
    for (Node_id id = 0; id <= factor.value; ++id)
      if (is_used[id])
        emit_node(id, stage);
    out_.line("return v{};", factor.value);
    out_.close_block();
  }

  void emit_node(Node_id id, Stage const& stage)
  {
    auto const& node = stage.nodes[id];
    if (plan_.kernel_template->sums_products && is_product_only_fed(id, stage))
      out_.line("{0} v{1};\n  {{\n{2}\n    v{1} = {3};\n  }}", type_name(node.type), id,
                allow_contraction, value_of(node, stage));
    else
      out_.line("{} const v{} = {};", type_name(node.type), id, value_of(node, stage));
  }

  void emit_store(Stage const& stage)
  {
    out_.line("INLINE void store{0}(PARAMETERS, idx line, idx i, Values{0} values)", name_);
    out_.open_block();
    if (!stage.stores.empty())
      emit_coordinates();
    for (int s = 0; s != std::ssize(stage.stores); ++s)
      out_.line("{} = values.stored{};", element(first_operand_ + s), s);
    out_.close_block();
  }

  /// Splits `line` into i0, i1, ...
  void emit_coordinates()
  {
    for (int d = rank_ - 2; d > 0; --d)
    {
      out_.line("idx const i{0} = line % size{0};", d);
      out_.line("line /= size{};", d);
    }
    if (rank_ > 1)
      out_.line("idx const i0 = line;");
  }

  std::string value_of(Node const& node, Stage const& stage) const
  {
    switch (node.op)
    {
    case Op::primitive_output: return "primitive_output";
    case Op::primitive_index: return "primitive_index";
    case Op::constant: return fmt::format("constant{}", first_constant_ + node.argument[0]);
    case Op::load:
    case Op::wrapped_load:
    {
      if (number_ == 0 && plan_.fetches(node.argument[0]))
        return fmt::format("fetched.load{}", node.argument[0]);
      int const operand = first_operand_ + node.argument[0];
      return stage.loads[node.argument[0]].storage
                 ? element(operand)
                 : line_start(operand) + " + " + term(operand, rank_ - 1);
    }
    default: return form_of(node, stage);
    }
  }

  /// The line's pointer is found first, so that an unrolled loop only adds constants to it.
  std::string element(int operand) const
  {
    return fmt::format("(data{} + ({}))[{}]", plan_.bindings[operand].base, line_start(operand),
                       term(operand, rank_ - 1));
  }

  std::string line_start(int operand) const
  {
    auto const& binding = plan_.bindings[operand];
    auto text = fmt::format("offset{}", binding.shift ? binding.base : operand);
    for (int d = 0; d != rank_ - 1; ++d)
      if (binding.step[d] != Binding::Step::zero)
        text += " + " + term(operand, d);
    return text;
  }

  /// What dimension d adds to an operand's offset.
  std::string term(int operand, int d) const
  {
    auto const& binding = plan_.bindings[operand];
    auto index = d == rank_ - 1 ? std::string("i") : fmt::format("i{}", d);
    if (binding.shift)
      index = fmt::format("({} + {})", index, (*binding.shift)[d]);
    if ((binding.wraps >> d & 1U) != 0)
      index = fmt::format("({0} + ({0} < seam{1}_{2} ? shift{1}_{2} : -seam{1}_{2}))", index,
                          operand, d);
    switch (binding.step[d])
    {
    case Binding::Step::zero: return "0";
    case Binding::Step::one: return index;
    case Binding::Step::any: break;
    }
    return fmt::format("{} * stride{}_{}", index, binding.base, d);
  }

  Source& out_;
  Kernel_plan const& plan_;
  int rank_ = 0;
  int number_ = 0;
  std::string name_;
  int first_operand_ = 0;
  int first_constant_ = 0;
};

void emit_primitive(Source& out, Kernel_plan const& plan)
{
  out.line("typedef {} T;", type_name(plan.type));
  if (is_inexact(plan.type))
  {
    define_precision(out, plan.type);
    out.line("#define LITERAL(x) x{}\n", is_double(plan.type) ? "" : "##f");
  }
  for (auto const* file : plan.kernel_template->files)
    if (file)
      out.verbatim(*file);
}

} // namespace

std::string generate_source(Kernel_plan const& plan)
{
  Source out;
  out.verbatim(forbid_contraction);
  // First, so that none of our macros can meet the user's names.
  for (auto const* function : user_functions_in(*plan.task))
    out.verbatim(function_source(*function));
  for (auto const& constant : plan.constants)
    out.line("#define {} {}", constant.name, constant.value);
  out.verbatim(files::prelude);
  emit_complex_library(out, *plan.task);
  emit_parameters(out, plan);
  Stage_emitter emitter(out, plan);
  for_each_stage(*plan.task, [&](Stage const& stage, int number) {
    if (plan.runs_stage(number))
      emitter.emit(stage, number);
  });
  out.verbatim(allow_contraction);
  emit_primitive(out, plan);
  return out.take();
}

} // namespace vsip::impl::codegen
