// A program that is being written, and the choice of its views. See generator.hpp.
#pragma once

#include "random/dice.hpp"
#include "random/model.hpp"

namespace test::random
{

/// The least side of a shared block.
inline constexpr int small_side = 48;

class Draft
{
public:
  Draft(std::uint64_t seed, bool has_vocabulary, bool has_loops);

  Dice detail;
  Dice form;
  /// Whether kernels must be few.
  bool const is_bounded;
  /// Of each shared block.
  int const side;
  /// The last result.
  std::optional<View> current;
  /// Of the loop that later statements are in. They stay on one backend.
  std::optional<int> iteration;

  /// False if the model refuses the statement, which is then left out.
  bool add(Action);
  /// Later statements are that worker's, in one section until `join`.
  void hand_to(int worker);
  void join() { section_ = 0; }
  Program const& program() const { return program_; }
  Model const& model() const { return model_; }

  unsigned new_seed() { return static_cast<unsigned>(detail.next()); }
  /// With that magnitude and any phase, and exact in float.
  Value scalar(double magnitude);

  /// Later views relate to few of the earlier ones, or to none if kernels must be few.
  void begin_phrase();
  /// Later views do not relate to those of the block.
  void forget(int block);

  /// In the shared block that has waited longest.
  View fresh(Shape const&);
  /// A fresh view, or else an earlier one: as it was, shifted, mirrored, or laid out anew nearby.
  View related(Shape const&);
  int next_temporary() { return shared_blocks + temporaries_++ % temporary_blocks; }
  /// Notes a view that later ones may relate to.
  View use(View const&);

  // For interludes. They are drawn to the views in use, and take nothing from `form`.

  int some_block();
  /// Neighbours, or else elements at even distances, as in a column.
  View some_line(int most);
  View some_window();

private:
  View place(Shape const&, int block, std::optional<int> near);
  int step_for(int count, int room, std::initializer_list<int> steps);
  Range range_for(int count, int step, int room, std::optional<int> near);
  View shifted(View const&);

  Model model_;
  Program program_;
  Side backend_ = Side::opencl;
  std::vector<View> used_;
  int section_ = 0;
  int worker_ = 0;
  int next_block_ = 0;
  int temporaries_ = 0;
};

// phrases.cpp
void add_phrase(Draft&, std::uint64_t kind);

// sections.cpp
void add_section(Draft&);

// interludes.cpp
void add_interlude(Draft&);
/// Replaces a shared block with one that has values.
void renew(Draft&, int block);
/// Releases a block, if it has user memory, and admits it again, often with other values.
void hand_over(Draft&, int block);
/// Observes all of a block.
void inspect(Draft&, int block);
/// A block of just that shape, with no values.
View temporary(Draft&, Shape const&);

} // namespace test::random
