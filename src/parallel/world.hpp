// The program's processors. They are fixed by the first `vsipl`, or the first question about them.
#pragma once

#include "backends/transport.hpp"

#include <vsip/impl/parallel/transfers.hpp>

namespace vsip::impl
{

/// None stands for whichever processors the program has or would have.
void join_processors(std::optional<Communicator> const&);

/// For a program of several processors.
Transport& transport();

/// Runs what other processors are waiting for. They would wait for ever if it threw.
auto or_end_job(auto const& action) noexcept
{
  try
  {
    return action();
  }
  catch (...)
  {
    end_job_with_exception();
  }
}

} // namespace vsip::impl
