// The part of Tape that hands its statements to the window.

#include "runtime/loops/tape.hpp"

#include "runtime/choose_side.hpp"
#include "runtime/submit.hpp"
#include "support/trace.hpp"

#include <boost/scope_exit.hpp>
#include <fmt/format.h>

#include <cstring>

namespace vsip::impl
{
namespace
{

using Kind = loops::Pattern::Kind;

// Recording takes longer than statements of fewer nanoseconds than these, on a usual core. Without
// a device, their work remains to be done as well.
constexpr double slight_with_a_device = 100;
constexpr double slight_on_the_host = 200;

Storage_ref create_without_memory(std::int64_t bytes)
{
  return {new Tracked_storage(bytes, /*is_scratch=*/true), Storage_ref::Adopt()};
}

void fill(loops::Table const& table)
{
  auto& storage = Tracked_storage::of(*table.storage);
  storage.acquire({&storage, {}, Footprint::all_of(storage)}, "");
  std::ranges::copy(table.bytes, storage.host());
}

bool writes(loops::Pattern const& pattern, std::size_t place)
{
  return pattern.kind == Kind::task ? pattern.places[place].writes
                                    : (place == 0) == (pattern.kind == Kind::stack);
}

std::string describe(loops::Verdict const& verdict)
{
  auto const statements = verdict.patterns.size();
  auto const loop =
      fmt::format("{} loop of {} iterations of {} statement{}", verdict.is_outer ? "an outer" : "a",
                  verdict.iterations, statements, statements == 1 ? "" : "s");
  return verdict.obstacle ? fmt::format("run {} in order: {}", loop, verdict.obstacle)
                          : fmt::format("batch {}", loop);
}

} // namespace

void Tape::play()
{
  std::scoped_lock const lock(mutex_);
  play("the program flushes within it");
}

void Tape::launch_before(Storage const& storage, Use use, Window const* spared)
{
  {
    std::scoped_lock const lock(mutex_);
    play(spared == &window_ ? "it has a statement that is not batched, such as a reduction"
                            : "the host or another thread uses one of its blocks within it");
  }
  window_.launch_before(storage, use, spared);
}

void Tape::play(loops::Obstacle cause)
{
  if (uses_.empty())
    return;
  elements_ += burst_.close(listing_);
  // Whatever fails, the statements are not tried again.
  BOOST_SCOPE_EXIT_ALL(&) { clear(); };

  std::vector<loops::Verdict> verdicts;
  loops::Listing batched;
  without_throwing("a loop", [&] {
    loops::Workspace workspace{patterns_, slots_, create_without_memory};
    auto result = loops::batch_loops(listing_, workspace, verdicts);
    std::ranges::for_each(workspace.tables, fill);
    batched = std::move(result);
  });
  learn_from(verdicts, cause);

  // Statements that could have run at once must not keep later ones from doing so.
  bool launches = batched.size() == 0 && began_eagerly_;
  for (int slot = 0; slot != std::ssize(uses_); ++slot)
    launches |= Tracked_storage::of(*slots_[slot]).may_lose_host_memory();
  auto const earlier = window_.recorded();
  feed(batched.size() == 0 ? listing_ : batched);
  if (launches)
    window_.launch_after(earlier);
}

void Tape::learn_from(std::span<loops::Verdict const> verdicts, loops::Obstacle cause)
{
  auto const is_slight = [&](loops::Pattern const* pattern) {
    return began_eagerly_ &&
           prospects_[pattern->number].nanoseconds_at_once <
               (must_stay_on_host(elements_, backend_) ? slight_on_the_host : slight_with_a_device);
  };
  struct Tally
  {
    int recorded = 0;
    int gained = 0;
    bool was_refused = false;
  };

  std::vector<Tally> tallies(prospects_.size());
  for (auto const& entry : listing_.entries)
    ++tallies[entry.pattern->number].recorded;
  for (auto const& verdict : verdicts)
  {
    if (!verdict.is_outer || !verdict.obstacle)
      trace([&] { return describe(verdict); });
    if (verdict.is_outer)
      continue;
    bool const gains = !verdict.obstacle && !std::ranges::all_of(verdict.patterns, is_slight);
    if (!gains && !verdict.obstacle)
      trace([] { return "run that loop in order from now on: its lines are too short to gain"; });
    for (auto const* const pattern : verdict.patterns)
    {
      tallies[pattern->number].gained += gains ? verdict.iterations : 0;
      tallies[pattern->number].was_refused |= !gains;
    }
  }

  bool keeps_failing = false;
  for (auto prospects = prospects_.begin(); auto const& [recorded, gained, was_refused] : tallies)
  {
    if (gained != 0 && gained >= recorded / 4)
      prospects->report_success();
    else if (was_refused)
      prospects->report_refusal(recorded);
    else if (recorded != 0)
      keeps_failing |= prospects->report_failure(recorded) == 3;
    ++prospects;
  }
  if (verdicts.empty() && listing_.size() >= loops::fewest_iterations * loops::longest_body)
    trace_loop_in_order("its body is too long, or does not repeat");
  else if (verdicts.empty() && began_in_loop_ && keeps_failing)
    trace_loop_in_order(cause);
}

/// A statement that the window refuses, because an earlier one has failed, gets a second try.
void Tape::feed(loops::Listing const& listing)
{
  // The window fuses a temporary away only if nothing else holds it.
  std::vector<int> last_uses(slots_.size());
  for (int statement = 0; statement != listing.size(); ++statement)
    for (auto const [slot, offset] : listing.locations_of(statement))
      last_uses[slot] = statement;

  std::exception_ptr first_failure;
  auto const succeeds = [&](int statement) {
    try
    {
      feed(listing, statement);
      return true;
    }
    catch (...)
    {
      first_failure = first_failure ? first_failure : std::current_exception();
      return false;
    }
  };
  for (int statement = 0; statement != listing.size(); ++statement)
  {
    bool is_done = succeeds(statement);
    is_done = is_done || succeeds(statement);
    auto const locations = listing.locations_of(statement);
    for (std::size_t place = 0; !is_done && place != locations.size(); ++place)
      if (writes(*listing.entries[statement].pattern, place))
        Tracked_storage::of(*slots_[locations[place].slot]).mark_lost();
    for (auto const [slot, offset] : locations)
      if (last_uses[slot] == statement)
        release(slot);
  }
  if (first_failure)
    std::rethrow_exception(first_failure);
}

void Tape::feed(loops::Listing const& listing, int statement)
{
  auto const& pattern = *listing.entries[statement].pattern;
  for (auto const [slot, offset] : listing.locations_of(statement))
    if (auto& storage = *slots_[slot]; (storage.state() & Storage::fragmented) != 0)
    {
      window_.launch_before(storage, Use::write, nullptr);
      Tracked_storage::of(storage).defragment();
    }
  if (pattern.kind != Kind::task)
    return copy_stack(pattern.kind, listing.locations_of(statement));
  split_at_hazard(listing.task_of(statement, slots_), [&](Task task) {
    window_.record(pattern.call, std::move(task), backend_, /*launches_soon=*/true);
  });
}

void Tape::copy_stack(Kind kind, std::span<loops::Location const> locations)
{
  window_.launch_all();
  auto const open = [&](loops::Location location, bool overwrites) {
    auto& storage = Tracked_storage::of(*slots_[location.slot]);
    if ((storage.state() & ~(Storage::write_pending | Storage::use_pending)) != 0)
    {
      Role role{&storage};
      (overwrites ? role.written : role.needed) = Footprint::all_of(storage);
      storage.acquire(role, "a batched loop has a block for each iteration");
    }
    return storage.host();
  };
  bool const stacks = kind == Kind::stack;
  auto* row = open(locations.front(), stacks);
  for (auto const location : locations.subspan(1))
  {
    auto* const part = open(location, !stacks);
    auto const bytes = slots_[location.slot]->bytes();
    std::memcpy(stacks ? row : part, stacks ? part : row, bytes);
    row += bytes;
  }
}

// NOLINTNEXTLINE(bugprone-exception-escape): a storage that is held has no puts to commit
void Tape::release(int slot) noexcept
{
  if (slot < std::ssize(uses_) && slots_[slot])
    Tracked_storage::of(*slots_[slot]).remove_pending(*this, Use::read);
  slots_.release(slot);
}

void Tape::clear() noexcept
{
  for (int slot = 0; slot != slots_.size(); ++slot)
    release(slot);
  slots_.clear();
  uses_.clear();
  listing_.clear();
  elements_ = 0;
  bytes_held_ = largest_held_ = 0;
  is_open_.store(false, std::memory_order_relaxed);
}

} // namespace vsip::impl
