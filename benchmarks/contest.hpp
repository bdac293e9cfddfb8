// Times and checks clVSIP and the peers on each row.
#pragma once

#include "construction.hpp"

namespace versus
{

class Contest
{
public:
  Contest(Roster& roster, Scale scale) : roster_(roster), scale_(scale) {}

  /// Fills in the row's results. A failure is recorded there, and not thrown.
  void run(Table const&, Row&);

  /// In bytes read and written per second, if a row has needed it.
  std::optional<double> copy_bandwidth() const;

private:
  Result on_device(Table const&, Row&);
  Result in_turns(Table const&, Row&);
  Result copy_of(measure::Problem const&);

  Roster& roster_;
  Scale scale_;
  Construction_timer construction_;
  std::optional<Result> copy_;
};

} // namespace versus
