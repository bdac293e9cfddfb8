// Compares the library with the model, and explains a difference.
#pragma once

#include "random/model.hpp"

#include <chrono>

namespace test::random
{

class Subject;

/// Of an observed value, in units of Expectation::scale.
inline constexpr double tolerance = 1e-5;

/// Where statements run: all on one side, or with none each on its own.
using Sides = std::optional<Side>;

struct Failure
{
  std::size_t statement;
  std::string what;
};

struct Verdict
{
  std::optional<Failure> failure;
  std::uint64_t values_compared = 0;
  double worst_error = 0;
};

/// A program, less any statements that the model refuses, and what it must observe.
class Trial
{
public:
  explicit Trial(Program const&);

  Program const& program() const { return program_; }

  /// Only the program's own statements read values, so the rest stay pending as they would for a
  /// user.
  Verdict run(Sides) const;

private:
  void run_statement(Subject&, std::size_t number, Sides, Verdict&) const;

  Program program_;
  std::vector<Expectation> expectations_;
};

/// Lists a program that fails, after taking out what statements it can in that time.
std::string explain(Trial, Failure, Sides, std::chrono::seconds);

} // namespace test::random
