// The calls that loops are made of, as they reach the library. Making a task of each would take
// longer than a device does over its line, so a call that has come before is only recognised.
#pragma once

#include "schedule/loops/listing.hpp"

namespace vsip::impl
{

/// An assignment, unless it has a primitive between its input and its output.
struct Line_call
{
  char const* name;
  Formula const& input;
  Operand const& output;
  Shape const& output_shape;
  /// It has any_storage() for each of its `own_storages`.
  Primitive const* primitive = nullptr;
  /// For the primitive's output.
  double scale = 1;
  std::span<Storage* const> own_storages = {};
};

/// What like calls have in common.
struct Call_kind
{
  char const* name;
  std::vector<Token> tokens;
  Shape input_shape;
  Region output;
  std::optional<Primitive> primitive;
  double scale;

  /// Null if such calls are recorded as tasks, if at all.
  loops::Pattern const* pattern;
  /// What followed it the last time.
  Call_kind* next = nullptr;

  bool matches(Line_call const&) const;

  /// In the order of the pattern.
  void for_each_argument(Line_call const& call, auto const& take_place,
                         auto const& take_value) const
  {
    for (auto const& token : call.input.tokens)
      if (token.op == Op::constant)
        take_value(std::bit_cast<Value_bytes>(token.constant.bytes));
      else if (token.operand.storage)
        take_place(token.operand.storage, token.operand.offset);
    take_place(call.output.storage, call.output.offset);
    if (scale != 1)
      take_value(std::bit_cast<Value_bytes>(real_scalar(call.output.type, scale).bytes));
    for (auto* const storage : call.own_storages)
      take_place(storage, 0);
  }
};

/// The parameters of a statement, in the order of its pattern.
struct Line_arguments // NOLINT(bugprone-exception-escape): as Kernel_plan
{
  struct Place
  {
    Storage* storage;
    std::int64_t offset;

    Place(Storage* whole, std::int64_t start) : storage(whole), offset(start) {}
  };

  boost::container::small_vector<Place, 8> places;
  boost::container::small_vector<Value_bytes, 4> values;

  Line_arguments(Call_kind const&, Line_call const&);
  explicit Line_arguments(Task&);
};

/// The kinds of call that a thread has made.
class Known_calls
{
public:
  /// Null if the call is of a new kind.
  Call_kind const* recognise(Line_call const& call)
  {
    auto* const expected = last_ ? last_->next : nullptr;
    return follow(expected && expected->matches(call) ? expected : find(call));
  }

  Call_kind const& add(Line_call const&, loops::Pattern const*);
  std::size_t size() const { return by_hash_.size(); }

private:
  Call_kind* find(Line_call const&);
  Call_kind* follow(Call_kind* kind)
  {
    if (kind && last_)
      last_->next = kind;
    last_ = kind ? kind : last_;
    return kind;
  }

  std::unordered_multimap<std::size_t, Call_kind> by_hash_;
  Call_kind* last_ = nullptr;
};

/// It has a load for each of the call's, even if two are of the same elements this time.
Task task_of(Line_call const&);

} // namespace vsip::impl
