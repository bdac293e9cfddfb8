// The CPU backend's count of threads. A process reads it once, so another count takes a child.
#pragma once

#include "tables.hpp"

namespace versus
{

/// Call it before the library starts.
void keep_to_one_thread();

/// clVSIP's job for a host row, given as TABLE/ROW, in a child that runs with `--serve`.
measure::Job job_on_threads(int threads, std::string const& row, Scale);

/// The child's part. It answers each line of JSON on its standard input with one.
void serve_job(measure::Work const&);

} // namespace versus
