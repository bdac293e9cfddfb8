// Times loops over rows and columns on the device and on the CPU backend, and compares them.

#include "loops/timing.hpp"
#include "measure/machine.hpp"
#include "measure/process.hpp"
#include "measure/text.hpp"
#include "peers/peer.hpp"

#include <vsip/initfin.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace
{

using namespace loops;
using measure::rounded;
using measure::Words;

constexpr char const* usage = "usage: loops [--host-io] [--alone] [--small] [FORM...]";

struct Arguments
{
  bool host_io = false;
  bool alone = false;
  bool small = false;
  /// It answers a parent, with a line for each case.
  bool child = false;
  std::vector<Form> forms;
};

Arguments parse(Words const& words)
{
  Arguments to;
  auto const all = forms();
  std::map<std::string, bool*> const flags{{"--host-io", &to.host_io},
                                           {"--alone", &to.alone},
                                           {"--small", &to.small},
                                           {"--child", &to.child}};
  for (auto const& word : words)
    if (auto const flag = flags.find(word); flag != flags.end())
      *flag->second = true;
    else if (auto const form = std::ranges::find(all, word, &Form::name); form != all.end())
      to.forms.push_back(*form);
    else
      throw std::invalid_argument(fmt::format("{} is no option or form; {}", word, usage));
  if (to.forms.empty())
    to.forms = all;
  return to;
}

/// A form at a size.
struct Case
{
  Form form;
  Size size;
  /// Under the environment's settings.
  Timing given = {};
  Timing cpu = {};
  Timing unfused = {};

  std::string name() const
  {
    return fmt::format("form {} at {} x {}", form.name, size.rows, size.columns);
  }

  double statement_seconds() const
  {
    return given.loop_seconds / (form.statements_per_row * size.rows);
  }
};

void run_in_child(Words command, Words const& words, std::span<Case> cases, Timing Case::* result)
{
  command.insert(command.begin(), "env");
  command.insert(command.end(), {measure::this_program(), "--child"});
  command.insert(command.end(), words.begin(), words.end());
  measure::Process child(command);
  for (auto& each : cases)
    each.*result = from_line(child.read_line());
}

std::string milliseconds(double seconds) { return rounded(1e3 * seconds); }

std::string table_of(std::span<Case const> cases, bool alone)
{
  constexpr std::array backends{"auto", "cpu", "opencl"};
  std::string const given = backends.at(static_cast<std::size_t>(clvsip::backend()));
  auto const size = cases.front().size;
  std::vector<Words> rows{{fmt::format("{} x {}", size.rows, size.columns), given + ", ms",
                           "launches", "second frame, ms", "checksum"}};
  if (!alone)
    rows[0].insert(rows[0].end(), {"cpu, ms", "unfused, ms", "unfused / " + given, "unfused / cpu",
                                   "cpu / " + given});
  for (auto const& each : cases)
  {
    auto& row = rows.emplace_back(Words{
        fmt::format("{}. {}", each.form.name, each.form.title), milliseconds(each.given.seconds),
        fmt::to_string(each.given.launches), milliseconds(each.given.second_frame_seconds),
        fmt::format("{:.5g}", each.given.checksum)});
    if (!alone)
      row.insert(row.end(), {milliseconds(each.cpu.seconds), milliseconds(each.unfused.seconds),
                             rounded(each.unfused.seconds / each.given.seconds),
                             rounded(each.unfused.seconds / each.cpu.seconds),
                             rounded(each.cpu.seconds / each.given.seconds)});
  }
  return measure::table(rows);
}

/// The checked time of a call, or 0 if the peer is absent.
double time_peer(versus::Roster& roster, versus::Peer_id id, measure::Work const& work,
                 double batch_seconds)
{
  auto const* const peer = clvsip::chosen_device() ? roster.find(id) : nullptr;
  if (!peer)
    return 0;
  auto const problem = measure::pose(work);
  auto const job = peer->methods(problem).at(0).start(1);
  job.batch(2);
  auto const seconds = measure::seconds_per_call(job.batch, batch_seconds);
  measure::Answer(problem).check(job);
  return seconds;
}

/// Form 1 beside a bare launch, and beside the same loop in CUDA.
void print_peers(std::span<Case const> cases, Arguments const& arguments)
{
  using enum versus::Peer_id;
  using enum measure::Operation;
  versus::Roster roster;
  std::vector<Words> rows{{"", "ns a statement", "bare launch, ns", "launch / statement",
                           "cuFFT by rows, ms", "cuFFT / clVSIP"}};
  auto const launch = arguments.alone ? 0 : time_peer(roster, bare_launch, {add, 1, 1024}, 6e-3);
  for (auto const& each : cases)
  {
    if (each.form.statements_per_row == 0)
      continue;
    auto& row = rows.emplace_back(Words{each.name(), rounded(1e9 * each.statement_seconds())});
    if (launch == 0)
      continue;
    row.insert(row.end(), {rounded(1e9 * launch), rounded(launch / each.statement_seconds())});
    // The peer's data stays on the GPU.
    if (arguments.host_io)
      continue;
    // So short a batch is one frame.
    if (auto const cuda = time_peer(roster, cufft_rows,
                                    {pulse_compression, each.size.rows, each.size.columns}, 1e-9);
        cuda != 0)
      row.insert(row.end(), {milliseconds(cuda), rounded(cuda / each.given.seconds)});
  }
  if (rows.size() > 1)
    fmt::print("\n{}", measure::table(rows));
  for (auto const& [id, entry] : roster.entries())
    if (!entry.peer)
      fmt::print("\nAbsent: {}, because {}.\n", name_of(id), entry.why_absent);
}

bool all_agree(std::span<Case const> cases)
{
  bool agree = true;
  for (auto const& each : cases)
    if (!each.given.agrees_with(each.unfused) || !each.cpu.agrees_with(each.unfused))
    {
      fmt::print(stderr, "loops: the checksums of {} differ: {}, {} on the CPU, {} unfused\n",
                 each.name(), each.given.checksum, each.cpu.checksum, each.unfused.checksum);
      agree = false;
    }
  return agree;
}

bool run(Words const& words)
{
  auto const arguments = parse(words);
  vsip::vsipl const library;
  std::vector<Case> cases;
  for (auto const size : arguments.small ? std::vector<Size>{{32, 128}}
                                         : std::vector<Size>{{1024, 4096}, {256, 1024}})
    for (auto const& form : arguments.forms)
      cases.push_back({form, size});

  for (auto& each : cases)
  {
    each.given = time_frames(each.form.set_up(each.size), arguments.host_io);
    if (arguments.child)
      fmt::print("{}\n", to_line(each.given));
    else
      fmt::print(stderr, "{}: {} ms\n", each.name(), milliseconds(each.given.seconds));
  }
  if (arguments.child)
    return true;
  if (!arguments.alone)
  {
    run_in_child({"CLVSIP_BACKEND=cpu", "CLVSIP_FUSION=on"}, words, cases, &Case::cpu);
    run_in_child({"CLVSIP_BACKEND=cpu", "CLVSIP_FUSION=off"}, words, cases, &Case::unfused);
  }

  measure::Machine const machine;
  fmt::print("- {}\n- {}\n- The host {}.\n", machine.device_text(), machine.host_text(),
             arguments.host_io ? "writes the input and reads the output in every frame"
                               : "writes the input once");
  for (std::size_t first = 0; first != cases.size(); first += arguments.forms.size())
    fmt::print("\n{}", table_of({&cases[first], arguments.forms.size()}, arguments.alone));
  std::fflush(stdout);
  bool const agree = arguments.alone || all_agree(cases);
  print_peers(cases, arguments);
  return agree;
}

} // namespace

int main(int argc, char** argv)
try
{
  return run({argv + 1, argv + argc}) ? 0 : 1;
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "loops: %s\n", error.what());
  return 1;
}
