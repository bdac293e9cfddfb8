#include "cpu/evaluator.hpp"
#include "cpu/run.hpp"

#include <bit>
#include <cstring>

namespace vsip::impl::cpu
{
namespace
{

template <typename R>
void run_typed(Task const& task, primitive::Ranking const& ranking)
{
  using Bits = std::conditional_t<sizeof(R) == 4, std::uint32_t, std::uint64_t>;
  using Entry = std::array<std::int64_t, primitive::Cfar::List::entry_size>;
  auto const level = [](Entry const& entry, int field) {
    R value;
    std::memcpy(&value, &entry[field], sizeof value);
    return value;
  };

  auto const* const hits = reinterpret_cast<std::int64_t const*>(ranking.hits->host());
  *reinterpret_cast<std::int64_t*>(ranking.found->host()) = hits[0];
  bool const has_overflowed = hits[0] > ranking.room;
  std::span const entries(reinterpret_cast<Entry const*>(hits + 1), has_overflowed ? 0 : hits[0]);
  auto const outputs = task.shape().count();
  std::vector<Entry> strongest(std::min(std::ssize(entries), outputs));
  auto const order = [&](Entry const& entry) {
    return std::pair(~std::bit_cast<Bits>(level(entry, 1)), entry[0]);
  };
  std::ranges::partial_sort_copy(entries, strongest, {}, order, order);

  std::vector<complex<R>> levels(outputs, complex<R>(has_overflowed ? NAN : 0, 1));
  std::vector<std::int64_t> cells(outputs, ranking.unused_cell);
  for (std::size_t rank = 0; auto const& entry : strongest)
  {
    levels[rank] = {level(entry, 1), level(entry, 2)};
    cells[rank++] = entry[0];
  }
  Evaluator last(task.stages.back());
  for_each_tile({{}, 1, 0, 0}, 0, outputs, [&](Tile const& tile) {
    last.run(tile, window_on(&levels[tile.first]), window_on(&cells[tile.first]));
  });
}

} // namespace

void run(Task const& task, primitive::Ranking const& ranking)
{
  (is_double(ranking.type) ? run_typed<double> : run_typed<float>)(task, ranking);
}

} // namespace vsip::impl::cpu
