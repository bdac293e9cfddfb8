// Running sums. Threads share a long line in parts that fit their caches. Each adds up its part,
// waits for the total of those before it, passes its own on, and only then writes its sums.

#include "cpu/axis_partition.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/lane_sums.hpp"
#include "cpu/run.hpp"

#include <boost/scope_exit.hpp>

namespace vsip::impl::cpu
{
namespace
{

constexpr std::int64_t part_capacity = 1 << 17;

template <typename T>
void scan_across(T* __restrict results, Wide_sum<T>* __restrict sums, T const* __restrict values,
                 std::int64_t lines, std::int64_t count)
{
  for (; lines != 0; --lines, values += count, results += count)
    for (std::int64_t lane = 0; lane != count; ++lane)
    {
      sums[lane] = fn::add()(sums[lane], convert<Wide_sum<T>>(values[lane]));
      results[lane] = convert<T>(sums[lane]);
    }
}

template <typename T>
void scan_along(T* results, Wide_sum<T>* sums, T const* values, std::int64_t lines,
                std::int64_t count)
{
  for (auto& carry : std::span(sums, lines))
  {
    auto sum = carry;
    for (std::int64_t i = 0; i != count; ++i)
    {
      sum = fn::add()(sum, convert<Wide_sum<T>>(*values++));
      *results++ = convert<T>(sum);
    }
    carry = sum;
  }
}

template <typename T>
class Scanner
{
  using Sums = By_lane<Wide_sum<T>>;

public:
  explicit Scanner(Task const& task)
    : partition_(task, 1, part_capacity), relays_(partition_.parts() == 1 ? 0 : partition_.bands())
  {
    for (auto& relay : relays_)
      relay.totals.resize(partition_.band_width());
    partition_.share([&](Pieces& pieces) { scan(pieces); });
  }

private:
  /// For one band.
  struct Relay
  {
    /// How many parts the totals include.
    std::atomic<int> parts = 0;
    Sums totals;
  };

  void scan(Pieces& pieces)
  {
    Evaluator first(partition_.task().stages.front());
    Evaluator last(partition_.task().stages.back());
    Aligned_buffer const results(tile_capacity * sizeof(T));
    Aligned_buffer const part(relays_.empty() ? 0 : part_capacity * sizeof(T));
    Sums sums(partition_.band_width());
    while (auto const number = pieces.next())
    {
      auto const piece = partition_.piece(*number);
      std::ranges::fill(sums, Wide_sum<T>());
      if (!relays_.empty())
        read_part(piece, first, part.as<T>(), sums);
      auto const* kept = part.as<T>();
      partition_.for_each_tile_of(piece, [&](Tile const& tile, std::int64_t lane, std::int64_t) {
        if (relays_.empty())
          first.run(tile);
        auto const* const values =
            relays_.empty() ? first.fed_values<T>() : std::exchange(kept, kept + tile.size());
        if (partition_.is_across())
          vectorised<T, scan_across<T>>(results.as<T>(), &sums[lane], values, tile.lines,
                                        tile.count);
        else
          scan_along(results.as<T>(), &sums[lane], values, tile.lines, tile.count);
        last.run(tile, {results.data(), tile.count});
      });
    }
  }

  /// Keeps the part's values, and leaves the totals of the earlier parts in `sums`.
  void read_part(Axis_partition::Piece const& piece, Evaluator& first, T* kept, Sums& sums)
  {
    // Later parts wait for this one, even if a user's function throws.
    BOOST_SCOPE_EXIT_ALL(&)
    {
      auto& [parts, totals] = relays_[piece.band];
      for (int done = parts; done != piece.part; done = parts)
        parts.wait(done);
      for (std::size_t lane = 0; lane != sums.size(); ++lane)
        sums[lane] = std::exchange(totals[lane], fn::add()(totals[lane], sums[lane]));
      ++parts;
      parts.notify_all();
    };
    partition_.for_each_tile_of(piece, [&](Tile const& tile, std::int64_t lane, std::int64_t) {
      first.run(tile);
      add_to_lanes(&sums[lane], first.fed_values<T>(), tile, partition_.is_across());
      kept = std::copy_n(first.fed_values<T>(), tile.size(), kept);
    });
  }

  Axis_partition partition_;
  std::vector<Relay> relays_;
};

} // namespace

void run(Task const& task, primitive::Scan const& scan)
{
  visit_type(scan.type, [&]<typename T>() {
    if constexpr (!std::is_same_v<T, bool>)
      Scanner<T> const scanner(task);
  });
}

} // namespace vsip::impl::cpu
