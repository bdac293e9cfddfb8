// Times and checks clVSIP and the peers on each row.
#pragma once

#include "tables.hpp"

namespace versus
{

class Contest
{
public:
  Contest(measure::Machine const& machine, Roster& roster, Scale scale)
    : machine_(machine), roster_(roster), scale_(scale)
  {}

  /// Fills in the row's results. A failure is recorded there, and not thrown.
  void run(Table const&, Row&);

  /// In bytes read and written per second, if a row has needed it.
  std::optional<double> copy_bandwidth() const;

private:
  Result copy_of(measure::Problem const&);

  measure::Machine const& machine_;
  Roster& roster_;
  Scale scale_;
  std::optional<Result> copy_;
};

} // namespace versus
