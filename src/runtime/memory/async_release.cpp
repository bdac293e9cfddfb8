#include "runtime/memory/async_release.hpp"

#include "support/trace.hpp"

#include <clvsip/streaming.hpp>

vsip::impl::Async_release::~Async_release()
{
  without_throwing("a release", [&] { end_->wait(); });
}

namespace clvsip
{

bool Completion::ready() const { return !async_release_ || async_release_->end().is_reached(); }

void Completion::wait()
{
  if (auto const async_release = std::exchange(async_release_, nullptr))
    async_release->end().wait();
}

} // namespace clvsip
