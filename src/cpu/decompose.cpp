// A batch of decompositions, each on one thread from its first stage to its last.

#include "cpu/batch_tiles.hpp"
#include "cpu/inversion.hpp"
#include "cpu/partition.hpp"
#include "cpu/ranges.hpp"
#include "cpu/run.hpp"
#include "cpu/short_vectors.hpp"
#include "cpu/spectrum.hpp"
#include "ir/numerics/pivots.hpp"

namespace vsip::impl::cpu
{
namespace
{

using Result = primitive::Decompose::Result;

template <typename T>
class Decomposer
{
public:
  Decomposer(Task const& task, primitive::Decompose const& primitive)
    : task_(task), primitive_(primitive), first_(task.stages.front()), last_(task.stages.back()),
      packed_(rows_ * columns_), values_(order_)
  {}

  void invert(Range range)
  {
    Inversion<W> inversion(order_);
    for (auto matrix = range.first; matrix != range.end; ++matrix)
    {
      load(matrix);
      for_each_entry([&](auto i, auto j, T const& entry) { inversion.entry(i, j) = entry; });
      bool is_good = inversion.invert() < condition_limit(primitive_.type);
      for_each_entry([&](auto i, auto j, T& entry) {
        entry = static_cast<T>(inversion.inverse(i, j));
        is_good &= is_finite(entry);
      });
      store(matrix, is_good, packed_);
    }
  }

  void find_spectra(Range range)
  {
    Spectrum<W> spectrum(primitive_.result, std::max(rows_, columns_), order_);
    for (auto matrix = range.first; matrix != range.end; ++matrix)
    {
      load(matrix);
      for_each_entry([&](auto i, auto j, T const& entry) {
        if (primitive_.is_hermitian() && j >= i)
          spectrum.entry(i, j) = i == j ? std::real(entry) : 0;
        else
          (rows_ < columns_ ? spectrum.entry(j, i) : spectrum.entry(i, j)) = entry;
      });
      bool is_good = spectrum.decompose();
      for (std::int64_t n = 0; is_good && n != order_; ++n)
      {
        values_[n] = static_cast<R>(spectrum.value(n));
        is_good = std::isfinite(values_[n]);
      }
      if (primitive_.result != Result::eigenvectors)
      {
        store(matrix, is_good, values_);
        continue;
      }
      for_each_entry(
          [&](auto i, auto j, T& entry) { entry = static_cast<T>(spectrum.vector(j)[i]); });
      store(matrix, is_good, packed_);
      store_eigenvalues(matrix, is_good);
    }
  }

private:
  using R = Real_of<T>;
  using W = Like<T, double>;

  void for_each_entry(auto const& visit)
  {
    for (std::int64_t i = 0; i != rows_; ++i)
      for (std::int64_t j = 0; j != columns_; ++j)
        visit(i, j, packed_[i * columns_ + j]);
  }

  void load(std::int64_t matrix)
  {
    for_each_tile_of(task_.shape(), matrix, packed_, [&](Tile const& tile, Window values) {
      first_.run(tile);
      first_.feed(values, tile);
    });
  }

  template <typename Output>
  void store(std::int64_t matrix, bool is_good, std::vector<Output>& outputs)
  {
    if (!is_good)
      std::ranges::fill(outputs, Output());
    reinterpret_cast<bool*>(primitive_.succeeded->host())[matrix] = is_good;
    for_each_tile_of(task_.stages.back().shape, matrix, outputs,
                     [&](Tile const& tile, Window values) { last_.run(tile, values); });
  }

  void store_eigenvalues(std::int64_t matrix, bool is_good) const
  {
    auto const& to = primitive_.eigenvalues.operand;
    auto* const line = reinterpret_cast<R*>(to.storage->host()) + to.offset + matrix * to.stride[0];
    for (std::int64_t n = 0; n != order_; ++n)
      line[n * to.stride[1]] = is_good ? values_[n] : 0;
  }

  Task const& task_;
  primitive::Decompose const& primitive_;
  std::int64_t rows_ = task_.shape().size[1];
  std::int64_t columns_ = task_.shape().size[2];
  std::int64_t order_ = std::min(rows_, columns_);
  Evaluator first_;
  Evaluator last_;
  /// A, and later its inverse or its eigenvectors.
  std::vector<T> packed_;
  std::vector<R> values_;
};

} // namespace

void run(Task const& task, primitive::Decompose const& primitive)
{
  constexpr double nanoseconds_per_term = 0.5;
  // The constant stands for the loads and the short loops, which are most of a small matrix's time.
  auto const& shape = task.shape();
  auto const terms_per_entry = 40 + std::min(shape.size[1], shape.size[2]);
  auto const threads = threads_for_stage(task.stages.back(),
                                         nanoseconds_per_term *
                                             static_cast<double>(shape.count() * terms_per_entry));
  visit_inexact(primitive.type, [&]<typename T>() {
    for_each_range(shape.size[0], threads, [&](Range range) {
      Decomposer<T> decomposer(task, primitive);
      if (primitive.result == Result::inverse)
        decomposer.invert(range);
      else
        decomposer.find_spectra(range);
    });
  });
}

} // namespace vsip::impl::cpu
