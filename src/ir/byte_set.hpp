// Exact sets of a storage's bytes. A column, a window or every third element is as small as a row.
#pragma once

#include <vsip/impl/ir/operand.hpp>

#include <boost/container/small_vector.hpp>

#include <functional>
#include <memory>

namespace vsip::impl
{

/// `rows` runs of `width` bytes, `pitch` apart.
struct Rectangle
{
  std::int64_t offset;
  std::int64_t width;
  std::int64_t rows = 1;
  std::int64_t pitch = 0;

  std::int64_t bytes() const { return width * rows; }
  /// So many of its rows, from `first`.
  Rectangle slice(std::int64_t first, std::int64_t count) const
  {
    return {offset + first * pitch, width, count, pitch};
  }

  friend bool operator==(Rectangle const&, Rectangle const&) = default;
};

/// A sorted list of runs. Each is solid, or repeats a pattern that is again such a set.
class Byte_set // NOLINT(bugprone-exception-escape): as Kernel_plan
{
public:
  struct Bounds
  {
    std::int64_t begin;
    std::int64_t end;
  };

  Byte_set() = default;
  Byte_set(std::int64_t begin, std::int64_t end);
  explicit Byte_set(Rectangle const&);
  /// The elements that an operand names, if each has that size.
  Byte_set(Operand const&, Shape const&, std::int64_t element_size);

  bool empty() const { return runs_.empty(); }
  /// An interval that holds all of a set that is not empty. It may be up to a period wider.
  Bounds bounds() const { return {runs_.front().begin, runs_.back().end}; }
  /// Whether it is just the bytes from `begin` up to `end`.
  bool is_interval(std::int64_t begin, std::int64_t end) const;
  std::int64_t bytes() const;
  /// Its runs, with those of their patterns. An operation's time grows with this.
  std::int64_t complexity() const;

  /// No byte may move below zero.
  Byte_set shifted(std::int64_t distance) const;

  /// The rectangles are disjoint, and make up the set.
  void for_each_rectangle(std::function<void(Rectangle const&)> const&) const;

  friend Byte_set operator|(Byte_set const&, Byte_set const&);
  friend Byte_set operator&(Byte_set const&, Byte_set const&);
  friend Byte_set operator-(Byte_set const&, Byte_set const&);

private:
  /// With a pattern, it has the bytes x from `begin` up to `end` for which x % period is in that.
  /// It is then at least two periods long, and the pattern is neither empty nor full.
  struct Run
  {
    std::int64_t begin;
    std::int64_t end;
    std::int64_t period = 0;
    std::shared_ptr<Byte_set const> pattern = {};

    Run within(std::int64_t from, std::int64_t to) const;
    bool repeats_like(Run const&) const;
  };

  enum class Operation : std::uint8_t { unite, intersect, subtract };

  static Byte_set combine(Byte_set const&, Byte_set const&, Operation);
  static Byte_set of_run(Run const&);
  Byte_set repeated(std::int64_t count, std::int64_t stride) const;
  Byte_set wrapped(std::int64_t period) const;

  // These add bytes above all that the set has.
  void append(Run const&);
  void append_unrolled(Run const&);
  void append_periodic(std::int64_t begin, std::int64_t end, std::int64_t period, Byte_set pattern);
  void append_part(Byte_set const&, std::int64_t from, std::int64_t to, std::int64_t distance);
  void append_combined(Run const&, Run const&, Operation);

  boost::container::small_vector<Run, 2> runs_;
};

} // namespace vsip::impl
