// Unrolls a loop into plain statements, so that the model needs to know nothing of loops.

#include "random/loop.hpp"

#include <algorithm>

namespace test::random::loops
{
namespace
{

/// A loop ends when a value passes this, since the tolerance grows with the greatest value.
constexpr double greatest_loop_value = 50;

/// One thread's statements.
class Unroller
{
public:
  Unroller(Draft& draft, Loop const& loop, std::optional<int> worker)
    : draft_(draft), dice_(draft.detail), loop_(loop), shape_(loop.shape),
      is_worker_(worker.has_value()), worker_(worker.value_or(0))
  {}

  void make_scratch()
  {
    for (int number = 0; number != scratch_blocks; ++number)
    {
      auto const& use = loop_.scratch[number];
      auto const all = scratch(number);
      if (use.is_local || (use.written | use.read_first) == 0)
        continue;
      if (dice_.one_in(6))
      {
        draft_.add(Bind{all.block, {1, shape_.length}, Memory::array, true, draft_.new_seed()});
        draft_.add(Admit{all.block, true});
        continue;
      }
      // Weights must differ from each other, but padding is mostly zeros.
      bool const has_noise = use.read_first != 0 && (use.written == 0 || dice_.one_in(3));
      create(number, !has_noise && (use.read_first != 0 || dice_.one_in(2)));
      if (has_noise)
        draft_.add(Put{all, false, draft_.new_seed()});
    }
  }

  void run()
  {
    auto const steps = static_cast<int>(loop_.body.size());
    auto const all = shape_.count * steps;
    auto const end = dice_.one_in(6) ? dice_.between(all / 2, all) : all;
    // The host steps in once, or at one place in every iteration.
    auto const pause = dice_.one_in(6) ? dice_.below(all) : -1;
    auto const place = dice_.one_in(24) ? dice_.below(steps) : -1;

    for (int at = 0; at != end; ++at)
    {
      draft_.iteration = at / steps;
      auto const target = add_step(loop_.body[at % steps], at / steps);
      if (target && (at == pause || at % steps == place))
        interrupt(*target, at == pause);
      if (target && draft_.model().peak_of(*target) > greatest_loop_value)
        break;
      if ((at + 1) % steps == 0)
        drop_locals();
    }
    drop_locals();
    draft_.iteration.reset();
  }

  /// Scratch that is not read may die with its last values still pending.
  void check_scratch()
  {
    for (int number = 0; number != scratch_blocks; ++number)
      if (loop_.scratch[number].written != 0)
        dice_.one_in(4) ? draft_.add(Drop{scratch(number).block})
                        : draft_.add(Get{scratch(number), false});
  }

private:
  View scratch(int number) const
  {
    return View::all_of(first_scratch_block + worker_ * scratch_blocks + number,
                        Shape::line(shape_.length));
  }

  void create(int number, bool has_value)
  {
    draft_.add(Create{scratch(number).block,
                      {1, shape_.length},
                      has_value ? std::optional(initial_) : std::nullopt});
  }

  void drop_locals()
  {
    for (; !locals_.empty(); locals_.pop_back())
      draft_.add(Drop{scratch(locals_.back()).block});
  }

  View view_of(Operand const& operand, int iteration)
  {
    auto const number = operand.scratch;
    if (auto const& use = loop_.scratch[number];
        !operand.lines && use.is_local && std::ranges::count(locals_, number) == 0)
    {
      create(number, use.read_first != 0 || fills_locals_);
      locals_.push_back(number);
    }
    auto const line =
        operand.lines ? operand.lines->at(shape_, operand.order[iteration], operand.share + worker_)
                      : scratch(number);
    auto const& [first, count, part] = operand.piece;
    auto view = line.crop(0, first, Shape::line(count)).with(part);
    if (operand.is_reversed)
      view.columns = {view.columns[count - 1], -view.columns.step, count};
    return view;
  }

  bool is_due(Step::When when, int iteration) const
  {
    switch (when)
    {
    case Step::When::odd: return iteration % 2 == 1;
    case Step::When::before_inner: return iteration % shape_.inner == 0;
    case Step::When::after_inner: return (iteration + 1) % shape_.inner == 0;
    case Step::When::always: break;
    }
    return true;
  }

  /// Returns its target, if it ran.
  std::optional<View> add_step(Step const& step, int iteration)
  {
    if (!is_due(step.when, iteration))
      return std::nullopt;
    std::vector<View> views;
    views.reserve(step.operands.size());
    for (auto const& operand : step.operands)
      views.push_back(view_of(operand, iteration));
    if (!draft_.add(step.action(views, iteration, worker_)))
      return std::nullopt;
    return views.front().with(Part::whole);
  }

  void interrupt(View const& result, bool is_once)
  {
    auto const element = result.crop(0, dice_.below(result.columns.count), Shape::line(1));
    // These may also change the backend.
    if (is_once)
      draft_.iteration.reset();
    switch (dice_.below(is_once && !is_worker_ ? 5 : 3))
    {
    case 0: draft_.add(Get{element, false}); break;
    case 1: draft_.add(Put{element, false, draft_.new_seed()}); break;
    case 2: draft_.add(Reduce{result, false}); break;
    default: add_interlude(draft_);
    }
  }

  Draft& draft_;
  Dice& dice_;
  Loop const& loop_;
  Loop_shape const& shape_;
  bool is_worker_;
  int worker_;
  Value initial_ = dice_.one_in(2) ? Value() : draft_.scalar(0.5);
  bool fills_locals_ = dice_.one_in(3);
  /// Those that this iteration has made.
  std::vector<int> locals_;
};

void prepare_for_loop(Draft& draft)
{
  draft.begin_phrase();
  // Loops copy lines about, and a wrong line shows only if it differs from the right one.
  if (draft.detail.one_in(3))
    renew(draft, draft.detail.below(shared_blocks));
  // References, and a writable dda::Data, keep their block's statements from waiting.
  if (draft.detail.one_in(8))
    return;
  for (int block = 0; block != shared_blocks; ++block)
    draft.add(End_references{block});
  for (int slot = 0; slot != data_slots; ++slot)
    if (draft.model().open_policy(slot) != Policy::in)
      draft.add(Close_data{slot});
}

} // namespace

void add_loop(Draft& draft)
{
  auto& dice = draft.detail;
  prepare_for_loop(draft);
  bool const is_for_workers = draft.form.one_in(10);
  auto const loop = any_loop(draft, is_for_workers);
  std::vector<Unroller> threads;
  for (int worker = 0; worker != (is_for_workers ? worker_threads : 1); ++worker)
    threads.emplace_back(draft, loop, is_for_workers ? std::optional(worker) : std::nullopt)
        .make_scratch();

  for (auto left = dice.pick({1, 1, 1, 2, 2, 3}); left != 0; --left)
  {
    for (int worker = 0; auto& thread : threads)
    {
      if (is_for_workers)
        draft.hand_to(worker++);
      thread.run();
    }
    draft.join();
    // The next run follows at once, or as a new frame does.
    if (left > 1 && dice.one_in(2))
      dice.one_in(2) ? hand_over(draft, dice.below(shared_blocks))
                     : inspect(draft, loop.outputs[0]);
  }

  // Either read may be the one that starts the work. With neither, it waits for later statements.
  if (dice.one_in(3))
    inspect(draft, loop.outputs[0]);
  if (dice.one_in(5))
    return;
  for (auto& thread : threads)
    thread.check_scratch();
  for (auto const block : loop.outputs)
    if (dice.one_in(2))
      inspect(draft, block);
}

} // namespace test::random::loops
