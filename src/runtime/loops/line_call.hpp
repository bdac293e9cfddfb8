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
  };

  boost::container::small_vector<Place, 8> places;
  boost::container::small_vector<Value_bytes, 4> values;

  Line_arguments() = default;
  explicit Line_arguments(Task&);
};

/// What like calls have in common.
class Call_signature
{
public:
  /// `primitive` is the call's, less its storages.
  Call_signature(Line_call const&, std::optional<Primitive> const& primitive);

  bool matches(Line_call const&, std::optional<Primitive> const& primitive) const;
  /// Of the call's task, less that primitive's storages.
  void list_arguments(Line_call const&, Line_arguments&) const;

  /// Null if such calls are not recorded this way.
  loops::Pattern const* pattern = nullptr;

private:
  char const* name_;
  std::vector<Token> tokens_;
  Shape input_shape_;
  Region output_;
  std::optional<Primitive> primitive_;
  double scale_;
};

class Call_signatures
{
public:
  /// The call's pattern and its arguments. `pattern_of` gives that of a new kind of call.
  loops::Pattern const* recognise(Line_call const&, Line_arguments&,
                                  std::function<loops::Pattern const*(Task)> const& pattern_of);
  std::size_t size() const { return by_hash_.size(); }

private:
  std::unordered_multimap<std::size_t, Call_signature> by_hash_;
};

} // namespace vsip::impl
