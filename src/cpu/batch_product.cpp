// Each product is one thread's. It copies a vector's width of the right factor's columns into a
// panel of doubles, and keeps each row's sums with that panel in registers.

#include "cpu/batch_product.hpp"

#include "cpu/ranges.hpp"
#include "cpu/simd.hpp"
#include "support/aligned_buffer.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// Longer sums are left to the general loop, which adds them pairwise.
constexpr std::int64_t most_terms = 1 << 12;

struct Factor
{
  Operand operand;
  /// Of the imaginary parts: -1 if it is conjugated.
  double sign;
};

/// One of the task's dimensions, or none.
struct Dimension
{
  std::int64_t size = 1;
  std::int64_t left_stride = 0;
  std::int64_t right_stride = 0;
  std::int64_t result_stride = 0;
};

struct Products
{
  Factor left;
  Factor right;
  Dimension batch = {};
  Dimension rows = {};
  Dimension columns = {};
  Dimension inner = {};
};

std::optional<Factor> as_factor(Stage const& stage, Node_id id)
{
  bool const is_conjugated = stage.nodes[id].op == Op::conj;
  auto const& node = stage.nodes[is_conjugated ? stage.nodes[id].argument[0] : id];
  if (node.op != Op::load || node.type != stage.nodes[*stage.feed].type)
    return std::nullopt;
  return Factor{stage.loads[node.argument[0]], is_conjugated ? -1.0 : 1.0};
}

/// The left factor is the one that does not change along the last dimension that either skips. So a
/// matrix times a vector becomes one row times the transposed matrix.
std::optional<Products> as_products(Task const& task, Factor left, Factor right)
{
  auto const& shape = task.shape();
  int const inner = shape.rank - 1;
  int columns = inner - 1;
  while (columns >= 0 && left.operand.stride[columns] != 0 && right.operand.stride[columns] != 0)
    --columns;
  if (columns < 0 || shape.size[inner] > most_terms)
    return std::nullopt;
  if (left.operand.stride[columns] != 0)
    std::swap(left, right);

  auto const results = packed_operand(nullptr, left.operand.type, task.stages.back().shape);
  Products products{left, right};
  for (int d = shape.rank; d-- != 0;)
  {
    bool const is_rows = right.operand.stride[d] == 0 && products.rows.size == 1;
    auto& role = d == inner     ? products.inner
                 : d == columns ? products.columns
                 : is_rows      ? products.rows
                                : products.batch;
    if (role.size != 1)
      return std::nullopt;
    role = {shape.size[d], left.operand.stride[d], right.operand.stride[d], results.stride[d]};
  }
  return products;
}

template <typename T, Simd Level>
class Multiplier
{
  static constexpr int width = vector_bytes(Level) / sizeof(double);
  static constexpr int parts = Complex<T> ? 2 : 1;
  using Lanes = Vector_of<double, vector_bytes(Level)>;

public:
  static void run(Products const* products, T* results, Range range)
  {
    auto const& [left, right, batch, rows, columns, inner] = *products;
    Aligned_buffer const panel(inner.size * parts * sizeof(Lanes));
    for (auto m = range.first; m != range.end; ++m)
      for (std::int64_t first = 0; first < columns.size; first += width)
      {
        auto const count = std::min<std::int64_t>(width, columns.size - first);
        copy_panel(*products,
                   start_of(right) + m * batch.right_stride + first * columns.right_stride, count,
                   panel.as<double>());
        for (std::int64_t i = 0; i != rows.size; ++i)
          multiply_row(*products, start_of(left) + m * batch.left_stride + i * rows.left_stride,
                       panel.as<Lanes>(), count,
                       results + m * batch.result_stride + i * rows.result_stride +
                           first * columns.result_stride);
      }
  }

private:
  static T const* start_of(Factor const& factor)
  {
    return reinterpret_cast<T const*>(factor.operand.storage->host()) + factor.operand.offset;
  }

  /// The last of the `count` columns fills the spare lanes.
  static void copy_panel(Products const& products, T const* from, std::int64_t count, double* to)
  {
    for (std::int64_t k = 0; k != products.inner.size; ++k, to += std::ptrdiff_t{parts} * width)
      for (std::int64_t j = 0; j != width; ++j)
      {
        auto const value = from[k * products.inner.right_stride +
                                std::min(j, count - 1) * products.columns.right_stride];
        to[j] = std::real(value);
        if constexpr (Complex<T>)
          to[width + j] = products.right.sign * value.imag();
      }
  }

  static void multiply_row(Products const& products, T const* row, Lanes const* panel,
                           std::int64_t count, T* results)
  {
    // By the part of the left value, and then of the right.
    Lanes sums[parts][parts] = {};
    for (std::int64_t k = 0; k != products.inner.size; ++k, panel += parts)
    {
      auto const* const value =
          reinterpret_cast<Real_of<T> const*>(row + k * products.inner.left_stride);
#pragma GCC unroll 2
      for (int a = 0; a != parts; ++a)
#pragma GCC unroll 2
        for (int b = 0; b != parts; ++b)
          sums[a][b] += double{value[a]} * panel[b];
    }
    for (std::int64_t j = 0; j != count; ++j)
      if constexpr (auto& result = results[j * products.columns.result_stride]; Complex<T>)
        result = T(sums[0][0][j] - products.left.sign * sums[1][1][j],
                   sums[0][1][j] + products.left.sign * sums[1][0][j]);
      else
        result = static_cast<T>(sums[0][0][j]);
  }
};

} // namespace

bool multiply_batch(Task const& task, primitive::Sum const& sum, std::byte* results)
{
  auto const& stage = task.stages.front();
  auto const& product = stage.nodes[*stage.feed];
  if (sum.summed != 1 || !is_inexact(sum.type) || product.op != Op::mul ||
      product.type != sum.type || stage.shape.rank < 3 || !stage.stores.empty())
    return false;
  auto const left = as_factor(stage, product.argument[0]);
  auto const right = as_factor(stage, product.argument[1]);
  auto const products = left && right ? as_products(task, *left, *right) : std::nullopt;
  if (!products)
    return false;

  constexpr double nanoseconds_per_term = 0.3;
  auto const threads = threads_for(nanoseconds_per_term * static_cast<double>(stage.shape.count()));
  visit_inexact(sum.type, [&]<typename T>() {
    for_each_range(products->batch.size, threads, [&](Range range) {
      visit_simd([&]<Simd Level>() {
        Compiled_for<Level>::template run<&Multiplier<T, Level>::run>(
            &*products, reinterpret_cast<T*>(results), range);
      });
    });
  });
  return true;
}

} // namespace vsip::impl::cpu
