// Sums and maxima along some dimensions, and running sums. Float values are added up in double.

#include "cpu/batch_product.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/matrix_product.hpp"
#include "cpu/run.hpp"
#include "ir/numerics/accumulator.hpp"
#include "ir/types.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// The first stage alone, with `others` as operands of it. Its tiles run along the outputs instead
/// of the terms if those lines are too short, or are not the ones that lie together in memory.
Task terms_of(Task const& task, std::initializer_list<Operand*> others)
{
  Task terms{{task.stages.front()}};
  auto& shape = terms.stages.front().shape;
  int const last = shape.rank - 1;
  int const output = task.stages.back().shape.rank - 1;
  bool const scattered = std::ranges::any_of(terms.stages.front().loads, [&](Operand const& load) {
    return std::abs(load.stride[last]) > 1;
  });
  if (shape.size[output] >= lines_across && (scattered || shape.size[last] < 32))
  {
    auto const exchange = [&](Operand& operand) {
      std::swap(operand.stride[output], operand.stride[last]);
    };
    for_each_operand(terms, exchange);
    for (auto* operand : others)
      exchange(*operand);
    std::swap(shape.size[output], shape.size[last]);
  }
  return terms;
}

template <typename T>
void add_up(Task const& task, T* results)
{
  using Wide = Wide_sum<T>;
  auto const& shape = task.stages.back().shape;
  std::vector<Wide> sums(shape.count());
  auto place = packed_operand(nullptr, type_of<Wide>, shape);
  auto const terms = terms_of(task, {&place});

  run_first_stage(terms, [&](Evaluator const& stage, Tile const& tile) {
    auto const walk = walk_of(place, terms.shape().rank, tile);
    for (std::int64_t line = 0; line != tile.lines; ++line)
    {
      std::span const values(stage.fed_values<T>() + line * tile.count, tile.count);
      auto* sum = sums.data() + walk.start + line * walk.line_stride;
      if (walk.stride == 0)
        *sum = fn::add()(*sum, wide_sum_of(values));
      else
        for (std::size_t i = 0; i != values.size(); ++i)
          sum[i] = fn::add()(sum[i], convert<Wide>(values[i]));
    }
  });
  std::ranges::transform(sums, results, [](Wide sum) { return convert<T>(sum); });
}

template <typename T>
void find_maxima(Task const& task, T* maxima, std::int64_t* indices)
{
  auto place = packed_operand(nullptr, type_of<T>, task.stages.back().shape);
  Operand index{nullptr, Type::i64};
  index.stride[task.shape().rank - 1] = 1;
  auto const terms = terms_of(task, {&place, &index});

  // Either way round, each output meets its values in order.
  run_first_stage(terms, [&](Evaluator const& stage, Tile const& tile) {
    auto const to = walk_of(place, terms.shape().rank, tile);
    auto const from = walk_of(index, terms.shape().rank, tile);
    auto const* value = stage.fed_values<T>();
    for (std::int64_t line = 0; line != tile.lines; ++line)
      for (std::int64_t i = 0; i != tile.count; ++i, ++value)
      {
        auto const output = to.start + line * to.line_stride + i * to.stride;
        auto const at = from.start + line * from.line_stride + i * from.stride;
        if (at == 0 || improves<Reduction::maximum>(*value, maxima[output]))
        {
          maxima[output] = *value;
          indices[output] = at;
        }
      }
  });
}

/// On the primitive's packed results.
void run_last_stage(Stage const& last, Type type, std::byte* results,
                    std::int64_t* indices = nullptr)
{
  Evaluator evaluator(last);
  auto const packed = packed_operand(nullptr, type, last.shape);
  for_each_band(last.shape, lines_per_tile(Task{{last}}), [&](Tile const& band) {
    for_each_tile(band, 0, band.count, [&](Tile const& tile) {
      auto const walk = walk_of(packed, last.shape.rank, tile);
      evaluator.run(tile, {results + walk.start * size_of(type), walk.line_stride},
                    indices ? window_on(indices + walk.start, walk.line_stride) : Window{});
    });
  });
}

template <typename T>
void scan(Task const& task)
{
  std::vector<Wide_sum<T>> carried(lines_per_tile(task));
  run_both_stages<T>(task, [&](Evaluator const& stage, Tile const& tile, T* sums) {
    auto const* value = stage.fed_values<T>();
    for (auto& carry : std::span(carried).first(tile.lines))
    {
      auto sum = tile.first == 0 ? Wide_sum<T>() : carry;
      for (std::int64_t i = 0; i != tile.count; ++i)
      {
        sum = fn::add()(sum, convert<Wide_sum<T>>(*value++));
        *sums++ = convert<T>(sum);
      }
      carry = sum;
    }
  });
}

} // namespace

void run(Task const& task, primitive::Sum const& sum)
{
  auto const& last = task.stages.back();
  Aligned_buffer const results(last.shape.count() * size_of(sum.type));
  if (auto const product = as_matrix_product(task))
    multiply_matrices(*product, results.data());
  else if (!multiply_batch(task, sum, results.data()))
    visit_type(sum.type, [&]<typename T>() {
      if constexpr (!std::is_same_v<T, bool>)
        add_up(task, results.as<T>());
    });
  run_last_stage(last, sum.type, results.data());
}

void run(Task const& task, primitive::Maximum const& maximum)
{
  auto const& last = task.stages.back();
  Aligned_buffer const results(last.shape.count() * size_of(maximum.type));
  std::vector<std::int64_t> indices(last.shape.count());
  visit_type(maximum.type, [&]<typename T>() {
    if constexpr (!Complex<T> && !std::is_same_v<T, bool>)
      find_maxima(task, results.as<T>(), indices.data());
  });
  run_last_stage(last, maximum.type, results.data(), indices.data());
}

void run(Task const& task, primitive::Scan const& primitive)
{
  visit_type(primitive.type, [&]<typename T>() {
    if constexpr (!std::is_same_v<T, bool>)
      scan<T>(task);
  });
}

} // namespace vsip::impl::cpu
