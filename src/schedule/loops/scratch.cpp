#include "schedule/loops/scratch.hpp"

#include "ir/overlap.hpp"
#include "schedule/loops/filters.hpp"

namespace vsip::impl::loops
{
namespace
{

/// Larger results are not worth copying to their own storages one by one.
constexpr std::int64_t largest_unstacked = 1 << 13;
/// Of a row's bytes to those that are used.
constexpr std::int64_t greatest_waste = 8;

Byte_set bytes_of(Touch const& touch)
{
  auto const& [operand, shape] = touch.line;
  return shape.count() == 0 ? Byte_set() : Byte_set(operand, shape, size_of(operand.type));
}

} // namespace

Scratch::Scratch(Body& body, std::vector<Touch> touches, std::optional<Series> series)
  : body_(&body), series_(std::move(series))
{
  std::int64_t unit = 1;
  std::int64_t end = 0;
  begin_ = INT64_MAX;
  for (auto const& touch : touches)
  {
    uses_.push_back({touch});
    touched_ = touched_ | bytes_of(touch);
    if (touch.writes)
      written_ = written_ | bytes_of(touch);
    auto const size = size_of(touch.line.operand.type);
    auto const [first, last] = reach_of(touch.line.operand, touch.line.shape);
    unit = std::max(unit, size);
    begin_ = std::min(begin_, first * size);
    end = std::max(end, (last + 1) * size);
  }
  if (series_)
    std::tie(begin_, end) = std::pair(0, touches.front().line.operand.storage->bytes());
  begin_ = begin_ / unit * unit;
  pitch_ = ceil_div(end - begin_, unit) * unit;
  find_sources();
  number_versions();
}

void Scratch::find_sources()
{
  Byte_set so_far;
  for (auto& use : uses_)
  {
    auto const bytes = bytes_of(use.touch);
    if (use.touch.writes)
      so_far = so_far | bytes;
    auto const older = bytes - so_far;
    if (older.empty() || is_unused_state(task_of(use), use.touch))
      continue;
    use.meets_a_write = !(bytes & written_).empty();
    use.source = series_ || (older & written_).empty() ? Source::outside : Source::carried;
    // One operand cannot read from two iterations' rows.
    is_serial_ |=
        use.source == Source::carried && (!(bytes & so_far).empty() || !(bytes - written_).empty());
  }
}

void Scratch::number_versions()
{
  if ((series_ && !series_->is_local) ||
      std::ranges::any_of(uses_, [](Use const& use) { return use.source != Source::iteration; }))
    return;
  for (auto use = uses_.begin() + 1; use != uses_.end(); ++use)
  {
    auto const& last = *std::prev(use);
    use->version =
        last.version + (use->touch.writes && last.touch.statement != use->touch.statement &&
                        (written_ - bytes_of(use->touch)).empty());
  }
}

void Scratch::add_dependencies(Ordering& ordering) const
{
  for (auto const& write : uses_)
    for (auto const& other : uses_)
    {
      auto const [writer, user] = std::pair(write.touch.statement, other.touch.statement);
      if (is_serial_)
        ordering.require(writer, user);
      else if (!write.touch.writes || write.version != other.version ||
               overlap(write.touch.line, other.touch.line) == Overlap::none)
        continue;
      else if (other.source == Source::carried)
        ordering.require(writer, user);
      else if (writer != user)
        ordering.require(std::min(writer, user), std::max(writer, user));
    }
}

bool Scratch::turns_out_serial(Ordering& ordering)
{
  if (is_serial_ || std::ranges::none_of(uses_, [&](Use const& use) {
        return use.source == Source::carried && ordering.is_in_cycle(use.touch.statement);
      }))
    return false;
  is_serial_ = true;
  add_dependencies(ordering);
  return true;
}

Operand Scratch::in_rows(Touch const& touch, Storage* rows, std::int64_t first) const
{
  auto operand = touch.line.operand;
  auto const size = size_of(operand.type);
  operand.storage = rows;
  operand.stride[0] = pitch_ / size;
  operand.offset += (first * pitch_ - begin_) / size;
  return operand;
}

Obstacle Scratch::stack(Storage* rows, Workspace& workspace)
{
  auto const& [parts, is_local] = series_.value();
  auto const& first = *workspace.slots[parts.front()];
  bool const is_read =
      std::ranges::any_of(uses_, [](Use const& use) { return use.source == Source::outside; });
  bool const is_kept = !is_local && !written_.empty();
  // The rest of a storage may be another thread's.
  bool const is_whole = is_local || (is_kept ? written_ : touched_).bytes() == pitch_;
  bool const is_on_device = (first.state() & Storage::host_stale) != 0;
  if (!is_whole || (pitch_ > largest_unstacked && !belongs_to_filter() &&
                    (is_kept || (is_read && is_on_device))))
    return "its lines are in different blocks";

  std::vector slots{workspace.slots.of(*rows)};
  slots.insert(slots.end(), parts.begin(), parts.begin() + body_->iterations);
  if (is_read)
    body_->stacks.push_back({Pattern::Kind::stack, slots});
  if (is_kept)
    body_->unstacks.push_back({Pattern::Kind::unstack, slots});
  return nullptr;
}

bool Scratch::belongs_to_filter() const
{
  return std::ranges::any_of(uses_, [](Use const& use) { return !use.touch.operand; });
}

/// Returns rows of which each has, for that read, what the iteration before left in its own.
Storage* Scratch::carry(Touch const& read, Storage* rows, Workspace& workspace,
                        std::vector<Task>& before)
{
  auto const iterations = body_->iterations;
  auto* const last = first_row_ == 0 ? workspace.temporary(iterations * pitch_) : rows;
  auto const one = without_broadcasts(read.line);
  body_->prologue.push_back(copy_task(in_rows(read, last, 0), one));
  if (last != rows)
    before.push_back(copy_task(
        in_rows(read, last, 1),
        {in_rows(read, rows, 0), without_broadcasts(read.lines(0, iterations - 1)).shape}));
  body_->epilogue.push_back(
      copy_task(one.operand, {in_rows(read, rows, first_row_ + iterations - 1), one.shape}));
  return last;
}

Obstacle Scratch::expand(Workspace& workspace, std::span<std::vector<Task>> before)
{
  if (is_serial_)
    return nullptr;
  if (pitch_ > greatest_waste * touched_.bytes())
    return "its scratch is a thin part of a large block";

  // With a spare row in front, carried values are read in place. A filter cannot skip that row.
  first_row_ =
      !belongs_to_filter() && std::ranges::count(uses_, Source::carried, &Use::source) != 0;
  auto const iterations = body_->iterations;
  auto* rows = workspace.temporary((first_row_ + iterations) * pitch_);
  if (auto const* const obstacle = series_ ? stack(rows, workspace) : nullptr)
    return obstacle;
  for (int version = 0; auto const& use : uses_)
  {
    auto const& touch = use.touch;
    if (std::exchange(version, use.version) != use.version)
      rows = workspace.temporary(iterations * pitch_);
    auto own = in_rows(touch, rows, first_row_);
    if (use.source == Source::carried)
      own = in_rows(touch, carry(touch, rows, workspace, before[touch.statement]), 0);
    else if (use.source == Source::outside && !series_)
    {
      if (!use.meets_a_write && touch.operand)
        continue;
      body_->prologue.push_back(copy_task(own, without_broadcasts(touch.lines(0, iterations))));
    }

    *touch.storage = own.storage;
    if (touch.operand)
      *touch.operand = own;
    else if (auto const* const obstacle = give_rows_to_filter(task_of(use), touch))
      return obstacle;
  }
  return nullptr;
}

} // namespace vsip::impl::loops
