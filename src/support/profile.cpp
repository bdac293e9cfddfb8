#include "support/profile.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <system_error>
#include <vector>

namespace vsip::impl::profile
{
namespace
{

using Microseconds = std::chrono::duration<double, std::micro>;

class Summary
{
public:
  void add(Activity const& activity, Clock::duration time)
  {
    auto const row = [&](std::string_view name) {
      return fmt::format("{:<9} {}", activity.category, name.substr(0, name.find('\n')));
    };
    auto const own = row(activity.name);
    auto& total = totals_[totals_.size() < max_rows || totals_.contains(own) ? own : row("others")];
    ++total.calls;
    total.time += time;
    total.bytes += activity.bytes;
  }

  /// The longest first.
  std::string text() const
  {
    std::vector<std::pair<std::string, Total>> rows(totals_.begin(), totals_.end());
    std::ranges::sort(rows, std::greater(), [](auto const& row) { return row.second.time; });
    auto table = fmt::format("{:>10} {:>12} {:>12}  {:<9} {}\n", "calls", "total ms", "mean us",
                             "kind", "operation");
    for (auto const& [name, total] : rows)
      table +=
          fmt::format("{:>10} {:>12.3f} {:>12.1f}  {}{}\n", total.calls, total.time.count() / 1e3,
                      total.time.count() / static_cast<double>(total.calls), name,
                      total.bytes == 0 ? "" : fmt::format(", {} bytes in all", total.bytes));
    return table;
  }

private:
  /// Names hold sizes, of which a program may have any number.
  static constexpr std::size_t max_rows = 1000;

  struct Total
  {
    std::uint64_t calls = 0;
    Microseconds time{};
    std::uint64_t bytes = 0;
  };

  std::map<std::string, Total> totals_;
};

/// Events go to the file in batches, so a long run's memory stays flat. It has no stdio buffer,
/// which a child of fork() would write a second time.
class Trace
{
public:
  explicit Trace(std::string path)
    : path_(std::move(path)),
      file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666))
  {
    if (file_ < 0)
      throw std::system_error(
          errno, std::generic_category(),
          fmt::format("CLVSIP_PROFILE is \"{}\", which cannot be written", path_));
    batch_ =
        fmt::format(R"({{"traceEvents":[)"
                    "\n"
                    R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":"clVSIP"}}}})",
                    process_);
  }

  Track add_track(std::string const& name)
  {
    std::scoped_lock const lock(mutex_);
    Track const track{++tracks_};
    append(track, {{"ph", "M"}, {"name", "thread_name"}, {"args", {{"name", name}}}});
    return track;
  }

  void record(Track track, Activity const& activity, Clock::time_point start, Clock::duration time)
  {
    nlohmann::json event{{"ph", "X"},
                         {"cat", activity.category},
                         {"name", activity.name},
                         {"ts", Microseconds(start - origin_).count()},
                         {"dur", Microseconds(time).count()}};
    if (activity.bytes != 0)
      event["args"]["bytes"] = activity.bytes;
    std::scoped_lock const lock(mutex_);
    append(track, std::move(event));
    summary_.add(activity, time);
  }

  void end()
  {
    std::scoped_lock const lock(mutex_);
    batch_ += "\n]}\n";
    write_batch();
    if (close(std::exchange(file_, -1)) != 0)
      error_ = errno;
    auto const outcome = error_ == 0 ? "the trace is in " + path_
                                     : fmt::format("the trace in {} is incomplete: {}", path_,
                                                   std::generic_category().message(error_));
    static_cast<void>(
        std::fputs(fmt::format("clvsip: {}\n{}", outcome, summary_.text()).c_str(), stderr));
  }

private:
  void append(Track track, nlohmann::json event)
  {
    constexpr std::size_t batch_bytes = 1 << 16;
    event["pid"] = process_;
    event["tid"] = static_cast<int>(track);
    batch_ += ",\n" + event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    if (batch_.size() >= batch_bytes)
      write_batch();
  }

  void write_batch()
  {
    for (std::string_view rest = batch_; file_ >= 0 && error_ == 0 && !rest.empty();)
      if (auto const written = write(file_, rest.data(), rest.size()); written >= 0)
        rest.remove_prefix(static_cast<std::size_t>(written));
      else if (errno != EINTR)
        error_ = errno;
    batch_.clear();
  }

  std::string path_;
  int file_;
  pid_t process_ = getpid();
  Clock::time_point origin_ = Clock::now();

  std::mutex mutex_;
  std::string batch_;
  int tracks_ = 0;
  int error_ = 0;
  Summary summary_;
};

/// Null in a child of fork(): the file is its parent's.
Trace* trace()
{
  static Trace* current = [] {
    auto* opened = new Trace(settings().profile_file); // never destroyed: threads may outlive main
    pthread_atfork(nullptr, nullptr, [] { current = nullptr; });
    static_cast<void>(std::atexit([] {
      if (current)
        current->end();
    }));
    return opened;
  }();
  return current;
}

} // namespace

void start()
{
  if (is_on())
    trace();
}

Track add_track(char const* role)
{
  static constinit std::atomic<int> threads = 0;
  thread_local int const number = ++threads;
  return trace() ? trace()->add_track(fmt::format("thread {}: {}", number, role)) : Track();
}

void record(Track track, Activity const& activity, Clock::time_point start, Clock::duration time)
{
  if (trace())
    trace()->record(track, activity, start, time);
}

void record(Activity const& activity, Clock::time_point start)
{
  thread_local Track const own = add_track("host");
  record(own, activity, start, Clock::now() - start);
}

} // namespace vsip::impl::profile
