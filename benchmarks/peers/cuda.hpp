// The peers that use CUDA, on the GPU with the given UUID.
#pragma once

#include "peers/peer.hpp"

namespace versus
{

Peer cuda_copy(std::string const& uuid);
/// Pulse compression is a transform, a multiply, and an inverse transform in place.
Peer cufft(std::string const& uuid);
Peer cublas(std::string const& uuid);

} // namespace versus
