// Which threads' statements are waiting to use a storage.
#pragma once

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <cstdint>

namespace vsip::impl
{

class Chain;

enum class Use : std::uint8_t { read, write };

using Chains = boost::container::small_vector<Chain*, 2>;

class Pending_work
{
public:
  void add(Chain& chain, Use use)
  {
    include(users_, chain);
    if (use == Use::write)
      include(writers_, chain);
  }

  void remove(Chain& chain)
  {
    for (auto* chains : {&users_, &writers_})
      chains->erase(std::remove(chains->begin(), chains->end(), &chain), chains->end());
  }

  /// The chains that must be launched before the storage can be used in that way.
  Chains const& before(Use use) const { return use == Use::write ? users_ : writers_; }

private:
  static void include(Chains& chains, Chain& chain)
  {
    if (std::ranges::find(chains, &chain) == chains.end())
      chains.push_back(&chain);
  }

  Chains users_;
  /// Several, if threads write different parts.
  Chains writers_;
};

} // namespace vsip::impl
