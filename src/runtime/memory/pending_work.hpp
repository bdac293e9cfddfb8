// Which threads' statements are waiting to use a storage.
#pragma once

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <cstdint>

namespace vsip::impl
{

class Window;

enum class Use : std::uint8_t { read, write };

using Windows = boost::container::small_vector<Window*, 2>;

class Pending_work
{
public:
  void add(Window& window, Use use)
  {
    include(users_, window);
    if (use == Use::write)
      include(writers_, window);
  }

  /// With `write`, the window still has statements that read the storage.
  void remove(Window& window, Use use)
  {
    exclude(writers_, window);
    if (use == Use::read)
      exclude(users_, window);
  }

  /// The windows that must be launched before the storage can be used in that way.
  Windows const& before(Use use) const { return use == Use::write ? users_ : writers_; }

private:
  static void include(Windows& windows, Window& window)
  {
    if (std::ranges::find(windows, &window) == windows.end())
      windows.push_back(&window);
  }

  static void exclude(Windows& windows, Window& window)
  {
    windows.erase(std::remove(windows.begin(), windows.end(), &window), windows.end());
  }

  Windows users_;
  /// Several, if threads write different parts.
  Windows writers_;
};

} // namespace vsip::impl
