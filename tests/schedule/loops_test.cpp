// The batching of loops alone: a listing in, a listing out, and nothing runs.

#include "support/catch.hpp"

#include "schedule/loops/batching.hpp"

#include <vsip/math.hpp>

using namespace vsip;
using namespace vsip::impl;

namespace
{

using Lines = std::vector<std::string>;

class Program
{
public:
  void assign(View auto const& target, View auto const& source)
  {
    listing_.add("assignment",
                 map_task(target.impl_term().impl_operand(), Described(source.impl_term())),
                 patterns_, slots_);
  }

  /// The statements that result, or else the obstacles.
  Lines batched()
  {
    loops::Workspace workspace{patterns_, slots_, [](std::int64_t bytes) {
                                 return create_temporary_storage(vector_shape(bytes), 1);
                               }};
    std::vector<loops::Verdict> verdicts;
    auto const result = loops::batch_loops(listing_, workspace, verdicts);
    Lines lines;
    for (int statement = 0; statement != result.size(); ++statement)
    {
      auto const text = describe(result.task_of(statement, slots_));
      lines.push_back(text.substr(0, text.find(',')));
    }
    for (auto const& verdict : verdicts)
      if (result.size() == 0)
        lines.emplace_back(verdict.obstacle);
    return lines;
  }

private:
  loops::Patterns patterns_;
  loops::Slots slots_;
  loops::Listing listing_;
};

} // namespace

TEST_CASE("a loop's scratch gets rows, and its last iteration stays as it was written")
{
  Matrix<float> const x(20, 50), y(20, 50);
  Vector<float> const line(50);
  Program program;
  for (index_type r = 0; r != 20; ++r)
  {
    program.assign(line, -x.row(r));
    program.assign(y.row(r), line * line);
  }
  CHECK(program.batched() == Lines{"map of 19 x 50", "map of 19 x 50", "map of 50", "map of 50"});
}

TEST_CASE("a listing that begins and ends within a body is batched from the start of one")
{
  Matrix<float> const x(20, 50), y(20, 50);
  Vector<float> const line(50);
  Program program;
  for (index_type r = 0; r != 20; ++r)
  {
    if (r != 0)
      program.assign(line, -x.row(r));
    program.assign(y.row(r), line * line);
  }
  CHECK(program.batched() ==
        Lines{"map of 50", "map of 18 x 50", "map of 18 x 50", "map of 50", "map of 50"});
}

TEST_CASE("the distance of a dependence decides what a loop becomes")
{
  auto const batched = [](int distance) {
    Matrix<float> const m(24, 50);
    Program program;
    for (int r = 2; r != 22; ++r)
      program.assign(m.row(r), -m.row(r + distance));
    return program.batched();
  };
  CHECK(batched(1) == Lines{"map of 20 x 50"});
  CHECK(batched(0) == Lines{"map of 20 x 50"});
  CHECK(batched(-1) == Lines{"recurrence of 20 x 50"});
  CHECK(batched(-2) ==
        Lines{"an iteration depends on an earlier one, other than element by element"});
}

TEST_CASE("a statement runs first if a later iteration of an earlier one reads its result")
{
  Matrix<float> const x(21, 50), middle(21, 50), y(21, 50);
  Program program;
  for (index_type r = 0; r != 20; ++r)
  {
    program.assign(y.row(r)(Domain<1>(30)), -middle.row(r)(Domain<1>(30)));
    program.assign(middle.row(r + 1), -x.row(r));
  }
  CHECK(program.batched() == Lines{"map of 20 x 50", "map of 20 x 30"});
}

TEST_CASE("nested loops get a dimension each, and an inner accumulation stays in order")
{
  Matrix<float> const x(40, 50), sums(6, 50);
  Program program;
  for (index_type b = 0; b != 6; ++b)
    for (index_type e = 0; e != 40; ++e)
      program.assign(sums.row(b), sums.row(b) + static_cast<float>(b + e) * x.row(e));
  CHECK(program.batched() == Lines{"recurrence of 6 x 40 x 50"});
}

TEST_CASE("lines in no order are gathered, but written only if the loop leaves none out")
{
  auto const batched = [](bool writes, std::vector<index_type> const& rows) {
    Matrix<float> const x(10, 50), y(10, 50);
    Program program;
    for (index_type r = 0; r != rows.size(); ++r)
      program.assign(y.row(writes ? rows[r] : r), -x.row(writes ? r : rows[r]));
    return program.batched();
  };
  CHECK(batched(false, {3, 1, 4, 1, 5, 9}) == Lines{"gather of 6 x 50", "map of 6 x 50"});
  CHECK(batched(true, {3, 1, 4, 6, 5, 2}) == Lines{"map of 6 x 50", "gather of 6 x 50"});
  CHECK(batched(true, {3, 1, 4, 6, 5, 9}) == Lines{"it skips or rewrites lines irregularly"});
}

TEST_CASE("a recurrence may not write, in its last turn, what another element read in its first")
{
  Vector<float> const v(20 * 50 + 1);
  Program program;
  for (index_type c = 0; c != 20; ++c)
    program.assign(v(Domain<1>(c + 1, 20, 50)), -v(Domain<1>(c, 20, 50)));
  CHECK(program.batched() ==
        Lines{"an iteration depends on an earlier one, other than element by element"});
}

TEST_CASE("the same work again and again is no loop")
{
  Matrix<float> const x(20, 50), y(20, 50);
  Program program;
  for (int turn = 0; turn != 20; ++turn)
    program.assign(y.row(0), -x.row(0));
  CHECK(program.batched().empty());
}
