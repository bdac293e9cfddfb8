// Every peer, each started when it is first wanted, and all that use a device on the same one.
#pragma once

#include "peers/peer.hpp"

#include <clvsip/control.hpp>

#include <map>
#include <optional>

namespace versus
{

enum class Peer_id : std::uint8_t {
  copy,
  bare_launch,
  cufft,
  cublas,
  vkfft,
  clfft,
  pytorch,
  cupy,
  loop,
  eigen,
  fftw,
  volk,
  fftw_volk,
  one_thread
};

char const* name_of(Peer_id);

class Roster
{
public:
  struct Entry
  {
    std::optional<Peer> peer;
    std::string why_absent;
  };

  /// With no device, it has only the peers on the host.
  explicit Roster(std::optional<clvsip::Device_info> const&);
  ~Roster();

  Roster(Roster const&) = delete;
  Roster& operator=(Roster const&) = delete;

  /// Null if it is absent.
  Peer const* find(Peer_id);

  /// Those that were wanted.
  std::map<Peer_id, Entry> const& entries() const { return entries_; }

private:
  class Starter;
  std::unique_ptr<Starter> starter_;
  std::map<Peer_id, Entry> entries_;
};

} // namespace versus
