#include "peers/opencl.hpp"

versus::Peer versus::vkfft(cl::CommandQueue const&) { throw Absent("the build found no vkFFT.h"); }
