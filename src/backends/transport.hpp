// Messages between the processors of a program that has several.
#pragma once

#include <vsip/initfin.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace vsip::impl
{

/// An application's MPI_Comm, of whichever MPI.
using Communicator = std::variant<ompi_communicator_t*, int>;

/// A hash of a statement, equal on all processors. It shows when they have fallen out of step.
using Signature = std::uint64_t;

/// Bytes in runs of one length, at even distances.
struct Runs
{
  struct Repeat
  {
    std::size_t count = 0;
    std::ptrdiff_t step = 0;

    friend bool operator==(Repeat const&, Repeat const&) = default;
  };

  std::ptrdiff_t offset = 0;
  std::size_t length = 0;
  /// Innermost first.
  std::vector<Repeat> repeats;

  friend bool operator==(Runs const&, Runs const&) = default;
};

/// Where a message's bytes lie, in their order.
using Pattern = std::vector<Runs>;

/// Every member function is thread-safe.
class Transport
{
public:
  struct Parcel
  {
    processor_type peer;
    std::byte* start;
    /// Fewer than 2^31.
    std::size_t bytes;
    /// From `start`, or empty if the bytes lie together. The peer's need not be the same.
    Pattern pattern{};
  };

  virtual ~Transport() = default;

  virtual length_type size() const = 0;
  virtual processor_type rank() const = 0;
  virtual bool has_ranks_of(Communicator const&) const = 0;

  /// Waits for all the parcels, at most one each way for a peer. It ends the job if a peer sends
  /// another signature, or has finished.
  virtual void exchange(Signature, std::span<Parcel const> sends,
                        std::span<Parcel const> receives) = 0;

  [[noreturn]] virtual void end_job(std::string const& reason) noexcept = 0;
};

} // namespace vsip::impl
