// A loop's body on its way to whole-matrix statements. Every task in it has the iterations as its
// first dimension, and each operand's first stride is its step from one iteration to the next.
#pragma once

#include "schedule/loops/detection.hpp"

#include <functional>

namespace vsip::impl::loops
{

/// Why a loop must run in order, or else null.
using Obstacle = char const*;

/// Constant values that batched statements read: scalars and offsets, by iteration.
struct Table
{
  Storage* storage;
  std::vector<std::byte> bytes = {};
};

/// What all loops of one listing share.
struct Workspace
{
  Patterns& patterns;
  Slots& slots;
  /// Makes a storage of so many bytes, with no values.
  std::function<Storage_ref(std::int64_t bytes)> create;
  std::vector<Table> tables = {};
  /// For the next table. The loops of a nest share one, so that their parts have a constant step.
  std::int64_t table_capacity = 0;

  Storage* temporary(std::int64_t bytes) { return slots[slots.of(*create(bytes))]; }
  /// Room for a value of each iteration, and the operand that reads it.
  std::pair<std::byte*, Operand> table(Type, int iterations);
};

struct Batched
{
  char const* call;
  Task task;
};

struct Stacking
{
  Pattern::Kind kind;
  std::vector<int> slots;
};

struct Body
{
  Loop loop;
  /// Those that run together. The loop's last one may be left to run as it was written.
  int iterations;
  std::vector<Batched> statements = {};

  // What must run before the body and after it.
  std::vector<Stacking> stacks = {};
  std::vector<Task> prologue = {};
  std::vector<Task> epilogue = {};
  std::vector<Stacking> unstacks = {};
};

/// One statement's use of one storage.
struct Touch
{
  int statement;
  Storage** storage;
  /// Null for a filter's taps or state, which have a whole storage.
  Operand* operand;
  /// In the first iteration: the first dimension has size one.
  Region line;
  bool writes;

  std::int64_t step() const { return line.operand.stride[0]; }
  /// In `count` iterations, from the `first` on.
  Region lines(std::int64_t first, std::int64_t count) const;
};

/// In the order of the statements, each with its reads first. They point into the body.
std::vector<Touch> touches_of(Body&);

/// Adds a first dimension, along which a region does not move.
Region with_outer_dimension(Region, std::int64_t size);
void set_iterations(Task&, std::int64_t);
/// The same elements, with no dimension but the first along which they repeat.
Region without_broadcasts(Region);
Task copy_task(Operand const& target, Region const& source);

} // namespace vsip::impl::loops
