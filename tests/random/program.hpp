// A program as plain data, which the model and the library each carry out in their own way.
#pragma once

#include "support/reference.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace test::random
{

/// Every block is a row-major matrix of complex floats. The first few last, and are square.
inline constexpr int shared_blocks = 4;
inline constexpr int temporary_blocks = 3;
/// How many dda::Data objects can be open at once.
inline constexpr int data_slots = 3;
/// How many pointers to elements can be kept at once.
inline constexpr int reference_slots = 3;
/// The threads that work beside each other while the main one waits.
inline constexpr int worker_threads = 3;
/// The last blocks are the scratch vectors of loops. Each worker has this many.
inline constexpr int scratch_blocks = 4;
inline constexpr int first_scratch_block = shared_blocks + temporary_blocks;
inline constexpr int all_blocks = first_scratch_block + worker_threads * scratch_blocks;

struct Shape
{
  int rows;
  int columns;
  /// A Vector, which has one row, rather than a Matrix.
  bool is_line = false;

  static Shape line(int length) { return {1, length, true}; }
  int count() const { return rows * columns; }
  friend bool operator==(Shape const&, Shape const&) = default;
};

/// As a Domain<1>.
struct Range
{
  int first;
  int step;
  int count;

  int operator[](int i) const { return first + i * step; }
  int least() const { return step < 0 ? (*this)[count - 1] : first; }
  int greatest() const { return step < 0 ? first : (*this)[count - 1]; }
};

enum class Part { whole, real, imag };

/// A subview of a block. A line sees the whole block as one row.
struct View
{
  int block;
  Range rows;
  Range columns;
  bool is_line = false;
  bool is_transposed = false;
  Part part = Part::whole;

  static View all_of(int block, Shape const&);
  Shape shape() const;
  /// Where element (i, j) is in a block that is `width` wide.
  int position(int i, int j, int width) const;
  bool fits(Shape const& block_shape) const;
  /// Its subview from element (i, j) on.
  View crop(int i, int j, Shape const&) const;
  View with(Part) const;
};

// Statements that compute.

enum class Form {
  fill,
  copy,
  affine,
  blend,
  multiply,
  /// Its second source is its target.
  accumulate,
  stencil,
  times_rows,
  times_columns,
  real_affine,
  magnitude,
  functor,
  running_sum,
  swapped,
  centred,
  product
};

/// listing.cpp spells out each form.
struct Assign
{
  Form form;
  View target;
  std::vector<View> sources;
  Value a;
  Value b;
};

/// Forms the expression a x + b y, and keeps it.
struct Keep
{
  View x;
  View y;
  Value a;
  Value b;
};

struct Assign_kept
{
  View target;
};

enum class Along { rows, columns, both };

/// It is a real transform, along one axis, if one side is a part.
struct Transform
{
  View target;
  View source;
  Along along;
  bool is_inverse;
  bool is_by_value;
  float scale;
  /// Whether like statements share one Fft object, as they do in a loop.
  bool keeps_plan = false;
};

/// target = inverse(vmmul<row>(weights, forward(source))), by value.
struct Convolve
{
  View target;
  View source;
  View weights;
  float scale;
};

/// A program has one filter, with its state, for each design that it uses.
struct Design
{
  /// A convolution has full support, and no state.
  enum class Kind { fir, iir, convolution };

  Kind kind;
  /// Taps, or second-order sections.
  int size;
  int decimation;
  int length;
  /// Loops number their filters from 1. Each has its own taps, and even a convolution is kept.
  int number = 0;
  /// It filters one part of its views. An Iir is never real.
  bool is_real = false;

  /// With the zeros that a convolution runs on into.
  int inputs() const { return kind == Kind::convolution ? length + size - 1 : length; }
  int outputs() const { return (inputs() + decimation - 1) / decimation; }
  Values taps() const;
  /// b0, b1, b2, a1, a2.
  std::array<Value, 5> section(int) const;
  friend auto operator<=>(Design const&, Design const&) = default;
};

struct Filter
{
  enum class Before { nothing, reset, replace_by_copy };

  Design design;
  View target;
  View source;
  Before before;
};

/// Observes the mean, or else the greatest squared magnitude and the one at its index.
struct Reduce
{
  View source;
  bool finds_peak;
};

// Statements that reach values from the host. Each seed stands for its noise().

/// Observes each element of a line.
struct Get
{
  View line;
  bool is_by_reference;
};

struct Put
{
  View line;
  bool is_by_reference;
  unsigned seed;
};

/// Keeps the address that `()` gives for the first element of a line.
struct Take_reference
{
  int slot;
  View line;
  bool is_const;
};

/// Observes each element of that line through the address, after adding to it if there is an
/// addend.
struct Use_reference
{
  int slot;
  std::optional<Value> addend;
};

struct End_references
{
  int block;
};

enum class Policy { in, out, inout };

/// Opens a dda::Data on a matrix. It then writes every element if it is `out`, and else observes
/// them.
struct Open_data
{
  int slot;
  View window;
  Policy policy;
  bool copies;
  unsigned seed = 0;
};

/// Observes every element, after sync_in() unless the access is direct and writable.
struct Read_data
{
  int slot;
};

/// Writes the first row.
struct Write_data
{
  int slot;
  bool syncs_out;
  unsigned seed;
};

struct Close_data
{
  int slot;
};

// Statements on whole blocks.

/// Replaces the block, if there is one.
struct Create
{
  int block;
  Shape shape;
  std::optional<Value> initial;
};

enum class Memory { array, split, pinned };

/// Gives a released block new user memory, and frees the old. With `creates`, it replaces the
/// block.
struct Bind
{
  int block;
  Shape shape;
  Memory memory;
  bool creates;
  unsigned seed;
};

struct Drop
{
  int block;
};

/// With `update`, observes the user's memory.
struct Release
{
  int block;
  bool update;
  bool is_async;
};

/// Writes all the user's memory of a released block.
struct Refill
{
  int block;
  unsigned seed;
};

struct Admit
{
  int block;
  bool update;
};

struct Flush
{};

using Action =
    std::variant<Assign, Keep, Assign_kept, Transform, Convolve, Filter, Reduce, Get, Put,
                 Take_reference, Use_reference, End_references, Open_data, Read_data, Write_data,
                 Close_data, Create, Bind, Drop, Release, Refill, Admit, Flush>;

enum class Side { cpu, opencl, automatic };

struct Statement
{
  Action action;
  /// Its backend, in a run that switches.
  Side side;
  /// Neighbours with one section run at once, each on its worker thread. No worker writes an
  /// element that another uses. Statements with no section run on the main thread.
  int section = 0;
  int worker = 0;
  /// Of its loop, if it is in one. The library is not told.
  std::optional<int> iteration;
};

using Program = std::vector<Statement>;

/// Whether it is work for a backend.
bool computes(Action const&);

/// Parts from -1 to 1, and exact in float.
Values noise(unsigned seed, int count);

/// Close to the C++ that it stands for.
std::string listing(Action const&);

} // namespace test::random
