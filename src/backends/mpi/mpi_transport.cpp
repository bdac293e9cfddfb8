#include "backends/mpi/mpi_transport.hpp"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>
#include <utility>

namespace vsip::impl::mpi
{
namespace
{

constexpr int farewell_tag = 0;

/// Every MPI has the tags up to 32767.
int tag_of(Signature signature) { return 1 + static_cast<int>(signature % 32767); }

MPI_Comm duplicate(MPI_Comm original)
{
  MPI_Comm copy = MPI_COMM_NULL;
  VSIP_MPI(MPI_Comm_dup, original, &copy);
  VSIP_MPI(MPI_Comm_set_errhandler, copy, MPI_ERRORS_RETURN);
  return copy;
}

int size_of(MPI_Comm communicator)
{
  int size = 0;
  VSIP_MPI(MPI_Comm_size, communicator, &size);
  return size;
}

bool is_truncation(int status)
{
  int kind = MPI_SUCCESS;
  return status != MPI_SUCCESS && MPI_Error_class(status, &kind) == MPI_SUCCESS &&
         kind == MPI_ERR_TRUNCATE;
}

[[noreturn]] void reject_peer(processor_type peer, char const* problem)
{
  throw std::runtime_error("processor " + std::to_string(peer) + " " + problem +
                           ". Every processor of a statement's maps must run it, in the same order "
                           "and with the same arguments.");
}

} // namespace

Mpi_transport::Mpi_transport(MPI_Comm given, void (*count_datatype)())
  : communicator_(duplicate(given)), size_(size_of(given)), datatypes_(count_datatype)
{
  VSIP_MPI(MPI_Comm_rank, communicator_, &rank_);

  // MPI_Finalize deletes the attributes of MPI_COMM_SELF first, while messages still pass.
  auto const never_copy = [](MPI_Comm, int, void*, void*, void*, int* is_copied) {
    *is_copied = 0;
    return MPI_SUCCESS;
  };
  auto const at_finalize = [](MPI_Comm, int, void* self, void*) {
    static_cast<Mpi_transport*>(self)->part_from_all();
    return MPI_SUCCESS;
  };
  int key = 0;
  VSIP_MPI(MPI_Comm_create_keyval, never_copy, at_finalize, &key, nullptr);
  VSIP_MPI(MPI_Comm_set_attr, MPI_COMM_SELF, key, this);
}

void Mpi_transport::communicate(auto const& action) noexcept
{
  try
  {
    std::scoped_lock const lock(mutex_);
    if (has_parted_)
      end_job("a statement needs other processors, but MPI has been finalised.");
    action();
  }
  catch (std::exception const& error)
  {
    end_job(error.what());
  }
}

bool Mpi_transport::has_ranks_of(Communicator const& given) const
{
  auto const other = handle_of(given).value_or(MPI_COMM_NULL);
  if (has_parted_ || other == MPI_COMM_NULL)
    return false;
  int likeness = MPI_UNEQUAL;
  VSIP_MPI(MPI_Comm_compare, communicator_, other, &likeness);
  return likeness == MPI_CONGRUENT;
}

void Mpi_transport::exchange(Signature signature, std::span<Parcel const> sends,
                             std::span<Parcel const> receives)
{
  communicate([&] {
    auto const tag = tag_of(signature);
    std::vector<MPI_Request> requests;
    for (auto const& parcel : receives)
    {
      auto [count, type] = datatypes_.describe(parcel);
      VSIP_MPI(MPI_Irecv, parcel.start, count, type, parcel.peer, MPI_ANY_TAG, communicator_,
               &requests.emplace_back());
    }
    for (auto const& parcel : sends)
    {
      auto [count, type] = datatypes_.describe(parcel);
      VSIP_MPI(MPI_Isend, parcel.start, count, type, parcel.peer, tag, communicator_,
               &requests.emplace_back());
    }
    await(requests, receives, tag);
  });
}

void Mpi_transport::await(std::span<MPI_Request> requests, std::span<Parcel const> receives,
                          int tag)
{
  // One at a time: after a wrong message, the others may never come.
  for (auto left = requests.size(); left != 0; --left)
  {
    int index = 0;
    MPI_Status status{};
    auto const outcome =
        MPI_Waitany(static_cast<int>(requests.size()), requests.data(), &index, &status);
    if (!is_truncation(outcome))
      check("MPI_Waitany", outcome);
    if (static_cast<std::size_t>(index) >= receives.size())
      continue;
    auto const& parcel = receives[static_cast<std::size_t>(index)];
    if (status.MPI_TAG == farewell_tag)
      reject_peer(parcel.peer, "has finished, but a statement needs it");
    // This counts the bytes that came, whatever type received them.
    int bytes = 0;
    VSIP_MPI(MPI_Get_count, &status, MPI_BYTE, &bytes);
    if (outcome != MPI_SUCCESS || status.MPI_TAG != tag || std::cmp_not_equal(bytes, parcel.bytes))
      reject_peer(parcel.peer, "is running another statement");
  }
}

void Mpi_transport::end_job(std::string const& reason) noexcept
{
  std::fflush(stdout);
  std::fprintf(stderr, "clVSIP: processor %d ends the job: %s\n", rank_, reason.c_str());
  if (!has_parted_)
    MPI_Abort(communicator_, EXIT_FAILURE);
  std::_Exit(EXIT_FAILURE);
}

bool Mpi_transport::has_heard_farewell(processor_type peer)
{
  int has_arrived = 0;
  MPI_Status status{};
  VSIP_MPI(MPI_Iprobe, peer, MPI_ANY_TAG, communicator_, &has_arrived, &status);
  if (has_arrived && status.MPI_TAG != farewell_tag)
    reject_peer(peer, "ran a statement that this one finished without");
  return has_arrived != 0;
}

void Mpi_transport::part_from_all()
{
  communicate([&] {
    std::vector<processor_type> peers;
    std::vector<MPI_Request> requests;
    for (processor_type peer = 0; peer != size_; ++peer)
      if (peer != rank_)
      {
        peers.push_back(peer);
        VSIP_MPI(MPI_Isend, nullptr, 0, MPI_BYTE, peer, farewell_tag, communicator_,
                 &requests.emplace_back());
      }
    auto const has_parted_from = [&](processor_type peer) {
      if (!has_heard_farewell(peer))
        return false;
      VSIP_MPI(MPI_Recv, nullptr, 0, MPI_BYTE, peer, farewell_tag, communicator_,
               MPI_STATUS_IGNORE);
      return true;
    };
    for (; !peers.empty(); std::erase_if(peers, has_parted_from))
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    VSIP_MPI(MPI_Waitall, static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    datatypes_.clear();
    has_parted_ = true;
  });
}

} // namespace vsip::impl::mpi
