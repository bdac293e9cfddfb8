// Derived datatypes, with which MPI gathers and scatters a parcel's bytes itself.
#pragma once

#include "backends/mpi/api.hpp"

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

  explicit Datatypes(void (*count_built)()) : count_built_(count_built) {}

  /// The type may be freed by the next call, which does not disturb a message under way.
  Description describe(Transport::Parcel const&);
  void clear();

private:
  struct Hash
  {
    std::size_t operator()(Pattern const&) const;
  };

  std::unordered_map<Pattern, MPI_Datatype, Hash> types_;
  void (*count_built_)();
};

} // namespace vsip::impl::mpi
