#include "c/boundary.hpp"

#include "support/trace.hpp"

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace vsip::impl::c
{
namespace
{

/// Of the exception being handled, without the C++ name that it may begin with.
char const* cause() noexcept
{
  try
  {
    throw;
  }
  catch (std::bad_alloc const&)
  {
    return "there is not enough memory.";
  }
  catch (std::exception const& error)
  {
    std::string_view const text = error.what();
    auto const end_of_name = text.starts_with("vsip::") ? text.find(": ") : std::string_view::npos;
    return error.what() + (end_of_name == std::string_view::npos ? 0 : end_of_name + 2);
  }
  catch (...)
  {
    return "an unknown exception was thrown.";
  }
}

} // namespace

void misuse(std::string const& problem) { throw std::invalid_argument(problem); }

void abort_with_exception(char const* function) noexcept
{
  std::fflush(stdout);
  std::fprintf(stderr, "%s: %s\n", function, cause());
  std::abort();
}

void trace_exception(char const* function) noexcept
{
  char const* const reason = cause();
  try
  {
    trace([&] { return std::string(function) + " fails: " + reason; });
  }
  catch (std::exception const&)
  {
    return; // the settings are bad, which vsip_init has reported
  }
}

} // namespace vsip::impl::c
