// Derived datatypes, with which MPI gathers and scatters a parcel's bytes itself.
#pragma once

#include "backends/mpi/api.hpp"

#include <atomic>
#include <unordered_map>

namespace vsip::impl::mpi
{

/// Keeps one for each recent pattern. Not thread-safe. A failure throws std::runtime_error.
class Datatypes
{
public:
  struct Description
  {
    int count;
    MPI_Datatype type;
  };

  explicit Datatypes(std::atomic<std::uint64_t>& built) : built_(built) {}

  /// The type may be freed by the next call, which does not disturb a message under way.
  Description describe(Transport::Parcel const&);
  void clear();

private:
  struct Hash
  {
    std::size_t operator()(Pattern const&) const;
  };

  std::unordered_map<Pattern, MPI_Datatype, Hash> types_;
  std::atomic<std::uint64_t>& built_;
};

} // namespace vsip::impl::mpi
