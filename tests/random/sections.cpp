// Threads that work at once, each on its own elements of one block.

#include "random/draft.hpp"

namespace test::random
{
namespace
{

/// By bands or in turns, of rows or of columns.
View share_of(int worker, View all, bool divides_rows, bool interleaves)
{
  auto& range = divides_rows ? all.rows : all.columns;
  auto const count = range.count / worker_threads;
  range = interleaves ? Range{worker, worker_threads, count} : Range{worker * count, 1, count};
  return all;
}

View line_in(View const& share, int side, Dice& dice)
{
  auto const [rows, columns, is_line] = share.shape();
  auto const elements =
      dice.one_in(2)
          ? Range{share.position(dice.below(rows), 0, side), share.columns.step, columns}
          : Range{share.position(0, dice.below(columns), side), share.rows.step * side, rows};
  return {share.block, {0, 1, 1}, elements, true};
}

Action some_work(Draft& draft, View const& share, int read_only_block)
{
  auto& dice = draft.detail;
  auto const own = dice.one_in(2) ? share : line_in(share, draft.side, dice);
  auto common = own;
  common.block = read_only_block;
  auto few = line_in(share, draft.side, dice);
  few.columns.count = dice.pick({1, 3, few.columns.count});

  switch (dice.below(8))
  {
  case 0: return Get{few, dice.one_in(16)};
  case 1:
  case 2: return Put{few, dice.one_in(16), draft.new_seed()};
  case 3: return Reduce{share, false};
  case 4: return Assign{Form::affine, own, {common}, draft.scalar(1), draft.scalar(0.5)};
  default: return Assign{Form::affine, own, {own}, draft.scalar(1), draft.scalar(0.5)};
  }
}

} // namespace

void add_section(Draft& draft)
{
  auto& dice = draft.detail;
  auto const block = dice.below(shared_blocks);
  auto const all = View::all_of(block, {draft.side, draft.side});
  bool const divides_rows = dice.one_in(2);
  bool const interleaves = dice.one_in(2);
  for (auto left = dice.between(9, 30); left != 0; --left)
  {
    auto const worker = dice.below(worker_threads);
    draft.hand_to(worker);
    draft.add(some_work(draft, share_of(worker, all, divides_rows, interleaves),
                        (block + 1) % shared_blocks));
  }
  draft.join();
}

} // namespace test::random
