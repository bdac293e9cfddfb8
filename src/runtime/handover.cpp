#include "runtime/handover.hpp"

#include "core/monitor.hpp"

#include <clvsip/streaming.hpp>

vsip::impl::Handover::~Handover()
{
  without_throwing("a release", [&] { end_->wait(); });
}

namespace clvsip
{

bool Completion::ready() const { return !handover_ || handover_->end().is_reached(); }

void Completion::wait()
{
  if (auto const handover = std::exchange(handover_, nullptr))
    handover->end().wait();
}

} // namespace clvsip
