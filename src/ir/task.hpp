// The unit of work that both backends run. One statement is a task, and so is a fused chain.
#pragma once

#include "ir/primitive.hpp"

#include <vsip/impl/ir/formula.hpp>

#include <optional>
#include <string>
#include <vector>

namespace vsip::impl
{

/// An index into Stage::nodes.
using Node_id = int;

struct Node
{
  Op op;
  Type type;
  int arity = 0;
  /// Earlier nodes. A load or a constant has its index in the stage's list here instead.
  std::array<int, 3> argument{};

  friend bool operator==(Node const&, Node const&) = default;
};

struct Store
{
  Operand target;
  Node_id value;
  /// Whether a later statement of the chain has used the value.
  bool consumed = false;

  friend bool operator==(Store const&, Store const&) = default;
};

/// Elementwise work. At each index of `shape`, every node is computed before any store is made.
struct Stage
{
  Shape shape;
  std::vector<Node> nodes = {};
  std::vector<Operand> loads = {};
  std::vector<Scalar> constants = {};
  std::vector<Store> stores = {};
  /// The value that the next primitive takes in.
  std::optional<Node_id> feed = {};
  /// For an extremum, the row-major position of that value. Other primitives give it their own
  /// meaning.
  std::optional<Node_id> position = {};

  Node_id add(Node const&);
  /// Loads an operand once, however often it is asked for.
  Node_id load(Operand const&);
  Node_id constant(Scalar const&);
  Node_id evaluate(std::span<Token const>);

  bool takes_primitive_index() const;

  friend bool operator==(Stage const&, Stage const&) = default;
};

/// stages[0] -> primitives[0] -> stages[1] -> ... A task with no primitive is a map.
/// It owns no storage: the statement that made it does, and then the chain.
struct Task
{
  std::vector<Stage> stages;
  std::vector<Primitive> primitives = {};
  int statements = 1;
  /// If a transform has this, stages[0] gives only the start of each line, and this the rest.
  std::optional<Stage> padding = {};

  Shape const& shape() const { return stages.front().shape; }

  // These are what the first primitive says. A map has no axes, and reads each element once.
  Axes axes() const;
  Reads reads() const;

  /// The first primitive, if it is of that kind. Only the code that implements that kind may ask.
  template <typename Kind>
  Kind const* first_as() const
  {
    return primitives.empty() ? nullptr : std::get_if<Kind>(&primitives.front());
  }

  /// Transforms alone come in pairs, take padding and can be cropped.
  primitive::Fft const* transform() const { return first_as<primitive::Fft>(); }
  /// A reduction alone has a result that is in no storage, and for which the host waits.
  primitive::Reduce const* reduction() const { return first_as<primitive::Reduce>(); }

  bool crops_transform() const
  {
    auto const* fft = transform();
    return fft && stages.back().shape.size[fft->axis] != fft->outputs();
  }

  friend bool operator==(Task const&, Task const&) = default;
};

/// Calls `visit` with each stage and its number. The padding comes last, as a second stage 0.
template <typename Some_task>
void for_each_stage(Some_task& task, auto&& visit)
{
  for (int number = 0; auto& stage : task.stages)
    visit(stage, number++);
  if (task.padding)
    visit(*task.padding, 0);
}

Task map_task(Operand const& target, Formula const&);
/// The stage that feeds a primitive with the values of a formula.
Stage input_stage(Formula const&);
/// The stage that stores a primitive's output, times `scale`.
Stage output_stage(Region const& target, double scale = 1);

struct Access
{
  Operand const& operand;
  Shape const& shape;
  bool writes;
  /// The stage that makes it, or -1 for a primitive.
  int stage;
  /// Whether a write reaches every element, whatever it held.
  bool is_total = true;
};

/// Calls `visit` with an Access for each use of a storage.
void for_each_access(Task const& task, auto&& visit)
{
  for_each_stage(task, [&](Stage const& stage, int number) {
    for (auto const& load : stage.loads)
      if (load.storage)
        visit(Access{load, stage.shape, false, number});
    for (auto const& store : stage.stores)
      visit(Access{store.target, stage.shape, true, number});
  });
  for (auto const& primitive : task.primitives)
    for (auto const& [region, effect] :
         std::visit([](auto const& kind) { return kind.accesses(); }, primitive))
      visit(Access{region.operand, region.shape, effect != Effect::reads, -1,
                   effect != Effect::writes_some});
}

/// Calls `visit` with each operand that a stage loads or stores, positions included.
template <typename Some_task>
void for_each_operand(Some_task& task, auto&& visit)
{
  for_each_stage(task, [&](auto& stage, int) {
    for (auto& load : stage.loads)
      visit(load);
    for (auto& store : stage.stores)
      visit(store.target);
  });
}

bool uses_double(Task const&);

/// For the trace, as in "fft + ifft of 64 x 1024, 3 statements".
std::string describe(Task const&);

} // namespace vsip::impl
