// The unit of work that both backends run. One statement is a task, and so are several that
// have fused.
#pragma once

#include "ir/primitive.hpp"

#include <vsip/impl/ir/formula.hpp>

#include <algorithm>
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
  std::array<int, max_arity> argument{};

  friend bool operator==(Node const&, Node const&) = default;
};

struct Store
{
  Operand target;
  Node_id value;
  /// Whether a later statement of the task has used the value.
  bool consumed = false;
  /// The number, in its window, of the statement that makes it.
  int statement = 0;

  friend bool operator==(Store const&, Store const&) = default;
};

/// Makes a load read at index (i[d] + shifts.stride[d]) % size[d], in each dimension d. The shifts
/// are strides so that they follow their dimensions as any operand's do.
struct Wrap
{
  int load;
  Operand shifts;

  friend bool operator==(Wrap const&, Wrap const&) = default;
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
  /// One for each node that is a `wrapped_load`.
  std::vector<Wrap> wraps = {};

  Node_id add(Node const&);
  /// Loads an operand once, however often it is asked for.
  Node_id load(Operand const&);
  Node_id wrapped_load(Operand const&, Operand const& shifts);
  Node_id constant(Scalar const&);
  Node_id evaluate(std::span<Token const>);

  bool takes_primitive_index() const;

  Wrap const* wrap_of(int load) const
  {
    auto const found = std::ranges::find(wraps, load, &Wrap::load);
    return found == wraps.end() ? nullptr : &*found;
  }

  friend bool operator==(Stage const&, Stage const&) = default;
};

/// stages[0] -> primitives[0] -> stages[1] -> ... A task with no primitive is a map.
/// It owns no storage: the statement that made it does, and then the window.
struct Task
{
  std::vector<Stage> stages;
  std::vector<Primitive> primitives = {};
  int statements = 1;
  /// If a transform has this, stages[0] gives only the start of each line, and this the rest.
  std::optional<Stage> padding = {};
  /// The last stage of a transform may take only a part of each line, which starts here.
  std::int64_t skipped_outputs = 0;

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
  /// A reduction alone may have a result that is in no storage, and for which the host waits.
  primitive::Reduce const* reduction() const
  {
    auto const* reduce = first_as<primitive::Reduce>();
    return reduce && !reduce->output.storage ? reduce : nullptr;
  }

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
/// The first stage of a primitive that reads only storages of its own. Nothing runs it.
Stage idle_stage(Shape const&);
/// The stage that stores a primitive's output, times `scale`.
Stage output_stage(Region const& target, double scale = 1);

struct Access
{
  Operand const& operand;
  Shape const& shape;
  bool writes;
  /// The stage that makes it at its own index, or else -1.
  int stage;
  /// Whether it reaches every element. If so, a write does not depend on what they held.
  bool is_total = true;
};

/// Calls `visit` with an Access for each use of a storage.
void for_each_access(Task const& task, auto&& visit)
{
  for_each_stage(task, [&](Stage const& stage, int number) {
    for (int n = 0; n != std::ssize(stage.loads); ++n)
      if (stage.loads[n].storage)
        visit(Access{stage.loads[n], stage.shape, false, stage.wrap_of(n) ? -1 : number});
    for (auto const& store : stage.stores)
      visit(Access{store.target, stage.shape, true, number});
  });
  for (auto const& primitive : task.primitives)
    for (auto const& [region, effect] :
         std::visit([](auto const& kind) { return kind.accesses(); }, primitive))
      visit(Access{region.operand, region.shape, effect >= Effect::writes_some, -1,
                   effect == Effect::reads || effect == Effect::writes_all});
}

/// Calls `visit` with all that has strides, in a stage or in all those of a task: the loads, the
/// stores, the positions and the shifts.
template <typename Stage_or_task>
void for_each_operand(Stage_or_task& whole, auto&& visit)
{
  if constexpr (std::is_same_v<std::remove_const_t<Stage_or_task>, Task>)
    for_each_stage(whole, [&](auto& stage, int) { for_each_operand(stage, visit); });
  else
  {
    for (auto& load : whole.loads)
      visit(load);
    for (auto& store : whole.stores)
      visit(store.target);
    for (auto& wrap : whole.wraps)
      visit(wrap.shifts);
  }
}

/// They point into the task.
Parameters parameters_of(Task&);

/// Of what usually tells tasks apart, leaving out their storages and scalars.
std::size_t hash_of(Task const&);

bool uses_double(Task const&);

/// For the trace, as in "fft + ifft of 64 x 1024, 3 statements".
std::string describe(Task const&);

} // namespace vsip::impl
