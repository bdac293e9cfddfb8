// What a program must give: each statement in turn, in double precision, with none of the library.
#pragma once

#include "random/program.hpp"

#include <map>
#include <memory>

namespace test::random
{

struct Expectation
{
  /// What the statement observes. Most observe nothing.
  Values values;
  /// The greatest magnitude so far, and at least 1. Rounding errors are in proportion to it.
  double scale;
};

class Model
{
public:
  /// Nothing, if the statement breaks a rule of the library or reads a value that is unspecified.
  /// No value has then changed.
  std::optional<Expectation> run(Action const&);

  std::optional<Shape> shape_of(int block) const;
  bool has_user_memory(int block) const;
  std::optional<Policy> open_policy(int slot) const;
  /// The greatest magnitude in the view, and at least 1.
  double peak_of(View const&) const;

private:
  /// While it is released, its values are those of the user's memory. Unspecified ones are NaN.
  struct Block
  {
    Shape shape;
    Values values;
    bool has_user_memory = false;
    bool is_released = false;
  };

  /// A view, which keeps its block alive.
  struct Elements
  {
    std::shared_ptr<Block> block;
    View view;
  };

  struct Kept
  {
    Elements x;
    Elements y;
    Value a;
    Value b;
  };

  struct Data
  {
    Elements elements;
    Policy policy;
    std::optional<Values> copy;
  };

  struct Reference
  {
    Elements line;
    bool is_const;
  };

  struct Filter_state
  {
    /// The last inputs of a Fir. For an Iir, each section's last two inputs and outputs.
    Values past;
    int phase = 0;
  };

  Elements find(View const&) const;
  Elements all_of(int block, bool is_released) const;
  Values read(Elements const&);
  void write(Elements const&, Values const&);
  void end_references_to(std::shared_ptr<Block> const&);
  Data& data_in(int slot);
  static Values fir(Design const&, Filter_state&, Values const& input);
  static Values iir(Design const&, Filter_state&, Values input);

  void apply(Assign const&);
  void apply(Keep const&);
  void apply(Assign_kept const&);
  void apply(Transform const&);
  void apply(Convolve const&);
  void apply(Filter const&);
  void apply(Reduce const&);
  void apply(Get const&);
  void apply(Put const&);
  void apply(Take_reference const&);
  void apply(Use_reference const&);
  void apply(End_references const&);
  void apply(Open_data const&);
  void apply(Read_data const&);
  void apply(Write_data const&);
  void apply(Close_data const&);
  void apply(Create const&);
  void apply(Bind const&);
  void apply(Drop const&);
  void apply(Release const&);
  void apply(Refill const&);
  void apply(Admit const&);
  void apply(Flush const&) {}

  std::array<std::shared_ptr<Block>, all_blocks> blocks_;
  std::array<std::optional<Data>, data_slots> data_;
  std::map<Design, Filter_state> filters_;
  std::optional<Kept> kept_;
  std::array<std::optional<Reference>, reference_slots> references_;
  Values observed_;
  double greatest_norm_ = 1;
};

} // namespace test::random
