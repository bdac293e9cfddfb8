#include "random/draft.hpp"

#include <algorithm>
#include <numbers>

namespace test::random
{
namespace
{

/// Well over 128 KiB, where downloads come in pieces and initial values are filled in late.
constexpr int large_side = 176;
/// Just over 256 KiB. The CPU backend does not batch loops over smaller blocks.
constexpr int large_side_for_loops = 184;

int span_of(int count, int step) { return (count - 1) * std::abs(step) + 1; }

} // namespace

Draft::Draft(std::uint64_t seed, bool has_vocabulary, bool has_loops)
  : detail(Dice(seed).next()), form(detail.next()), is_bounded(has_vocabulary),
    side(detail.pick({small_side, has_loops ? large_side_for_loops : large_side}))
{}

bool Draft::add(Action action)
{
  if (!model_.run(action))
    return false;
  if (!iteration && detail.one_in(4))
    backend_ = detail.pick({Side::cpu, Side::opencl, Side::opencl, Side::automatic});
  program_.push_back({std::move(action), backend_, section_, worker_, iteration});
  return true;
}

void Draft::hand_to(int worker)
{
  if (section_ == 0)
    section_ = static_cast<int>(program_.size());
  worker_ = worker;
}

Value Draft::scalar(double magnitude)
{
  return std::complex<float>(std::polar(magnitude, std::numbers::pi * detail.signed_fraction()));
}

void Draft::begin_phrase()
{
  auto const kept = is_bounded ? 0 : std::min<std::ptrdiff_t>(std::ssize(used_), 3);
  used_.erase(used_.begin(), used_.end() - kept);
  if (is_bounded)
    current.reset();
  next_block_ = detail.below(shared_blocks);
}

void Draft::forget(int block)
{
  std::erase_if(used_, [&](View const& view) { return view.block == block; });
  if (current && current->block == block)
    current.reset();
}

View Draft::use(View const& view)
{
  used_.push_back(view.with(Part::whole));
  return view;
}

/// One of the steps that fit. The first always does.
int Draft::step_for(int count, int room, std::initializer_list<int> steps)
{
  auto const step = detail.pick(steps);
  return span_of(count, step) <= room ? step : *steps.begin();
}

Range Draft::range_for(int count, int step, int room, std::optional<int> near)
{
  auto const span = span_of(count, step);
  auto const least = near ? std::clamp(*near + detail.pick({0, 0, 0, -1, 1, 2}), 0, room - span)
                          : detail.between(0, room - span);
  return {step > 0 ? least : least + span - 1, step, count};
}

/// `near` is a position in the block.
View Draft::place(Shape const& shape, int block, std::optional<int> near)
{
  bool const steps_by_one = form.one_in(2);
  if (shape.is_line)
  {
    auto const room = side * side;
    auto const step = steps_by_one ? 1 : step_for(shape.columns, room, {-1, 2, -2, 3, side, -side});
    return {block, {0, 1, 1}, range_for(shape.columns, step, room, near), true};
  }
  bool const is_transposed = form.one_in(4);
  auto const rows = is_transposed ? shape.columns : shape.rows;
  auto const columns = is_transposed ? shape.rows : shape.columns;
  auto const across = steps_by_one ? 1 : step_for(columns, side, {-1, 2, -2});
  // Whole rows may run on into each other, and whether they do changes the kernel.
  auto const down = is_bounded && columns == side ? across : step_for(rows, side, {1, -1, 2, -2});
  return {block, range_for(rows, down, side, near ? std::optional(*near / side) : near),
          range_for(columns, across, side, near ? std::optional(*near % side) : near), false,
          is_transposed};
}

View Draft::fresh(Shape const& shape)
{
  return use(place(shape, next_block_++ % shared_blocks, std::nullopt));
}

View Draft::shifted(View const& view)
{
  auto const shape = view.shape();
  auto const down = shape.is_line ? 0 : detail.between(-1, 1);
  auto const across = detail.pick({1, 1, 2, shape.columns - 1, shape.columns});
  auto const sign = detail.pick({1, -1});
  for (auto const way : {sign, -sign})
    if (auto const moved = view.crop(way * down, way * across, shape);
        moved.fits(model_.shape_of(view.block).value()))
      return moved;
  return view;
}

View Draft::related(Shape const& shape)
{
  enum Relation { none, same, shift, mirror, nearby };
  auto const relation = form.pick({none, none, none, same, same, shift, shift, mirror, nearby});
  if (relation == none || used_.empty())
    return fresh(shape);

  auto earlier = used_[form.below(used_.size())];
  if (relation == nearby || earlier.shape() != shape)
  {
    auto const corner = earlier.rows.least() * side + earlier.columns.least();
    return earlier.block < shared_blocks ? use(place(shape, earlier.block, corner)) : fresh(shape);
  }
  if (auto& columns = earlier.columns; relation == mirror)
    columns = {columns[columns.count - 1], -columns.step, columns.count};
  return use(relation == shift ? shifted(earlier) : earlier);
}

int Draft::some_block()
{
  return used_.empty() || detail.one_in(4) ? detail.below(shared_blocks)
                                           : used_[detail.below(used_.size())].block;
}

View Draft::some_line(int most)
{
  auto const view = used_.empty() || detail.one_in(4)
                        ? View::all_of(detail.below(shared_blocks), {side, side})
                        : used_[detail.below(used_.size())];
  auto const block = model_.shape_of(view.block).value();
  auto const i = detail.below(view.shape().rows);
  auto const first = view.position(i, detail.below(view.shape().columns), block.columns);
  auto const step = detail.pick({1, 1, 1, -1, 3, block.columns});
  auto const room = (step < 0 ? first : block.count() - 1 - first) / std::abs(step) + 1;
  auto const count = std::min(detail.pick({1, 1, 2, 12, most}), room);
  return {view.block, {0, 1, 1}, {first, step, count}, true};
}

View Draft::some_window()
{
  auto const block = some_block();
  auto const shape = model_.shape_of(block).value();
  auto const range_within = [&](int room) {
    auto const count = detail.one_in(2) ? room : detail.between(1, room);
    return range_for(count, step_for(count, room, {1, 1, -1, 2}), room, std::nullopt);
  };
  return {block, range_within(shape.rows), range_within(shape.columns), false, detail.one_in(4)};
}

} // namespace test::random
