// The scheduler alone: tasks in, steps out, and nothing runs.

#include "support/catch.hpp"

#include "ir/postfix.hpp"
#include "schedule/scheduler.hpp"

#include <vsip/math.hpp>

#include <set>

using namespace vsip;
using namespace vsip::impl;

namespace
{

Region region_of(View auto const& view) { return view.impl_term().impl_region(); }

Task set(View auto const& target, View auto const& source)
{
  return map_task(region_of(target).operand, Described(source.impl_term()));
}

Task fill(View auto const& target)
{
  auto const [operand, shape] = region_of(target);
  return map_task(operand, Postfix(Scalar{operand.type}).over(shape));
}

/// Along the rows.
Task fft(View auto const& source, View auto const& target)
{
  auto const output = region_of(target);
  return {{input_stage(Described(source.impl_term())), output_stage(output)},
          {primitive::Fft{primitive::Fft::Kind::forward, Type::cf32, 1, output.shape.size[1]}}};
}

using Numbers = std::vector<std::vector<int>>;

class Scheduled
{
public:
  explicit Scheduled(std::vector<Task> statements, auto const&... dead_views)
  {
    std::set<Storage const*> const dead{region_of(dead_views).operand.storage...};
    steps = schedule(std::move(statements),
                     [&](Storage const& storage) { return dead.contains(&storage); });
  }

  /// Of the statements in each step.
  Numbers numbers() const
  {
    Numbers all;
    for (auto const& step : steps)
      for_each_number(step.statements, [own = &all.emplace_back()](int n) { own->push_back(n); });
    return all;
  }

  bool stores(View auto const& view) const
  {
    bool found = false;
    for (auto const& step : steps)
      for_each_access(step.task, [&](Access const& access) {
        found |= access.writes && access.operand.storage == region_of(view).operand.storage;
      });
    return found;
  }

  std::vector<Step> steps;
};

struct Matrices
{
  Matrix<cscalar_f> a{8, 8}, b{8, 8}, c{8, 8}, x{8, 8}, y{8, 8}, z{8, 8};
};

} // namespace

TEST_CASE_METHOD(Matrices, "each kind of dependency orders two statements, and nothing else does")
{
  auto const after = [](Task first, Task second) {
    return dependencies_of(std::array{std::move(first), std::move(second)})[1].after != 0;
  };
  CHECK(after(set(a, x), set(y, a)));
  CHECK(after(set(a, x), set(x, y)));
  CHECK(after(set(a, x), set(a.row(1), y.row(0))));
  CHECK_FALSE(after(set(a, x), set(b, x)));
  CHECK_FALSE(after(set(a.col(0), x.col(0)), set(a.col(1), a.col(2))));
}

TEST_CASE_METHOD(Matrices, "a consumer joins its producer across independent statements")
{
  CHECK(Scheduled({fft(a, a), fft(b, b), set(a, a * x), set(b, b * x), fft(a, a), fft(b, b)})
            .numbers() == Numbers{{0, 2, 4}, {1, 3, 5}});
}

TEST_CASE_METHOD(Matrices, "a statement that must follow the producer moves behind the pair")
{
  CHECK(Scheduled({set(a, -x), fft(y, x.transpose()), set(b, -a)}).numbers() ==
        Numbers{{0, 2}, {1}});
}

TEST_CASE_METHOD(Matrices, "a statement that must lie between two keeps them apart")
{
  Scheduled const scheduled({fft(x, a), fft(a.transpose(), b), set(c, a + b)});
  CHECK(scheduled.numbers() == Numbers{{0}, {1, 2}});
  CHECK(scheduled.steps[1].after == only(0));
  CHECK_THAT(scheduled.steps[1].obstacle, test::has_text("neither is elementwise"));
}

TEST_CASE_METHOD(Matrices, "a map joins a consumer before the consumer joins a transform")
{
  CHECK(Scheduled({set(a, -x), fft(y, b), set(c, a * b)}).numbers() == Numbers{{0, 1, 2}});
}

TEST_CASE_METHOD(Matrices,
                 "siblings that share an input are one step, but the lines of a loop are not")
{
  CHECK(Scheduled({set(a, x + y), set(c, -z), set(b, x - y)}).numbers() == Numbers{{1}, {0, 2}});
  CHECK(Scheduled({set(a.row(0), -x.row(0)), set(a.row(1), -x.row(0))}).steps.size() == 2);
}

TEST_CASE_METHOD(Matrices,
                 "a store is dropped only if it was consumed, and nothing else can read it")
{
  CHECK_FALSE(Scheduled({set(a, -x), set(b, -a)}, a).stores(a));
  CHECK(Scheduled({set(a, -x), set(b, -a)}).stores(a));
  CHECK(Scheduled({set(a, -x), set(b, -a)}, a, b).stores(b));
  CHECK(Scheduled({set(a, -x), fft(a, b), fft(a, c)}, a).stores(a));
  CHECK_FALSE(Scheduled({set(a, -x), fft(a, b), set(a, -y), fft(a, c)}, a).stores(a));
  CHECK(Scheduled({set(a, -x), set(a, -x)}).steps.size() == 2);
}

TEST_CASE_METHOD(Matrices, "a transpose folds into either neighbour")
{
  CHECK(Scheduled({set(a, -x), fft(a.transpose(), b), set(c, -b.transpose())}).steps.size() == 1);
}

TEST_CASE_METHOD(Matrices, "a crop folds into a producer whose result is dead")
{
  Domain<2> const middle(8, Domain<1>(2, 1, 4));
  for (auto const& producer : {set(a, -x), fft(x, a)})
  {
    CHECK(Scheduled({producer, set(b(middle), -a(middle))}, a).steps.size() == 1);
    CHECK(Scheduled({producer, set(b(middle), -a(middle))}).steps.size() == 2);
    CHECK(Scheduled({producer, set(b(middle), -a(middle)), set(c.row(0), a.row(0))}, a).stores(a));
  }
}

TEST_CASE_METHOD(Matrices, "zero padding folds into a transform, whatever lies between")
{
  Domain<2> const head(8, 3);
  Scheduled const scheduled({fill(a), set(c, -z), set(a(head), x(head)), fft(y, y), fft(a, b)}, a);
  CHECK(scheduled.numbers() == Numbers{{1}, {3}, {0, 2, 4}});
  CHECK_FALSE(scheduled.stores(a));
}

TEST_CASE_METHOD(Matrices, "statements stay apart where the device could not run them as one")
{
  Matrix<complex<double>> const wide(8, 8);
  auto const steps = [&](Fusion_limits const& limits) {
    return schedule(
               {set(a, -x), set(wide, wide + a)}, [](Storage const&) { return false; }, limits)
        .size();
  };
  CHECK(steps({}) == 1);
  CHECK(steps({.has_double = false}) == 2);
  CHECK(steps({.memory_bytes = 2000}) == 2);
}
