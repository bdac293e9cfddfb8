#include "peers/peer.hpp"

namespace versus
{
namespace
{

auto& enrolments()
{
  static std::vector<std::pair<Peer_id, Peer (*)()>> all;
  return all;
}

Peer joined(Peer const& a, Peer const& b)
{
  return {a.version + " and " + b.version, [=](measure::Problem const& problem) {
            auto methods = a.methods(problem);
            std::ranges::copy(b.methods(problem), std::back_inserter(methods));
            return methods;
          }};
}

} // namespace

char const* name_of(Peer_id id)
{
  constexpr std::array names{
      "copy",   "bare launch", "cuFFT", "unfused cuFFT", "cuFFT by rows", "cuFFTDx",
      "cuBLAS", "VkFFT",       "clFFT", "JAX",           "torch.compile", "PyTorch",
      "CuPy",   "loop",        "Eigen", "FFTW",          "VOLK",          "FFTW and VOLK"};
  return names.at(static_cast<std::size_t>(id));
}

Enrolment::Enrolment(Peer_id id, Peer (*start)()) { enrolments().emplace_back(id, start); }

Peer const* Roster::find(Peer_id id)
{
  if (!entries_.contains(id))
  {
    Entry entry;
    for (auto const& [enrolled, start] : enrolments())
      try
      {
        if (enrolled == id)
          entry.peer = entry.peer ? joined(*entry.peer, start()) : start();
      }
      catch (Absent const& absent)
      {
        entry.why_absent = absent.what();
      }
    entries_.emplace(id, entry);
  }
  auto const& peer = entries_.at(id).peer;
  return peer ? &*peer : nullptr;
}

} // namespace versus
