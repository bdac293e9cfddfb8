// The unit of work that both backends run. One statement is a task, and so is a fused chain.
#pragma once

#include "core/cores.hpp"

#include <vsip/impl/core/formula.hpp>

#include <optional>
#include <string>
#include <vector>

namespace vsip::impl
{

/// An index into Pass::nodes.
using Node_id = int;

struct Node
{
  Op op;
  Type type;
  int arity = 0;
  /// Earlier nodes. A load or a constant has its index in the pass's list here instead.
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
struct Pass
{
  Shape shape;
  std::vector<Node> nodes = {};
  std::vector<Operand> loads = {};
  std::vector<Scalar> constants = {};
  std::vector<Store> stores = {};
  /// The value that the next core takes in.
  std::optional<Node_id> feed = {};
  /// For an extremum, the row-major position of that value. Other cores give it their own meaning.
  std::optional<Node_id> position = {};

  Node_id add(Node const&);
  /// Loads an operand once, however often it is asked for.
  Node_id load(Operand const&);
  Node_id constant(Scalar const&);
  Node_id evaluate(std::span<Token const>);

  bool takes_core_index() const;

  friend bool operator==(Pass const&, Pass const&) = default;
};

/// passes[0] -> cores[0] -> passes[1] -> ... A task with no core is a map.
/// It owns no storage: the statement that made it does, and then the chain.
struct Task
{
  std::vector<Pass> passes;
  std::vector<Core> cores = {};
  int statements = 1;
  /// If a transform has this, passes[0] gives only the start of each line, and this the rest.
  std::optional<Pass> padding = {};

  Shape const& shape() const { return passes.front().shape; }

  /// The first core, if it is of that kind.
  template <typename Kind>
  Kind const* core() const
  {
    return cores.empty() ? nullptr : std::get_if<Kind>(&cores.front());
  }

  bool crops_transform() const
  {
    auto const* fft = core<Fft_core>();
    return fft && passes.back().shape.size[fft->axis] != fft->outputs();
  }

  /// Whether the core makes one value of each line.
  bool folds_lines() const { return core<Sum_core>() || core<Maximum_core>(); }
};

/// Calls `visit` with each pass and its number. The padding comes last, as a second pass 0.
template <typename Some_task>
void for_each_pass(Some_task& task, auto&& visit)
{
  for (int number = 0; auto& pass : task.passes)
    visit(pass, number++);
  if (task.padding)
    visit(*task.padding, 0);
}

/// Row-major, with no gaps.
Operand packed_operand(Storage*, Type, Shape const&);
Shape vector_shape(std::int64_t length);

Task map_task(Operand const& target, Formula const&);
/// The pass that feeds a core with the values of a formula.
Pass input_pass(Formula const&);
/// The pass that stores a core's output, times `scale`.
Pass output_pass(Region const& target, double scale = 1);

/// A task whose first pass is just left[i, k] * right[k, j], summed over k.
struct Matrix_product
{
  /// Over (i, k) and over (k, j).
  Region left;
  Region right;
};

/// The task must be arranged, and in floating point.
std::optional<Matrix_product> as_matrix_product(Task const&);

struct Access
{
  Operand const& operand;
  Shape const& shape;
  bool writes;
  /// The pass that makes it, or -1 for a core.
  int pass;
  /// Whether a write reaches every element, whatever it held.
  bool is_total = true;
};

/// Whether the access makes the storage's old values needless.
bool overwrites_storage(Access const&);

/// Calls `visit` with an Access for each use of a storage.
void for_each_access(Task const& task, auto&& visit)
{
  for_each_pass(task, [&](Pass const& pass, int number) {
    for (auto const& load : pass.loads)
      if (load.storage)
        visit(Access{load, pass.shape, false, number});
    for (auto const& store : pass.stores)
      visit(Access{store.target, pass.shape, true, number});
  });
  auto const visit_whole = [&](Storage* storage, Type type, bool writes) {
    auto const shape = vector_shape(static_cast<std::int64_t>(storage->bytes()) / size_of(type));
    visit(Access{packed_operand(storage, type, shape), shape, writes, -1});
  };
  if (auto const* fir = task.core<Fir_core>())
  {
    visit_whole(fir->taps, fir->type, false);
    if (fir->is_streaming())
    {
      visit_whole(fir->history, fir->type, false);
      visit_whole(fir->next_history, fir->type, true);
    }
  }
  else if (auto const* iir = task.core<Iir_core>())
  {
    for (auto* storage : {iir->coefficients, iir->powers, iir->state})
      visit_whole(storage, iir->wide_type(), false);
    visit_whole(iir->next_state, iir->wide_type(), true);
  }
  else if (auto const* stencil = task.core<Stencil_core>())
    visit_whole(stencil->taps, stencil->type, false);
  else if (auto const* gather = task.core<Gather_core>())
    visit(Access{gather->source.operand, gather->source.shape, false, -1});
  else if (auto const* interpolation = task.core<Interpolation_core>())
    visit(Access{interpolation->source.operand, interpolation->source.shape, false, -1});
  else if (auto const* bilinear = task.core<Bilinear_core>())
    visit(Access{bilinear->source.operand, bilinear->source.shape, false, -1});
  else if (auto const* cfar = task.core<Cfar_core>())
  {
    if (cfar->corrections)
      visit_whole(cfar->corrections->storage, Type::f32, false);
    if (cfar->list)
      visit_whole(cfar->list->storage, Type::i64, true);
  }
  else if (auto const* solve = task.core<Solve_core>())
  {
    visit(Access{solve->right_sides.operand, solve->right_sides.shape, false, -1});
    visit_whole(solve->solved, Type::boolean, true);
  }
  else if (auto const* scatter = task.core<Scatter_core>())
    visit(Access{scatter->target.operand, scatter->target.shape, true, -1, false});
  else if (auto const* histogram = task.core<Histogram_core>())
  {
    auto const& [counts, shape] = histogram->counts;
    if (histogram->earlier)
      visit(Access{packed_operand(histogram->earlier, counts.type, shape), shape, false, -1});
    visit(Access{counts, shape, true, -1});
  }
}

/// Calls `visit` with each operand that a pass loads or stores, positions included.
template <typename Some_task>
void for_each_operand(Some_task& task, auto&& visit)
{
  for_each_pass(task, [&](auto& pass, int) {
    for (auto& load : pass.loads)
      visit(load);
    for (auto& store : pass.stores)
      visit(store.target);
  });
}

bool uses_double(Task const&);

/// For the trace, as in "fft + ifft of 64 x 1024, 3 statements".
std::string describe(Task const&);

} // namespace vsip::impl
