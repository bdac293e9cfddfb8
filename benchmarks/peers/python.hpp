#pragma once

#include "peers/peer.hpp"

namespace versus
{

/// PyTorch or CuPy, in a python3 process that sees only the GPU with the given UUID.
Peer python_peer(std::string const& library, std::string const& uuid);

} // namespace versus
