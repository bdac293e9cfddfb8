// Runs random programs against the model. The library's settings come from the environment.

#include "random/generator.hpp"
#include "random/trial.hpp"

#include <clvsip/control.hpp>
#include <vsip/initfin.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstring>
#include <ranges>

#include <unistd.h>

namespace
{

using namespace test::random;
using namespace std::chrono;

constexpr char const* usage = R"(Usage: random_programs [OPTION VALUE]...
  --seeds FIRST:END    a program for each seed below END; the default is 0:100
  --phrases FIRST:END  only these numbered phrases and loops, to keep kernels few; the default is any
  --loops PERCENT      this share of the phrases are loops; the default is 25
  --backends LIST      each program runs on each of these; the default is cpu,opencl,switching
  --seconds N          no program starts after this time
  --shrink N           the seconds for shortening a program that fails; the default is 20
)";

/// A value of --backends, and the totals of its runs.
struct Mode
{
  std::string name;
  Sides sides;
  clvsip::Stats work = {};
  std::uint64_t values_compared = 0;
  double worst_error = 0;
};

struct Options
{
  Interval seeds{0, 100};
  std::optional<Interval> phrases;
  int loop_percent = 25;
  std::vector<Mode> modes{{"cpu", Side::cpu}, {"opencl", Side::opencl}, {"switching", {}}};
  std::optional<seconds> time;
  seconds shrinking{20};
};

[[noreturn]] void reject(std::string_view word)
{
  throw std::invalid_argument(fmt::format("cannot use \"{}\".\n{}", word, usage));
}

std::uint64_t number_in(std::string_view text)
{
  std::uint64_t number = 0;
  auto const [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end())
    reject(text);
  return number;
}

Interval interval_in(std::string_view text)
{
  auto const colon = text.find(':');
  Interval const interval{number_in(text.substr(0, colon)), number_in(text.substr(colon + 1))};
  if (interval.first >= interval.end)
    reject(text);
  return interval;
}

std::vector<Mode> modes_in(std::string_view list)
{
  auto const known = Options().modes;
  std::vector<Mode> modes;
  for (auto const part : std::views::split(list, ','))
  {
    auto const mode = std::ranges::find(known, std::string(part.begin(), part.end()), &Mode::name);
    if (mode == known.end())
      reject(list);
    modes.push_back(*mode);
  }
  if (modes.empty())
    reject(list);
  return modes;
}

Options options_in(std::vector<std::string_view> const& words)
{
  Options options;
  for (std::size_t i = 0; i != words.size(); i += 2)
  {
    auto const name = words[i];
    if (i + 1 == words.size())
      reject(name);
    auto const value = words[i + 1];
    if (name == "--seeds")
      options.seeds = interval_in(value);
    else if (name == "--phrases")
      options.phrases = interval_in(value);
    else if (name == "--loops" && number_in(value) <= 100)
      options.loop_percent = static_cast<int>(number_in(value));
    else if (name == "--backends")
      options.modes = modes_in(value);
    else if (name == "--seconds")
      options.time = seconds(number_in(value));
    else if (name == "--shrink")
      options.shrinking = seconds(number_in(value));
    else
      reject(name);
  }
  return options;
}

/// Names the run in progress. It is ready beforehand, so that a crash can print it.
std::array<char, 200> headline;

void set_headline(std::uint64_t seed, Options const& options, Mode const& mode)
{
  auto const& phrases = options.phrases;
  *fmt::format_to_n(headline.data(), headline.size() - 1,
                    "FAILED: random_programs --seeds {}:{}{} --loops {} --backends {}\n", seed,
                    seed + 1,
                    phrases ? fmt::format(" --phrases {}:{}", phrases->first, phrases->end) : "",
                    options.loop_percent, mode.name)
       .out = 0;
}

extern "C" void report_crash(int signal)
{
  std::ignore = write(STDOUT_FILENO, headline.data(), std::strlen(headline.data()));
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::optional<Failure> run(Trial const& trial, Mode& mode)
{
  using clvsip::Stats;
  auto const before = clvsip::stats();
  auto const verdict = trial.run(mode.sides);
  auto const after = clvsip::stats();
  for (auto const total : {&Stats::kernel_launches, &Stats::program_builds, &Stats::bytes_to_device,
                           &Stats::bytes_to_host, &Stats::fallbacks})
    mode.work.*total += after.*total - before.*total;
  mode.values_compared += verdict.values_compared;
  mode.worst_error = std::max(mode.worst_error, verdict.worst_error);
  return verdict.failure;
}

/// False if the device ran when it should not have, or the reverse.
bool report(Mode const& mode)
{
  auto const& work = mode.work;
  fmt::print("{}: {} values compared, worst error {:.1e} of {:.0e}; {} launches, {} builds, "
             "{} fallbacks, {} bytes up, {} bytes down\n",
             mode.name, mode.values_compared, mode.worst_error, tolerance, work.kernel_launches,
             work.program_builds, work.fallbacks, work.bytes_to_device, work.bytes_to_host);
  bool const is_right = (work.kernel_launches == 0) == (mode.sides == Side::cpu);
  if (!is_right)
    fmt::print("FAILED: the work did not run where it was meant to.\n");
  return is_right;
}

bool run_all(Options options)
{
  auto const start = steady_clock::now();
  auto const has_time = [&] {
    return !options.time || steady_clock::now() < start + *options.time;
  };
  std::size_t statements = 0;
  std::size_t computing = 0;
  std::size_t in_loops = 0;
  auto seed = options.seeds.first;
  for (; seed != options.seeds.end && has_time(); ++seed)
  {
    Trial const trial(generate(seed, options.phrases, options.loop_percent));
    statements += trial.program().size();
    computing += std::ranges::count_if(trial.program(), computes, &Statement::action);
    in_loops += std::ranges::count_if(
        trial.program(), [](auto const& statement) { return statement.iteration.has_value(); });
    for (auto& mode : options.modes)
    {
      set_headline(seed, options, mode);
      if (auto const failure = run(trial, mode))
      {
        fmt::print("{}", headline.data());
        std::fflush(stdout);
        fmt::print("{}", explain(trial, *failure, mode.sides, options.shrinking));
        return false;
      }
    }
  }
  fmt::print("seeds {}:{}: {} statements, of which {} compute and {} are in loops\n",
             options.seeds.first, seed, statements, computing, in_loops);
  return std::ranges::all_of(options.modes, report);
}

} // namespace

int main(int argc, char** argv)
try
{
  // See docs/dev/testing.md.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", /*replace=*/0);
  for (int const signal : {SIGSEGV, SIGBUS, SIGABRT})
    std::signal(signal, report_crash);
  vsip::vsipl const library;
  return run_all(options_in({argv + 1, argv + argc})) ? 0 : 1;
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "random_programs: %s\n", error.what());
  return 2;
}
