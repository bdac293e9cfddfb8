#include "peers/host.hpp"

#include "measure/library_job.hpp"
#include "measure/machine.hpp"
#include "peers/host/loop.hpp"
#include "peers/host/module.hpp"
#include "process.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

namespace versus
{
namespace
{

using measure::Job;
using measure::Problem;

Peer with_one_method(std::string version, std::function<Job(Problem const&)> start)
{
  return {std::move(version), [start = std::move(start)](Problem const& problem) {
            return std::vector{Method{"", [start, &problem] { return start(problem); }}};
          }};
}

Job job_of(Host_start start, Problem const& problem)
{
  auto const run = std::make_shared<Host_run>(start(problem));
  auto const copy = [run](void* to, std::size_t offset, std::size_t bytes) {
    std::memcpy(to, run->output.as<std::byte>() + offset, bytes);
  };
  return {[run](int calls) { return measure::seconds_of([&] { run->calls(calls); }); },
          [copy, &problem](measure::Positions const& positions) {
            return measure::read_each(positions, problem.output_format, copy);
          }};
}

} // namespace

Peer plain_loop()
{
  return with_one_method("hand-written, at -O2", std::bind_front(job_of, start_loop));
}

Peer host_module(std::string const& name)
{
  auto const path = this_program().replace_filename("versus_" + name + ".so");
  if (!exists(path))
    throw Absent(fmt::format("there is no {} beside the program", path.filename().string()));
  auto* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  auto const* found = static_cast<Module*>(library ? dlsym(library, "versus_module") : nullptr);
  if (!found)
    throw Absent(dlerror());
  // Wider vectors would crash, and narrower ones would flatter clVSIP.
  if (std::string_view(found->vector_level) != measure::vector_level())
    throw Absent(fmt::format("it was built for {} vectors, but this processor has {}",
                             found->vector_level, measure::vector_level()));
  return with_one_method(fmt::format("{}, at {}", found->version(), found->flags),
                         std::bind_front(job_of, found->start));
}

Peer clvsip_itself()
{
  return with_one_method("clVSIP with CLVSIP_THREADS=1", [](Problem const& problem) {
    return measure::library_job(problem).resident;
  });
}

} // namespace versus
