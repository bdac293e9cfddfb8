// Host access, and the lives of blocks. Little of it needs a kernel.

#include "random/draft.hpp"

namespace test::random
{
namespace
{

/// For a dda::Data that is closed at once.
constexpr int brief_slot = data_slots - 1;
/// Enough `get` or `put` calls for the whole block to follow them to the host.
constexpr int many_elements = 3000;

void bind(Draft& draft, int block, Shape const& shape, bool creates)
{
  auto const memory = draft.detail.pick({Memory::array, Memory::split, Memory::pinned});
  draft.add(Bind{block, shape, memory, creates, draft.new_seed()});
}

void open_briefly(Draft& draft, int block, Policy policy)
{
  if (auto const shape = draft.model().shape_of(block))
    draft.add(Open_data{brief_slot, View::all_of(block, *shape), policy, false, draft.new_seed()});
  draft.add(Close_data{brief_slot});
}

void use_data(Draft& draft)
{
  auto& dice = draft.detail;
  auto const slot = dice.below(brief_slot);
  auto const policy = draft.model().open_policy(slot);
  if (!policy)
    draft.add(Open_data{slot, draft.some_window(),
                        dice.pick({Policy::in, Policy::in, Policy::out, Policy::inout}),
                        dice.one_in(3), draft.new_seed()});
  else if (dice.one_in(3))
    draft.add(Close_data{slot});
  else if (policy == Policy::in || (policy == Policy::inout && dice.one_in(2)))
    draft.add(Read_data{slot});
  else
    draft.add(Write_data{slot, dice.one_in(2), draft.new_seed()});
}

void use_reference(Draft& draft)
{
  auto& dice = draft.detail;
  auto const slot = dice.below(reference_slots);
  if (!draft.add(Use_reference{slot, draft.scalar(0.5)}) && !draft.add(Use_reference{slot, {}}))
    draft.add(Take_reference{slot, draft.some_line(draft.side * draft.side), dice.one_in(3)});
}

} // namespace

void hand_over(Draft& draft, int block)
{
  auto& dice = draft.detail;
  bool const update = !dice.one_in(4);
  if (!draft.add(Release{block, update, dice.one_in(3)}))
    return;
  auto const shape = draft.model().shape_of(block).value();
  if (dice.one_in(3))
    bind(draft, block, shape, false);
  else if (!update || dice.one_in(2))
    draft.add(Refill{block, draft.new_seed()});
  draft.add(Admit{block, true});
}

void add_interlude(Draft& draft)
{
  auto& dice = draft.detail;
  switch (dice.below(12))
  {
  case 0:
  case 1: draft.add(Get{draft.some_line(many_elements), dice.one_in(4)}); break;
  case 2:
  case 3: draft.add(Put{draft.some_line(many_elements), dice.one_in(4), draft.new_seed()}); break;
  case 4: use_reference(draft); break;
  case 5:
  case 6:
  case 7: use_data(draft); break;
  case 8:
  case 9: hand_over(draft, draft.some_block()); break;
  case 10: inspect(draft, draft.some_block()); break;
  default: draft.add(Flush());
  }
}

void renew(Draft& draft, int block)
{
  Shape const shape{draft.side, draft.side};
  switch (draft.detail.below(5))
  {
  case 0: draft.add(Create{block, shape, draft.scalar(1)}); break;
  case 1:
  case 2:
    draft.add(Create{block, shape, std::nullopt});
    open_briefly(draft, block, Policy::out);
    break;
  default: bind(draft, block, shape, true); draft.add(Admit{block, true});
  }
}

void inspect(Draft& draft, int block) { open_briefly(draft, block, Policy::in); }

View temporary(Draft& draft, Shape const& shape)
{
  // In turn, so that the one that dies here is seldom still in a pending statement.
  auto const block = draft.next_temporary();
  if (draft.detail.one_in(2))
    inspect(draft, block);
  draft.forget(block);

  Shape const sizes{shape.rows, shape.columns};
  if (draft.form.one_in(4))
  {
    bind(draft, block, sizes, !draft.add(Release{block, false, false}));
    draft.add(Admit{block, false});
  }
  else
    draft.add(Create{block, sizes, std::nullopt});
  return draft.use(View::all_of(block, shape));
}

} // namespace test::random
