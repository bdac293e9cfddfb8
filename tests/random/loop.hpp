// A loop over lines, before it is unrolled into the statements of a program.
//
// It reads two of the shared blocks, writes the other two, and works through scratch vectors. Its
// iterations are independent but for accumulators and filters, unless it has a *twist*. A loop has
// at most one, so that no other dependence hides a fault in the test for that one.
#pragma once

#include "random/draft.hpp"

#include <functional>

namespace test::random::loops
{

enum class Twist {
  none,
  // It reads an output: a line or two back, at one line, in another order, or across its lines.
  reads_behind,
  reads_fixed,
  reads_scrambled,
  reads_across,
  // Several iterations write one element.
  writes_neighbour,
  writes_repeats,
  writes_windows,
  // Values pass through scratch: from the end of the body, from a part that is rewritten too late,
  // or from a statement that only some iterations have.
  carries,
  leaves_stale,
  skips_scratch
};

/// The lines that lie before the first iteration's and after the last one's.
inline constexpr int spare_lines = 2;

struct Loop_shape
{
  int count;
  /// The iterations of the inner loop. It is `count` unless there are two loops.
  int inner;
  int length;
  /// Lines are also used in two pieces, and this is the length of the first.
  int head;
  /// How many sets of lines, with no element in common, each block holds.
  int shares;

  bool is_nested() const { return inner != count; }
  int lines() const { return count + 2 * spare_lines; }
};

/// Where the lines of one block are: rows, columns, segments of a vector, or lines of a tensor.
struct Lines
{
  int block;
  int first;
  /// Between the elements of a line.
  int step;
  /// Between lines.
  int pitch;
  /// The lines in each plane of a tensor, or else 0.
  int plane;
  /// Whether the shares divide each line, rather than the set of lines.
  bool divides_length;
  bool interleaves;

  View at(Loop_shape const&, int line, int share) const;
};

/// The line that each iteration uses.
using Order = std::vector<int>;

// loop_lines.cpp
Loop_shape any_loop_shape(Draft&, int shares);
Lines any_lines(Draft&, Loop_shape const&, int block, bool may_overlap);
Lines overlapping_windows(Lines, Loop_shape const&);
/// Ascending or descending.
Order regular_order(Draft&, Loop_shape const&);
/// It takes each line once.
Order permuted_order(Draft&, Loop_shape const&);
Order repeating_order(Draft&, Loop_shape const&);
Order fixed_order(Draft&, Loop_shape const&);
/// One line for each run of the inner loop.
Order outer_order(Loop_shape const&);

/// Some elements of a line.
struct Piece
{
  int first;
  int count;
  Part part = Part::whole;
};

struct Operand
{
  /// With none, it is a scratch vector.
  std::optional<Lines> lines;
  Order order;
  int share = 0;
  int scratch = 0;
  Piece piece = {};
  bool is_reversed = false;
};

/// A statement of the body.
struct Step
{
  /// A statement of the outer loop is one that the first or the last inner iteration has.
  enum class When { always, odd, before_inner, after_inner };

  /// The target, and then the sources.
  std::vector<Operand> operands;
  std::function<Action(std::vector<View> const&, int iteration, int worker)> action;
  When when = When::always;
};

struct Scratch
{
  /// A bit for each part of the head and of the tail.
  unsigned written = 0;
  unsigned read_first = 0;
  /// It is made in the body.
  bool is_local = false;
};

struct Loop
{
  Loop_shape shape;
  std::vector<Step> body;
  std::array<Scratch, scratch_blocks> scratch;
  std::array<int, 2> outputs;
};

// loop_body.cpp
/// If it is for workers, each keeps to its own share of the blocks.
Loop any_loop(Draft&, bool is_for_workers);

// loops.cpp
void add_loop(Draft&);

} // namespace test::random::loops
