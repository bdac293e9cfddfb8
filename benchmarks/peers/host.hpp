// The peers of the CPU backend.
#pragma once

#include "peers/peer.hpp"

namespace versus
{

/// A loop on raw arrays, compiled as the user's program is.
Peer plain_loop();

/// The module built from host/NAME.cpp. It is absent unless it suits this processor.
Peer host_module(std::string const& name);

/// The library, with this process's settings.
Peer clvsip_itself();

} // namespace versus
