// Which statements go on the tape, and how.

#include "runtime/loops/tape.hpp"

#include "ir/user_function.hpp"
#include "runtime/choose_side.hpp"
#include "runtime/thread_state.hpp"
#include "schedule/fusion.hpp"
#include "schedule/loops/lifting.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

/// A larger statement keeps a device busy by itself.
constexpr std::int64_t longest_line = 1 << 21;

/// A smaller block is quick to make, and to stack.
constexpr std::size_t least_scratch_bytes = 512;
/// For the primitives that have no eager entry.
constexpr double nanoseconds_for_a_task = 1000;

/// So many statements with no line among them are no loop over lines.
constexpr int look_back = 2 * loops::longest_body;

// The tape is played when it reaches any of these.
constexpr int tape_length = 1 << 17;
constexpr std::int64_t most_elements = std::int64_t{1} << 31;
/// Beside a few of the largest. The program may have destroyed the blocks.
constexpr std::size_t most_bytes_held = 1 << 28;
constexpr std::size_t most_patterns = 4096;

bool is_line(Operand const& operand, Shape const& shape, std::size_t least_block)
{
  return operand.storage && operand.storage->bytes() >= least_block &&
         std::cmp_less_equal(loops::fewest_iterations * shape.count() * size_of(operand.type),
                             operand.storage->bytes());
}

bool can_run_at_once(Line_call const& call)
{
  auto const& output = *call.output.storage;
  return inline_limit != 0 &&
         (!call.primitive || std::holds_alternative<primitive::Fft>(*call.primitive)) &&
         (output.host_may_write() || (output.state() == Storage::host_stale && !output.host())) &&
         std::ranges::all_of(call.input.tokens, [](Token const& token) {
           return !token.operand.storage || token.operand.storage->host_may_read();
         });
}

loops::Obstacle obstacle_to_waiting(Storage& storage, bool writes)
{
  if (auto const state = storage.state(); (state & (needs_checks | Storage::contended)) != 0)
    return (state & needs_checks) != 0 ? "a block is not ready" : "another thread uses its blocks";
  if (Tracked_storage::of(storage).exposure() >=
      (writes ? Exposure::to_reads : Exposure::to_writes))
    return "a reference from () or a pointer may point into one of its blocks. Call "
           "clvsip::end_references(view) once no reference is in use";
  return nullptr;
}

/// Programs refill a small admitted array without a release. Lines of a frame are taken on trust.
bool is_users_buffer(Storage& storage, loops::Pattern::Place const& use)
{
  return !use.writes && storage.host_may_read() &&
         !is_line({&storage, use.region.operand.type}, use.region.shape, 0);
}

Storage_ref shadow_for(Line_arguments::Place const& place, loops::Pattern::Place const& use)
{
  auto& storage = Tracked_storage::of(*place.storage);
  auto region = use.region;
  region.operand.storage = &storage;
  region.operand.offset = place.offset;
  Footprint const part(region, static_cast<std::size_t>(size_of(region.operand.type)));
  // Another thread might be writing the other lines.
  bool const looks_ahead = storage.host_for(Host_use::reference) && is_only_thread();
  return storage.shadow()->refreshed(part, storage.host(), looks_ahead);
}

} // namespace

bool record_on_tape(Line_call const& call)
{
  auto& thread = this_thread();
  return thread.tape.record(call, thread.backend());
}

bool Tape::is_for_body(std::size_t bytes) const
{
  return is_open_.load(std::memory_order_relaxed) && bytes >= least_scratch_bytes &&
         bytes <= large_block_bytes;
}

/// A line starts a tape. Statements on scratch vectors may then join it, and if the line is a
/// plane, those on matrices of its size.
bool Tape::may_join(Candidate const& candidate) const
{
  auto const& output = candidate.output_shape;
  bool const may_be_scratch =
      is_open_.load(std::memory_order_relaxed) &&
      (output.rank == 1 || (output.rank == 2 && output.count() <= plane_elements_));
  return (candidate.line || may_be_scratch) && output.count() <= longest_line && settings().fusion;
}

bool Tape::record(Line_call const& call, clvsip::Backend backend)
{
  if (!is_open_.load(std::memory_order_relaxed) || call.output_shape.rank != 1 ||
      call.output_shape.size[0] > longest_line)
    return record_slowly(call, nullptr, backend);
  auto const* const kind = known_calls_.recognise(call);
  return (kind && kind->pattern && backend == backend_ && burst_.add(*kind, call)) ||
         record_slowly(call, kind, backend);
}

[[gnu::noinline]] bool Tape::record_slowly(Line_call const& call, Call_kind const* kind,
                                           clvsip::Backend backend)
{
  Candidate candidate{std::nullopt, call.output_shape, false};
  if (!is_open_.load(std::memory_order_relaxed) || call.output_shape.rank != 1)
  {
    candidate.is_eager = can_run_at_once(call);
    auto const least_block = candidate.is_eager ? large_block_bytes : 0;
    if (is_line(call.output, call.output_shape, least_block))
      candidate.line = call.output;
    for (auto const& token : call.input.tokens)
      if (!candidate.line && is_line(token.operand, call.input.shape, least_block))
        candidate.line = token.operand;
  }
  // Under `opencl`, submit() says why there is no device.
  if (!may_join(candidate) || (backend == clvsip::Backend::opencl && !device_is_started()))
    return false;

  if (!kind)
  {
    bound_patterns();
    kind = known_calls_.recognise(call);
  }
  if (!kind)
  {
    auto task = task_of(call);
    kind = &known_calls_.add(
        call, user_functions_in(task).empty() ? pattern_of(call.name, std::move(task)) : nullptr);
  }
  return kind->pattern && record(*kind->pattern, {*kind, call}, candidate, backend);
}

bool Tape::record(char const* call, Task& task, clvsip::Backend backend)
{
  Candidate candidate{std::nullopt, task.stages.back().shape, false};
  for_each_access(task, [&](Access const& access) {
    if (!candidate.line && is_line(access.operand, access.shape, 0))
      candidate.line = access.operand;
  });
  if (!may_join(candidate))
    return false;
  if (auto const* const obstacle = loops::obstacle_to_lifting(task))
  {
    bool const goes_on =
        candidate.line && unbatched_.note_line(candidate.line->storage, candidate.line->offset);
    unbatched_lines_ = goes_on ? unbatched_lines_ + 1 : 1;
    if (unbatched_lines_ == loops::fewest_iterations)
      trace_loop_in_order(obstacle);
    return false;
  }
  bound_patterns();
  auto const* const pattern = pattern_of(call, task);
  return pattern && record(*pattern, Line_arguments(task), candidate, backend);
}

loops::Pattern const* Tape::pattern_of(char const* call, Task task)
{
  if (loops::obstacle_to_lifting(task) || task.shape().count() == 0 || !within_limits(task))
    return nullptr;
  auto const nanoseconds =
      workload_of(task).nanoseconds_on_a_core +
      (task.primitives.empty() || task.transform() ? 0 : nanoseconds_for_a_task);
  std::scoped_lock const lock(mutex_);
  auto const& pattern = patterns_.of(call, std::move(task));
  while (std::ssize(prospects_) <= pattern.number)
    prospects_.emplace_back(nanoseconds);
  return &pattern;
}

void Tape::bound_patterns()
{
  if (prospects_.size() + known_calls_.size() < most_patterns) [[likely]]
    return;
  std::scoped_lock const lock(mutex_);
  play("it has too many kinds of statement");
  known_calls_ = {};
  patterns_ = {};
  prospects_.clear();
}

bool Tape::record(loops::Pattern const& pattern, Line_arguments arguments,
                  Candidate const& candidate, clvsip::Backend backend)
{
  if (candidate.line && !is_open_.load(std::memory_order_relaxed))
  {
    auto& prospects = prospects_[pattern.number];
    auto const& [block, type, offset, stride] = *candidate.line;
    bool const is_in_loop = prospects.note_line(block, offset) || prospects.was_batched();
    if (candidate.is_eager && (!is_in_loop || prospects.pauses()))
      return false;
    loop_block_elements_ =
        is_in_loop ? static_cast<std::int64_t>(block->bytes()) / size_of(type) : 0;
    plane_elements_ = is_in_loop && candidate.output_shape.rank == 2 ? pattern.elements : 0;
  }

  Fork_guard const guard; // so that each lock on the way need not enter one
  boost::container::small_vector<Storage_ref, 2> shadows;
  for (auto use = pattern.places.begin(); auto& place : arguments.places)
  {
    auto& storage = Tracked_storage::of(*place.storage);
    bool const is_users = storage.may_lose_host_memory();
    if (is_users && !may_wait_with_users_memory(pattern, use->writes, backend))
      return false;
    auto const* const obstacle = obstacle_to_waiting(storage, use->writes);
    if (obstacle && (use->writes || !storage.host_for(Host_use::reference)))
      return decline(pattern, obstacle);
    if (obstacle || (is_users && is_users_buffer(storage, *use)))
      place.storage = shadows.emplace_back(shadow_for(place, *use)).get();
    ++use;
  }

  std::scoped_lock const lock(mutex_);
  elements_ += burst_.close(listing_);
  if (has_left_its_lines())
  {
    play("it has many statements between its lines");
    window_.launch_all();
    return false;
  }
  if (backend != backend_ || is_full())
    play("the tape is full");
  backend_ = backend;
  if (listing_.size() == 0)
  {
    began_eagerly_ = candidate.is_eager;
    began_in_loop_ = loop_block_elements_ != 0;
    next_look_ = look_back;
    burst_.forget_holds();
  }
  auto const* const obstacle = append(pattern, arguments);
  if (!obstacle)
  {
    burst_.open();
    return true;
  }
  play(obstacle);
  return decline(pattern, obstacle);
}

/// Admitted memory is the library's. But programs that were written for a processor take liberties
/// with it, which only a loop is worth denying them.
bool Tape::may_wait_with_users_memory(loops::Pattern const& pattern, bool writes,
                                      clvsip::Backend backend)
{
  if (loop_block_elements_ == 0 || !prospects_[pattern.number].note_users_memory())
  {
    play(); // so that the next tape can begin in the loop, if this is one
    return false;
  }
  if (!writes || backend == clvsip::Backend::opencl ||
      (loop_block_elements_ >= small_elements && !must_stay_on_host(loop_block_elements_, backend)))
    return true;
  return decline(pattern, "without a device, results reach the user's memory at once");
}

loops::Obstacle Tape::append(loops::Pattern const& pattern, Line_arguments const& arguments)
{
  auto const entry = listing_.start_of(listing_.size());
  for (auto place = pattern.places.begin(); auto const& [storage, offset] : arguments.places)
  {
    auto const use = place++->writes ? Use::write : Use::read;
    auto const slot = slots_.of(*storage);
    listing_.locations.push_back({slot, offset});
    bool const is_new = slot == std::ssize(uses_);
    if (!is_new && uses_[slot] >= use)
    {
      burst_.note_hold(storage, slot, uses_[slot]);
      continue;
    }

    (is_new ? uses_.emplace_back() : uses_[slot]) = use;
    bytes_held_ += is_new ? storage->bytes() : 0;
    largest_held_ = std::max(largest_held_, storage->bytes());
    Tracked_storage::of(*storage).add_pending(*this, use);
    // Asked again now that the storage knows of the tape: any thread that comes later will play it.
    if (auto const* const obstacle = obstacle_to_waiting(*storage, use == Use::write))
    {
      listing_.locations.resize(entry.first_location);
      return obstacle;
    }
  }
  listing_.values.insert(listing_.values.end(), arguments.values.begin(), arguments.values.end());
  listing_.entries.push_back({&pattern, entry.first_location, entry.first_value});
  elements_ += pattern.elements;
  is_open_.store(true, std::memory_order_relaxed);
  return nullptr;
}

bool Tape::is_full() const
{
  return listing_.size() + Burst::capacity >= tape_length || elements_ > most_elements ||
         bytes_held_ > most_bytes_held + 8 * largest_held_;
}

/// Small work that follows a loop would otherwise be recorded for as long as it went on.
bool Tape::has_left_its_lines()
{
  if (listing_.size() < std::max(next_look_, look_back))
    return false;
  next_look_ = listing_.size() + look_back;
  for (int statement = listing_.size() - look_back; statement != listing_.size(); ++statement)
    for (auto place = listing_.entries[statement].pattern->places.begin();
         auto const [slot, offset] : listing_.locations_of(statement))
      if (auto const& [operand, shape] = place++->region;
          is_line({slots_[slot], operand.type}, shape, 0))
        return false;
  return true;
}

bool Tape::decline(loops::Pattern const& pattern, loops::Obstacle obstacle)
{
  if (prospects_[pattern.number].report_failure(1) == 2 && loop_block_elements_ != 0)
    trace_loop_in_order(obstacle);
  return false;
}

void trace_loop_in_order(loops::Obstacle obstacle)
{
  trace([&] { return fmt::format("run a loop in order: {}", obstacle); });
}

} // namespace vsip::impl
