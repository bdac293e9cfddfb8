#include "random/trial.hpp"

#include "random/subject.hpp"
#include "support/crew.hpp"

#include <clvsip/control.hpp>

#include <fmt/core.h>

namespace test::random
{
namespace
{

std::pair<clvsip::Backend, char const*> backend_of(Side side)
{
  switch (side)
  {
  case Side::cpu: return {clvsip::Backend::cpu, "cpu"};
  case Side::opencl: return {clvsip::Backend::opencl, "opencl"};
  case Side::automatic: break;
  }
  return {clvsip::Backend::automatic, "auto"};
}

/// Throws at the first value that is wrong.
void compare(Values const& actual, Expectation const& expected, Verdict& verdict)
{
  if (actual.size() != expected.values.size())
    throw std::runtime_error("it observes the wrong number of values");
  for (std::size_t i = 0; i != actual.size(); ++i)
  {
    auto const wanted = expected.values[i];
    auto const difference = actual[i] - wanted;
    auto const error = (std::abs(difference.real()) + std::abs(difference.imag())) / expected.scale;
    if (!(error <= tolerance))
      throw std::runtime_error(
          fmt::format("value {} is ({:.7g}, {:.7g}), but the model has ({:.7g}, {:.7g})", i,
                      actual[i].real(), actual[i].imag(), wanted.real(), wanted.imag()));
    verdict.worst_error = std::max(verdict.worst_error, error);
  }
  verdict.values_compared += actual.size();
}

} // namespace

Trial::Trial(Program const& program)
{
  Model model;
  for (auto const& statement : program)
    if (auto expected = model.run(statement.action))
    {
      program_.push_back(statement);
      expectations_.push_back(std::move(*expected));
    }
}

void Trial::run_statement(Subject& subject, std::size_t number, Sides sides, Verdict& verdict) const
try
{
  auto const& statement = program_[number];
  clvsip::Scoped_backend const scope(backend_of(sides.value_or(statement.side)).first);
  auto const fallbacks = clvsip::stats().fallbacks;
  compare(subject.run(statement.action), expectations_[number], verdict);
  if (clvsip::stats().fallbacks != fallbacks)
    throw std::runtime_error("work fell back to the CPU");
}
catch (std::exception const& error)
{
  verdict.failure = {number, error.what()};
}

Verdict Trial::run(Sides sides) const
{
  // The main thread's, and then each worker's.
  std::array<Verdict, 1 + worker_threads> verdicts;
  auto const has_failed = [&] {
    return std::ranges::any_of(verdicts, [](auto const& each) { return each.failure.has_value(); });
  };
  {
    Subject subject;
    test::Crew workers(worker_threads);
    for (std::size_t first = 0, end = 0; first != program_.size() && !has_failed(); first = end)
    {
      auto const section = program_[first].section;
      for (++end; section != 0 && end != program_.size() && program_[end].section == section;)
        ++end;
      if (section == 0)
        run_statement(subject, first, sides, verdicts[0]);
      else
        workers.run([&](int worker) {
          auto& verdict = verdicts[1 + worker];
          for (auto number = first; number != end && !verdict.failure; ++number)
            if (program_[number].worker == worker)
              run_statement(subject, number, sides, verdict);
        });
    }
  }
  clvsip::sync();

  Verdict all;
  for (auto const& each : verdicts)
  {
    all.failure = all.failure ? all.failure : each.failure;
    all.values_compared += each.values_compared;
    all.worst_error = std::max(all.worst_error, each.worst_error);
  }
  return all;
}

std::string explain(Trial trial, Failure failure, Sides sides, std::chrono::seconds time)
{
  auto const end = std::chrono::steady_clock::now() + time;
  auto const fails_without = [&](std::size_t first, std::size_t count) {
    auto program = trial.program();
    program.resize(failure.statement + 1);
    program.erase(program.begin() + first, program.begin() + first + count);
    Trial shorter(program);
    auto const found = shorter.run(sides).failure;
    if (found)
      std::tie(trial, failure) = std::pair(std::move(shorter), *found);
    return found.has_value();
  };
  for (std::size_t const count : {256, 32, 8, 2, 1, 1})
    for (std::size_t first = 0;
         first + count <= failure.statement && std::chrono::steady_clock::now() < end;)
      if (!fails_without(first, count))
        first += count;

  std::string text;
  for (std::size_t number = 0; number <= failure.statement; ++number)
  {
    auto const& [action, side, section, worker, iteration] = trial.program()[number];
    text +=
        fmt::format("  {:6}  {}{}{}\n", backend_of(sides.value_or(side)).second,
                    section == 0 ? "" : fmt::format("section {}, worker {}: ", section, worker),
                    iteration ? fmt::format("iteration {}: ", *iteration) : "", listing(action));
  }
  return text + "At the last statement, " + failure.what + ".\n";
}

} // namespace test::random
