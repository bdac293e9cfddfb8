#include "peers/cuda.hpp"

namespace versus
{

constexpr char const* reason = "the build found no CUDA compiler";

Peer cuda_copy(std::string const&) { throw Absent(reason); }
Peer cufft(std::string const&) { throw Absent(reason); }
Peer cublas(std::string const&) { throw Absent(reason); }

} // namespace versus
