// Which threads' statements are waiting to use a storage.
#pragma once

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <cstdint>

namespace vsip::impl
{

class Storage;
class Window;

enum class Use : std::uint8_t { read, write };

/// Where a thread's statements wait: its window, or its tape.
class Recorder
{
public:
  /// Launches no more than must come before that use of the storage. If the thread's window is
  /// `spared`, it is enough that they are in that.
  virtual void launch_before(Storage const&, Use, Window const* spared) = 0;

  bool shares_thread_with(Recorder const& other) const { return &window_ == &other.window_; }

protected:
  explicit Recorder(Window const& of_its_thread) : window_(of_its_thread) {}
  ~Recorder() = default;

private:
  Window const& window_;
};

using Recorders = boost::container::small_vector<Recorder*, 2>;

class Pending_work
{
public:
  void add(Recorder& recorder, Use use)
  {
    include(users_, recorder);
    if (use == Use::write)
      include(writers_, recorder);
  }

  /// With `write`, the recorder still has statements that read the storage.
  void remove(Recorder& recorder, Use use)
  {
    exclude(writers_, recorder);
    if (use == Use::read)
      exclude(users_, recorder);
  }

  /// Those that must be launched before the storage can be used in that way.
  Recorders const& before(Use use) const { return use == Use::write ? users_ : writers_; }

  bool is_contended() const
  {
    return !writers_.empty() && !std::ranges::all_of(users_, [&](Recorder const* user) {
      return user->shares_thread_with(*writers_.front());
    });
  }

private:
  static void include(Recorders& all, Recorder& recorder)
  {
    if (std::ranges::find(all, &recorder) == all.end())
      all.push_back(&recorder);
  }

  static void exclude(Recorders& all, Recorder& recorder)
  {
    all.erase(std::remove(all.begin(), all.end(), &recorder), all.end());
  }

  Recorders users_;
  /// Several, if threads write different parts.
  Recorders writers_;
};

} // namespace vsip::impl
