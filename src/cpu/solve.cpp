// A batch of systems, each on one thread from its first stage to its last.

#include "cpu/batch_tiles.hpp"
#include "cpu/linear_system.hpp"
#include "cpu/partition.hpp"
#include "cpu/ranges.hpp"
#include "cpu/run.hpp"

namespace vsip::impl::cpu
{
namespace
{

template <typename T>
class Solver
{
public:
  Solver(Task const& task, primitive::Solve const& primitive)
    : task_(task), primitive_(primitive), system_(primitive, columns_), first_(task.stages.front()),
      last_(task.stages.back()), packed_(std::max(rows_ * columns_, columns_ * sides_))
  {}

  void solve(std::int64_t matrix)
  {
    load(matrix);
    system_.solve();
    bool const is_solved = round_solution();
    if (!is_solved)
      std::ranges::fill(packed_, T());
    reinterpret_cast<bool*>(primitive_.solved->host())[matrix] = is_solved;
    for_each_tile_of(task_.stages.back().shape, matrix, packed_,
                     [&](Tile const& tile, Window values) { last_.run(tile, values); });
  }

private:
  void load(std::int64_t matrix)
  {
    for_each_tile_of(task_.shape(), matrix, packed_, [&](Tile const& tile, Window values) {
      first_.run(tile);
      first_.feed(values, tile);
    });
    auto const& right = primitive_.right_sides.operand;
    auto const* const sides =
        reinterpret_cast<T const*>(right.storage->host()) + right.offset + matrix * right.stride[0];
    for (std::int64_t i = 0; i != rows_; ++i)
    {
      auto* const rest = std::copy_n(packed_.data() + i * columns_, columns_, system_.row(i));
      for (std::int64_t j = 0; j != sides_; ++j)
        rest[j] = sides[i * right.stride[1] + j * right.stride[2]];
    }
  }

  /// Returns whether it is finite.
  bool round_solution()
  {
    bool is_finite = true;
    for (std::int64_t i = 0; i != columns_; ++i)
      for (std::int64_t j = 0; j != sides_; ++j)
      {
        auto const x = packed_[i * sides_ + j] = static_cast<T>(system_.solution(i)[j]);
        is_finite &= std::isfinite(std::real(x)) && std::isfinite(std::imag(x));
      }
    return is_finite;
  }

  Task const& task_;
  primitive::Solve const& primitive_;
  std::int64_t rows_ = task_.shape().size[1];
  std::int64_t columns_ = task_.shape().size[2];
  std::int64_t sides_ = primitive_.right_sides.shape.size[2];
  Linear_system<Like<T, double>> system_;
  Evaluator first_;
  Evaluator last_;
  /// A, and later X.
  std::vector<T> packed_;
};

} // namespace

void run(Task const& task, primitive::Solve const& primitive)
{
  constexpr double nanoseconds_per_term = 0.3;
  // The constant stands for the loads and the short loops, which are most of a small system's time.
  auto const terms_per_entry = 8 + task.shape().size[2] + 2 * primitive.right_sides.shape.size[2];
  auto const threads = threads_for_stage(
      task.stages.back(),
      nanoseconds_per_term * static_cast<double>(task.shape().count() * terms_per_entry));
  visit_inexact(primitive.type, [&]<typename T>() {
    for_each_range(task.shape().size[0], threads, [&](Range range) {
      Solver<T> solver(task, primitive);
      for (auto matrix = range.first; matrix != range.end; ++matrix)
        solver.solve(matrix);
    });
  });
}

} // namespace vsip::impl::cpu
