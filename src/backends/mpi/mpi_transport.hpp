#pragma once

#include "backends/mpi/datatypes.hpp"

#include <atomic>
#include <mutex>

namespace vsip::impl::mpi
{

/// It talks on a duplicate of the communicator, so it never meets the application's messages.
/// Messages go from point to point: a collective would need every rank, and a statement concerns
/// only those of its maps.
class Mpi_transport final : public Transport
{
public:
  Mpi_transport(MPI_Comm, void (*count_datatype)());

  length_type size() const override { return static_cast<length_type>(size_); }
  processor_type rank() const override { return rank_; }
  bool has_ranks_of(Communicator const&) const override;

  void exchange(Signature, std::span<Parcel const> sends,
                std::span<Parcel const> receives) override;

  [[noreturn]] void end_job(std::string const& reason) noexcept override;

private:
  /// Runs `action` under the lock, and ends the job if it throws.
  void communicate(auto const& action) noexcept;
  void await(std::span<MPI_Request>, std::span<Parcel const> receives, int tag);
  /// Inside MPI_Finalize. A rank that still expects this one learns of it, and does not hang.
  void part_from_all();
  bool has_heard_farewell(processor_type peer);

  MPI_Comm communicator_;
  int size_;
  int rank_ = 0;
  Datatypes datatypes_;
  std::mutex mutex_;
  std::atomic<bool> has_parted_ = false;
};

} // namespace vsip::impl::mpi
