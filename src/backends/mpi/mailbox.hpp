// Results for processors outside a map's set. The standard does not make them run a statement on
// that map, and the members cannot know whether they do. So a member posts each result without
// waiting, and an outsider skips those that it has no use for.
#pragma once

#include "backends/mpi/api.hpp"
#include "backends/transport.hpp"

#include <deque>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

namespace vsip::impl::mpi
{

/// Not thread-safe. A failure throws std::runtime_error.
class Mailbox
{
public:
  Mailbox(MPI_Comm own_communicator, length_type processors);

  void post(Signature, std::span<processor_type const> readers, std::span<std::byte const>);
  void read(Signature, processor_type poster, std::span<std::byte>);

  /// For each parcel to or from the peer. Both have then passed the statements of earlier notices.
  void begin_epoch(processor_type peer);

  void say_farewell(processor_type peer);
  /// Skips what has arrived. True once neither side has more to say.
  bool has_parted_from(processor_type peer);

private:
  /// After a `gap`, the rest of the epoch's notices are missing.
  enum class Kind : std::uint8_t { values, gap, farewell };

  struct Header
  {
    std::uint64_t epoch = 0;
    Signature signature = 0;
    std::size_t bytes = 0;
    Kind kind = Kind::values;
  };

  using Bytes = std::vector<std::byte>;

  struct Posted
  {
    Header header;
    std::shared_ptr<Bytes const> values;
    std::vector<MPI_Request> requests;
  };

  struct Notice
  {
    Header header;
    Bytes values;
  };

  struct Peer
  {
    std::uint64_t epoch = 0;

    std::deque<Posted> unread;
    std::size_t backlog = 0;
    bool is_deaf = false;
    std::optional<std::uint64_t> epoch_of_gap;

    bool has_posted = false;
    std::optional<Notice> next;
    /// A hash of the values that were read, for each hash of an epoch and a signature.
    std::unordered_map<std::size_t, std::size_t> taken;
  };

  void send(processor_type reader, Header const&, std::shared_ptr<Bytes const> values = {});
  static bool forget_those_read(Peer&);
  static bool has_room(Peer&);

  /// The poster's next notice. Null if none has arrived, unless this `waits`.
  Notice const* peek(processor_type poster, bool waits);
  void skip(processor_type poster);
  Peer& peer(processor_type number) { return peers_[static_cast<std::size_t>(number)]; }

  MPI_Comm communicator_;
  std::vector<Peer> peers_;
};

} // namespace vsip::impl::mpi
