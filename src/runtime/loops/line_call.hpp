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
  Primitive const* primitive = nullptr;
  /// For the primitive's output.
  double scale = 1;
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

  Line_arguments() = default;
  explicit Line_arguments(Task&);
};

/// The kinds of call that a thread has made.
class Known_calls
{
public:
  /// Lists the call's arguments, and returns its pattern. `pattern_of` gives that for the task of a
  /// new kind of call, or null if there is none.
  loops::Pattern const* recognise(Line_call const& call, Line_arguments& arguments,
                                  auto const& pattern_of)
  {
    auto* kind = last_ && last_->next && last_->next->matches(call) ? last_->next : find(call);
    if (!kind)
      kind = &add(call, pattern_of(task_of(call)));
    if (last_)
      last_->next = kind;
    last_ = kind;
    kind->list_arguments(call, arguments);
    return kind->pattern;
  }

  std::size_t size() const { return by_hash_.size(); }

private:
  /// What like calls have in common.
  struct Kind
  {
    char const* name;
    std::vector<Token> tokens;
    Shape input_shape;
    Region output;
    /// Less its storages.
    std::optional<Primitive> primitive;
    bool primitive_has_storages;
    double scale;

    loops::Pattern const* pattern;
    /// What followed it the last time.
    Kind* next = nullptr;

    bool matches(Line_call const&) const;
    void list_arguments(Line_call const&, Line_arguments&) const;
  };

  static Task task_of(Line_call const&);
  Kind* find(Line_call const&);
  Kind& add(Line_call const&, loops::Pattern const*);

  std::unordered_multimap<std::size_t, Kind> by_hash_;
  Kind* last_ = nullptr;
};

} // namespace vsip::impl
