// Times each operation at every aspect of a matrix, along either axis, against a copy.

#include "measure/machine.hpp"
#include "measure/text.hpp"
#include "sweep/operations.hpp"

#include <vsip/initfin.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace
{

using namespace sweep;
using measure::Words;

struct Arguments
{
  std::size_t values = 1 << 24;
  double batch_seconds = 0.01;
  std::vector<Operation> operations;
};

Arguments parse(Words const& words)
{
  Arguments to;
  auto const all = operations();
  for (auto const& word : words)
    if (word == "--small")
      std::tie(to.values, to.batch_seconds) = std::pair(1 << 10, 1e-9);
    else if (auto const found = std::ranges::find(all, word, &Operation::name); found != all.end())
      to.operations.push_back(*found);
    else
      throw std::invalid_argument(
          fmt::format("{} is no option or operation; usage: sweep [--small] [OPERATION...]", word));
  if (to.operations.empty())
    to.operations = all;
  return to;
}

double seconds_per_byte(Trial const& trial, double batch_seconds)
{
  auto const batch = [&](int calls) {
    return measure::seconds_of([&] {
      for (; calls != 0; --calls)
      {
        trial.run();
        clvsip::flush();
      }
      clvsip::sync();
    });
  };
  batch(3); // for the choice of side to settle
  return measure::seconds_per_call(batch, batch_seconds) / trial.bytes;
}

bool run(Arguments const& arguments)
{
  vsip::vsipl const library;
  auto const copy = seconds_per_byte(operations().front().set_up({1, arguments.values, false}),
                                     arguments.batch_seconds);
  std::vector<std::size_t> lengths;
  for (std::size_t length = 4; length <= arguments.values / 4; length *= 4)
    lengths.push_back(length);

  std::vector<Words> rows{{"Length of a line"}};
  for (auto const length : lengths)
    rows[0].push_back(measure::size_text(length));
  bool all_are_right = true;
  for (auto const& operation : arguments.operations)
    for (bool const are_columns : {false, true})
    {
      auto const name = fmt::format("{}, {}", operation.name, are_columns ? "columns" : "rows");
      auto& row = rows.emplace_back(Words{name});
      for (auto const length : lengths)
      {
        auto const trial = operation.set_up({arguments.values / length, length, are_columns});
        row.push_back(
            fmt::format("{:.1f}", seconds_per_byte(trial, arguments.batch_seconds) / copy));
        if (auto const error = trial.error(); !(error <= operation.tolerance))
        {
          fmt::print(stderr, "sweep: {} of {} has an error of {:.2g}\n", name, length, error);
          all_are_right = false;
        }
      }
    }

  measure::Machine const machine;
  fmt::print("- {}\n- {}\n- {} values. Times are in copies of as many bytes, at {} GB/s.\n\n{}",
             machine.device_text(), machine.host_text(), measure::size_text(arguments.values),
             measure::rounded(1e-9 / copy), measure::table(rows));
  return all_are_right;
}

} // namespace

int main(int argc, char** argv)
try
{
  return run(parse({argv + 1, argv + argc})) ? 0 : 1;
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "sweep: %s\n", error.what());
  return 1;
}
