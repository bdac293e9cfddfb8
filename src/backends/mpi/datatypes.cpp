#include "backends/mpi/datatypes.hpp"

#include <boost/container_hash/hash.hpp>

namespace vsip::impl::mpi
{
namespace
{

constexpr std::size_t most_types = 1024;

MPI_Datatype type_of(Runs const& runs)
{
  MPI_Datatype type = MPI_DATATYPE_NULL;
  VSIP_MPI(MPI_Type_contiguous, static_cast<int>(runs.length), MPI_BYTE, &type);
  for (auto const& [count, step] : runs.repeats)
  {
    MPI_Datatype inner = type;
    VSIP_MPI(MPI_Type_create_hvector, static_cast<int>(count), 1, step, inner, &type);
    VSIP_MPI(MPI_Type_free, &inner);
  }
  return type;
}

MPI_Datatype type_of(Pattern const& pattern)
{
  std::vector<int> const once(pattern.size(), 1);
  std::vector<MPI_Aint> offsets;
  std::vector<MPI_Datatype> parts;
  for (auto const& runs : pattern)
  {
    offsets.push_back(runs.offset);
    parts.push_back(type_of(runs));
  }
  MPI_Datatype type = MPI_DATATYPE_NULL;
  VSIP_MPI(MPI_Type_create_struct, static_cast<int>(pattern.size()), once.data(), offsets.data(),
           parts.data(), &type);
  VSIP_MPI(MPI_Type_commit, &type);
  for (auto& part : parts)
    VSIP_MPI(MPI_Type_free, &part);
  return type;
}

} // namespace

Datatypes::Description Datatypes::describe(Transport::Parcel const& parcel)
{
  if (parcel.pattern.empty())
    return {static_cast<int>(parcel.bytes), MPI_BYTE};
  if (auto const found = types_.find(parcel.pattern); found != types_.end())
    return {1, found->second};
  if (types_.size() == most_types)
    clear();
  count_built_();
  return {1, types_[parcel.pattern] = type_of(parcel.pattern)};
}

void Datatypes::clear()
{
  for (auto& [pattern, type] : types_)
    VSIP_MPI(MPI_Type_free, &type);
  types_.clear();
}

std::size_t Datatypes::Hash::operator()(Pattern const& pattern) const
{
  std::size_t hash = 0;
  for (auto const& [offset, length, repeats] : pattern)
  {
    boost::hash_combine(hash, std::pair(offset, length));
    for (auto const& [count, step] : repeats)
      boost::hash_combine(hash, std::pair(count, step));
  }
  return hash;
}

} // namespace vsip::impl::mpi
