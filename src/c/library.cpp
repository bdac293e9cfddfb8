// The functions of <vsip.h> that concern no object.

#include "c/handle.hpp"

#include "support/fork_guard.hpp"

#include <clvsip/control.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>

using namespace vsip::impl::c;

constinit decltype(objects_alive) vsip::impl::c::objects_alive{};

void vsip::impl::c::reject_handle(std::size_t kind, bool is_null)
{
  misuse(fmt::format("the {} {}.", kind_names[kind], is_null ? "is NULL" : "has been destroyed"));
}

namespace
{

constinit vsip::impl::Mutex mutex;
constinit int depth = 0;

int fail(char const* function, std::string const& problem)
{
  std::fprintf(stderr, "%s: %s\n", function, problem.c_str());
  return 1;
}

int initialise()
{
  try
  {
    clvsip::backend(); // reads the settings
  }
  catch (std::exception const& error)
  {
    return fail("vsip_init", error.what());
  }
  std::scoped_lock const lock(mutex);
  ++depth;
  return 0;
}

int finalise()
{
  std::scoped_lock const lock(mutex);
  if (depth == 0)
    return fail("vsip_finalize", "no vsip_init is left to match it.");
  if (depth == 1)
  {
    clvsip::sync();
    std::vector<std::string> counts;
    for (std::size_t kind = 0; kind != kind_names.size(); ++kind)
      if (std::size_t const count = objects_alive[kind]; count != 0)
        counts.push_back(fmt::format("{} {}{}", count, kind_names[kind], count == 1 ? "" : "s"));
    if (!counts.empty())
      return fail("vsip_finalize", fmt::format("still alive: {}.", fmt::join(counts, ", ")));
  }
  --depth;
  return 0;
}

} // namespace

int vsip_init(void*) { OR_ABORT(initialise()); }
int vsip_finalize(void*) { OR_ABORT(finalise()); }
void vsip_complete() { OR_ABORT(clvsip::sync()); }
vsip_cmplx_mem vsip_cstorage() { return VSIP_CMPLX_INTERLEAVED; }
