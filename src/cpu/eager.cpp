#include "cpu/eager.hpp"

#include "cpu/loops.hpp"
#include "cpu/scratch.hpp"
#include "ir/types.hpp"
#include "support/aligned_buffer.hpp"

#include <boost/container/static_vector.hpp>

#include <climits>

namespace vsip::impl::cpu
{
namespace
{

using Strides = std::array<std::int64_t, max_rank>;

constexpr std::size_t max_tokens = 32;
/// It is on the stack.
constexpr std::int64_t scratch_capacity = 48 << 10;

constexpr std::int64_t max_brief_elements = 1 << 18;
/// Summed over the values of all its tokens.
constexpr std::int64_t max_brief_bytes = 3 << 20;

bool is_row_major(Strides const& strides, Shape const& shape)
{
  std::int64_t step = 1;
  for (int d = shape.rank; d-- != 0; step *= shape.size[d])
    if (strides[d] != step)
      return false;
  return true;
}

bool is_column_major(Strides const& strides, Shape const& shape)
{
  return shape.rank == 2 && strides[0] == 1 && strides[1] == shape.size[0];
}

bool same_strides(Operand const& a, Operand const& b, int rank)
{
  for (int d = 0; d != rank; ++d)
    if (a.stride[d] != b.stride[d])
      return false;
  return true;
}

std::byte* first_of(Operand const& operand)
{
  return operand.storage->host() + operand.offset * size_of(operand.type);
}

/// A formula as a list of loops. Its arrays are left uninitialised, for speed.
class Program
{
public:
  explicit Program(Shape const& shape) : count_(shape.count()), rank_(shape.rank) {}

  /// With a `target`, the last loop writes there. False if the formula does not suit, or `is_fit`
  /// does not hold for one of its operands.
  bool compile(std::span<Token const> tokens, std::byte* target, auto const& is_fit)
  {
    if (tokens.size() > max_tokens)
      return false;
    std::array<Step*, max_tokens> stack;
    auto* top = stack.data();
    for (auto const& token : tokens)
    {
      auto& step = steps_[size_++];
      step = {&token, nullptr, token.arity, {}, nullptr, size_of(token.type), true};
      top -= token.arity;
      if (token.op == Op::load && token.operand.storage)
      {
        if (!is_fit(token.operand))
          return false;
        step.values = first_of(token.operand);
      }
      else if (token.op == Op::load)
      {
        if (rank_ != 1)
          return false;
      }
      else
        choose_loop(step, top);
      *top++ = &step;
    }
    if (auto& last = steps_[size_ - 1]; !last.values)
      last.values = target;
    for (auto const& step : steps())
      scratch_bytes_ += step.values || !step.is_needed ? 0 : slot_bytes(step);
    return scratch_bytes_ <= scratch_capacity;
  }

  /// Calls `then(values, first, count)` with the formula's values, a tile or more at a time.
  void run(auto const& then)
  {
    if (scratch_bytes_ == 0)
    {
      compute(steps_[size_ - 1], 0, count_);
      return then(steps_[size_ - 1].values, 0, count_);
    }

    auto* slot = static_cast<std::byte*>(
        __builtin_alloca_with_align(scratch_bytes_, CHAR_BIT * Aligned_buffer::alignment));
    for (auto& step : steps())
      if (step.is_needed && !step.values)
      {
        step.values = std::exchange(slot, slot + slot_bytes(step));
        step.advance = 0;
      }
    for (std::int64_t first = 0; first < count_; first += tile_capacity)
    {
      auto const count = std::min(tile_capacity, count_ - first);
      for (auto const& step : steps())
        if (step.is_needed && (first == 0 || step.token->op != Op::constant))
          compute(step, first, count);
      then(steps_[size_ - 1].at(first), first, count);
    }
  }

private:
  struct Step
  {
    Token const* token;
    Loop loop;
    int arity;
    std::array<Step const*, max_arity> arguments;
    /// In an operand, or else in a slot of scratch memory.
    std::byte* values;
    /// The size of an element, but zero in a slot, which holds one tile after another.
    std::int64_t advance;
    bool is_needed;

    std::byte* at(std::int64_t first) const { return values + first * advance; }
  };

  std::span<Step> steps() { return {steps_.data(), size_}; }

  std::int64_t slot_bytes(Step const& step) const
  {
    return Aligned_buffer::round_up(std::min(count_, tile_capacity) * step.advance);
  }

  static void choose_loop(Step& step, Step* const* arguments)
  {
    auto const& token = *step.token;
    for (int side = 0; token.op == Op::add && side != 2; ++side)
      if (auto& product = *arguments[side]; product.token->op == Op::mul)
        if (auto const joined = multiply_add_loop(token.type))
        {
          product.is_needed = false;
          step.loop = joined;
          step.arity = 3;
          step.arguments = {product.arguments[0], product.arguments[1], arguments[1 - side]};
          return;
        }
    auto type = token.type;
    for (int i = 0; i != step.arity; ++i)
    {
      step.arguments[i] = arguments[i];
      type = arguments[i]->token->type;
    }
    step.loop = loop_for(token.op, type, token.type);
  }

  static void compute(Step const& step, std::int64_t first, std::int64_t count)
  {
    if (step.loop)
    {
      std::array<void const*, max_arity> arguments;
      arguments[0] = step.token->constant.bytes;
      for (int i = 0; i != step.arity; ++i)
        arguments[i] = step.arguments[i]->at(first);
      step.loop(step.at(first), arguments.data(), count);
    }
    else if (auto const& position = step.token->operand; !position.storage)
      std::generate_n(reinterpret_cast<std::int64_t*>(step.at(first)), count,
                      [&] { return position.offset + first++ * position.stride[0]; });
  }

  std::int64_t count_;
  int rank_;
  std::size_t size_ = 0;
  std::int64_t scratch_bytes_ = 0;
  std::array<Step, max_tokens> steps_;
};

/// For two operands with the same strides and no gaps.
bool overlap_partly(Operand const& a, Operand const& b, std::int64_t count)
{
  if (a.storage != b.storage || (a.type == b.type && a.offset == b.offset))
    return false;
  return first_of(a) < first_of(b) + count * size_of(b.type) &&
         first_of(b) < first_of(a) + count * size_of(a.type);
}

/// The commonest statement, one function of operands, needs no Program.
bool apply_function(std::span<Token const> tokens, std::byte* to, std::int64_t count,
                    auto const& is_fit)
{
  auto const& function = tokens.back();
  if (function.arity == 0 || tokens.size() != function.arity + 1U)
    return false;
  std::array<void const*, max_arity> arguments;
  for (int i = 0; i != function.arity; ++i)
  {
    auto const& operand = tokens[i].operand;
    if (!operand.storage || !is_fit(operand))
      return false;
    arguments[i] = first_of(operand);
  }
  loop_for(function.op, tokens[function.arity - 1].type, function.type)(to, arguments.data(),
                                                                        count);
  return true;
}

[[gnu::flatten]] bool assign(Operand const& target, Formula const& formula)
{
  auto const& shape = formula.shape;
  auto const size = shape.count();
  if (size == 0 || (!is_row_major(target.stride, shape) && !is_column_major(target.stride, shape)))
    return false;
  auto const is_fit = [&](Operand const& load) {
    return same_strides(load, target, shape.rank) && !overlap_partly(load, target, size);
  };
  auto* const to = first_of(target);
  if (apply_function(formula.tokens, to, size, is_fit))
    return true;

  Program program(shape);
  if (!program.compile(formula.tokens, to, is_fit))
    return false;
  program.run([&](std::byte const* values, std::int64_t first, std::int64_t count) {
    if (first == 0 && values != to) // the formula is just a load
      std::memcpy(to, values, count * size_of(target.type));
  });
  return true;
}

/// For a sum of one cheap function of stored views.
bool sum_terms(Fold const& fold, Formula const& formula, std::span<Partial> partials)
{
  auto const& function = formula.tokens.back();
  if (function.arity == 0 || formula.tokens.size() != function.arity + 1U)
    return false;
  auto const& a = formula.tokens.front().operand;
  auto const& b = formula.tokens[function.arity - 1].operand;
  auto const add = sum_of_terms(function.op, a.type);
  if (!add || !a.storage || !b.storage || !is_row_major(a.stride, formula.shape) ||
      !is_row_major(b.stride, formula.shape) || &fold != &fold_for(Reduction::sum, a.type))
    return false;
  for (std::int64_t first = 0; auto& partial : partials)
  {
    auto const start = first * size_of(a.type);
    add(partial, first_of(a) + start, first_of(b) + start,
        std::min(fold_capacity, formula.shape.count() - first));
    first += fold_capacity;
  }
  return true;
}

[[gnu::flatten]] bool reduce(Fold const& fold, Formula const& formula, Reduced& result)
{
  auto const is_fit = [&](Operand const& load) { return is_row_major(load.stride, formula.shape); };
  // The commonest reduction, of a stored view, needs no Program.
  if (auto const& view = formula.tokens.back().operand;
      view.storage && is_fit(view) && formula.shape.count() <= fold_capacity)
  {
    Partial total;
    fold.add(total, first_of(view), formula.shape.count(), {0, 1});
    result = fold.result({&total, 1});
    return true;
  }

  auto const size = size_of(formula.tokens.back().type);
  boost::container::static_vector<Partial, max_brief_elements / fold_capacity> partials(
      ceil_div(formula.shape.count(), fold_capacity));
  if (sum_terms(fold, formula, {partials.data(), partials.size()}))
  {
    result = fold.result({partials.data(), partials.size()});
    return true;
  }

  Program program(formula.shape);
  if (!program.compile(formula.tokens, nullptr, is_fit))
    return false;
  program.run([&](std::byte const* values, std::int64_t first, std::int64_t count) {
    for (std::int64_t i = 0; i < count; i += fold_capacity)
      fold.add(partials[(first + i) / fold_capacity], values + i * size,
               std::min(fold_capacity, count - i), {first + i, 1});
  });
  result = fold.result({partials.data(), partials.size()});
  return true;
}

bool transform_lines(Eager_work const& work)
{
  auto const& input = work.input.tokens.front().operand;
  auto const& output = work.output;
  auto const axis = work.input.shape.rank - 1;
  // Each line of the output is written as soon as that of the input is read.
  if (work.input.tokens.size() != 1 || !input.storage || input.stride[axis] != 1 ||
      output.stride[axis] != 1 || (axis != 0 && input.storage == output.storage && input != output))
    return false;
  Scratch const scratch(work.transform->scratch_bytes());
  Workspace const workspace{scratch.data()};
  if (axis == 0)
    work.transform->run(first_of(input), first_of(output), work.scale, workspace);
  else
    work.transform->run({first_of(input), input.stride[0] * size_of(input.type)},
                        {first_of(output), output.stride[0] * size_of(output.type)},
                        work.input.shape.size[0], work.scale, workspace);
  return true;
}

} // namespace

bool is_brief(Formula const& formula)
{
  std::int64_t bytes = 0;
  for (auto const& token : formula.tokens)
  {
    if (is_costly(token.op))
      return false;
    bytes += size_of(token.type);
  }
  auto const count = formula.shape.count();
  return count <= max_brief_elements && count * bytes <= max_brief_bytes;
}

bool run(Eager_work const& work)
{
  if (work.transform)
    return transform_lines(work);
  return work.fold ? reduce(*work.fold, work.input, *work.result) : assign(work.output, work.input);
}

} // namespace vsip::impl::cpu
