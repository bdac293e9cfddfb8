#include "threads.hpp"

#include "measure/library_job.hpp"
#include "process.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <iostream>

namespace versus
{

using nlohmann::json;

void keep_to_one_thread() { setenv("CLVSIP_THREADS", "1", 1); }

measure::Job job_on_threads(int threads, std::string const& row, Scale scale)
{
  Words command{this_program(), "--host", "--serve", row};
  if (scale == Scale::small)
    command.emplace_back("--small");
  auto const child =
      std::make_shared<Process>(command, Words{fmt::format("CLVSIP_THREADS={}", threads)});
  auto const ask = [child](json const& question) {
    child->write_line(question.dump());
    return json::parse(child->read_line());
  };
  return {[=](int calls) { return ask(calls).get<double>(); },
          [=](measure::Positions const& positions) {
            measure::Values values;
            for (auto const& parts : ask(positions))
              values.emplace_back(parts.at(0).get<double>(), parts.at(1).get<double>());
            return values;
          }};
}

void serve_job(measure::Work const& work)
{
  auto const problem = measure::pose(work);
  auto const job = measure::library_job(problem).resident;
  for (std::string line; std::getline(std::cin, line);)
  {
    json answer;
    if (auto const question = json::parse(line); question.is_number())
      answer = job.batch(question.get<int>());
    else
      for (auto const value : job.read(question.get<measure::Positions>()))
        answer.push_back({value.real(), value.imag()});
    std::cout << answer << '\n' << std::flush;
  }
}

} // namespace versus
