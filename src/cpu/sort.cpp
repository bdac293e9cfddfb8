// Sorts integer keys that have the values' order, as kernels/sort/sort_key.cl does.

#include "cpu/partition.hpp"
#include "cpu/ranges.hpp"
#include "cpu/run.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>

namespace vsip::impl::cpu
{
namespace
{

using Key = std::uint64_t;

template <typename T>
using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
template <typename T>
constexpr Bits<T> sign_bit = Bits<T>{std::is_signed_v<T>} << (8 * sizeof(Bits<T>) - 1);

template <typename T>
Key key_of(T value)
{
  if constexpr (std::is_integral_v<T>)
    return static_cast<Bits<T>>(+value) ^ sign_bit<T>;
  else
  {
    auto const bits = std::bit_cast<Bits<T>>(value);
    return std::isnan(value) ? ~Bits<T>() : bits & sign_bit<T> ? ~bits : bits | sign_bit<T>;
  }
}

template <typename T>
T value_of(Key key)
{
  auto const bits = static_cast<Bits<T>>(key);
  if constexpr (std::is_integral_v<T>)
    return static_cast<T>(bits ^ sign_bit<T>);
  else
    return std::bit_cast<T>(bits & sign_bit<T> ? bits ^ sign_bit<T> : ~bits);
}

/// Between the values of one type and their keys.
struct Coding
{
  void (*encode)(Key*, std::byte const*, std::int64_t count);
  void (*decode)(std::byte*, Key const*, std::int64_t count);
  Key nan;
};

Coding coding_of(Type type)
{
  return visit_type(type, []<typename T>() -> Coding {
    if constexpr (Complex<T>)
      throw std::logic_error("clVSIP: complex values reached a sort");
    else
      return {[](Key* keys, std::byte const* values, std::int64_t count) {
                auto const* const first = reinterpret_cast<T const*>(values);
                std::transform(first, first + count, keys, key_of<T>);
              },
              [](std::byte* values, Key const* keys, std::int64_t count) {
                std::transform(keys, keys + count, reinterpret_cast<T*>(values), value_of<T>);
              },
              key_of(std::numeric_limits<T>::quiet_NaN())};
  });
}

class Sorter
{
public:
  Sorter(Task const& task, primitive::Sort const& sort)
    : sort_(sort), coding_(coding_of(sort.type)), length_(line_length(task.shape())),
      kept_(line_length(task.stages.back().shape)), pitch_(std::max(length_, kept_)),
      first_(task.stages.front()), last_(task.stages.back()), keys_(lines_per_tile(task) * pitch_),
      indices_(task.stages.back().takes_primitive_index() ? keys_.size() : 0),
      values_(tile_capacity * size_of(sort.type))
  {}

  void run(Tile const& band)
  {
    auto const size = size_of(sort_.type);
    for_each_tile(band, 0, length_, [&](Tile const& tile) {
      first_.run(tile);
      for (std::int64_t line = 0; line != tile.lines; ++line)
        coding_.encode(&keys_[line * pitch_ + tile.first],
                       first_.fed_values<std::byte>() + line * tile.count * size, tile.count);
    });
    for (std::int64_t line = 0; line != band.lines; ++line)
      sort_line(line * pitch_);
    for_each_tile(band, 0, kept_, [&](Tile const& tile) {
      for (std::int64_t line = 0; line != tile.lines; ++line)
        coding_.decode(values_.data() + line * tile.count * size,
                       &keys_[line * pitch_ + tile.first], tile.count);
      last_.run(tile, {values_.data(), tile.count},
                indices_.empty() ? Window{} : window_on(&indices_[tile.first], pitch_));
    });
  }

private:
  void sort_line(std::int64_t start)
  {
    auto* const keys = &keys_[start];
    if (!indices_.empty())
      return sort_with_indices(keys, &indices_[start]);
    if (sort_.gives_middle)
      return bring_middle_to_front(keys);
    boost::sort::pdqsort_branchless(keys, keys + length_);
  }

  void bring_middle_to_front(Key* keys) const
  {
    auto* const end = keys + length_;
    auto const numbers = std::max<std::int64_t>(length_ - std::count(keys, end, coding_.nan), 1);
    auto* const lower = keys + (numbers - 1) / 2;
    std::nth_element(keys, lower, end);
    auto const upper = numbers % 2 == 0 ? *std::min_element(lower + 1, end) : *lower;
    keys[0] = *lower;
    keys[1] = upper;
  }

  void sort_with_indices(Key* keys, std::int64_t* indices)
  {
    pairs_.resize(length_);
    for (std::int64_t i = 0; i != length_; ++i)
      pairs_[i] = {keys[i], i};
    boost::sort::pdqsort_branchless(pairs_.begin(), pairs_.end());
    for (std::int64_t i = 0; i != length_; ++i)
      std::tie(keys[i], indices[i]) = pairs_[i];
  }

  primitive::Sort const& sort_;
  Coding coding_;
  std::int64_t length_;
  std::int64_t kept_;
  std::int64_t pitch_;
  Evaluator first_;
  Evaluator last_;
  /// A band's lines, `pitch_` apart.
  std::vector<Key> keys_;
  std::vector<std::int64_t> indices_;
  std::vector<std::pair<Key, std::int64_t>> pairs_;
  Aligned_buffer values_;
};

} // namespace

void run(Task const& task, primitive::Sort const& sort)
{
  constexpr double nanoseconds_per_value = 20;
  auto const threads = threads_for_stage(
      task.stages.back(), nanoseconds_per_value * static_cast<double>(task.shape().count()));
  std::vector<Tile> bands;
  for_each_band(task.shape(), lines_per_tile(task),
                [&](Tile const& band) { bands.push_back(band); });
  for_each_range(std::ssize(bands), threads, [&](Range range) {
    Sorter sorter(task, sort);
    for (auto n = range.first; n != range.end; ++n)
      sorter.run(bands[n]);
  });
}

} // namespace vsip::impl::cpu
