#include "random/generator.hpp"

#include "random/loop.hpp"

#include <algorithm>

namespace test::random
{
namespace
{

constexpr std::ptrdiff_t least_statements = 200;
/// What a loop counts for, however long it is.
constexpr std::ptrdiff_t statements_per_loop = 20;

void add_between_phrases(Draft& draft)
{
  auto& dice = draft.detail;
  while (dice.one_in(2))
    add_interlude(draft);
  for (int slot = 0; slot != reference_slots; ++slot)
    draft.add(
        Use_reference{slot, dice.one_in(2) ? std::optional(draft.scalar(0.5)) : std::nullopt});
  if (dice.one_in(6))
    add_section(draft);
  // References, and a writable dda::Data, keep their block's statements from waiting.
  for (int block = 0; block != shared_blocks; ++block)
    if (dice.one_in(4))
      draft.add(End_references{block});
  for (int slot = 0; slot != data_slots; ++slot)
    if (draft.model().open_policy(slot).value_or(Policy::in) != Policy::in && dice.one_in(3))
      draft.add(Close_data{slot});
  if (dice.one_in(10))
  {
    // A pending statement would lose its stores there, and need another kernel.
    if (draft.is_bounded)
      draft.add(Flush());
    renew(draft, dice.below(shared_blocks));
  }
}

/// Two phrases that follow each other in a program.
struct Neighbours
{
  std::ptrdiff_t first;
  std::ptrdiff_t middle;
  std::ptrdiff_t end;
};

/// Each keeps its own order. Where they meet in a block, that changes the program, and the model
/// leaves out what is no longer legal.
void interleave(Program& program, Neighbours at, Dice& dice)
{
  for (auto const start = program.begin(); at.first != at.middle && at.middle != at.end; ++at.first)
    if (dice.one_in(2))
    {
      std::rotate(start + at.first, start + at.middle, start + at.middle + 1);
      ++at.middle;
    }
}

} // namespace

Program generate(std::uint64_t seed, std::optional<Interval> const& vocabulary, int loop_percent)
{
  Draft draft(seed, vocabulary.has_value(), loop_percent != 0);
  for (int block = 0; block != shared_blocks; ++block)
    renew(draft, block);

  auto const next_number = [&] {
    auto number = draft.detail.next();
    if (vocabulary)
    {
      number = vocabulary->first + number % (vocabulary->end - vocabulary->first);
      draft.form = Dice(Dice(number).next());
    }
    return number;
  };
  auto const add_some_phrase = [&] {
    add_phrase(draft, next_number());
    return std::ssize(draft.program());
  };
  std::vector<Neighbours> pairs;
  for (auto end = least_statements; std::ssize(draft.program()) < end;)
  {
    auto const first = std::ssize(draft.program());
    if (loop_percent != 0 && draft.detail.below(100) < loop_percent)
    {
      next_number();
      loops::add_loop(draft);
      end += std::ssize(draft.program()) - first - statements_per_loop;
    }
    else if (auto const middle = add_some_phrase(); draft.detail.one_in(2))
      pairs.push_back({first, middle, add_some_phrase()});
    add_between_phrases(draft);
  }

  for (int slot = 0; slot != data_slots; ++slot)
    draft.add(Close_data{slot});
  for (int block = 0; block != all_blocks; ++block)
    inspect(draft, block);
  auto program = draft.program();
  for (auto const& pair : pairs)
    interleave(program, pair, draft.detail);
  return program;
}

} // namespace test::random
