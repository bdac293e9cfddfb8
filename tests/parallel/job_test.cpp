// Whole jobs, started with mpirun.

#include "support/catch.hpp"
#include "support/process.hpp"
#include "support/sanitizer.hpp"

using namespace test;

namespace
{

std::string const programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();

/// The run under a second MPI names its own launcher and program.
std::string setting_or(char const* name, char const* usual)
{
  char const* const value = std::getenv(name);
  return value ? value : usual;
}

std::string const job = setting_or("TEST_MPI_JOB", "parallel_job");

Outcome mpirun(int ranks, std::vector<std::string> command,
               std::vector<std::string> environment = {})
{
  command.front() = programs + "/" + command.front();
  command.insert(command.begin(),
                 {TEST_SOURCE_DIR "/tests/parallel/launch",
                  setting_or("TEST_MPIEXEC", TEST_MPIEXEC), "-n", std::to_string(ranks)});
  environment.emplace_back("MPIEXEC_TIMEOUT=200");
  return run_program(command, environment);
}

int count_of(std::string const& part, std::string const& text)
{
  int count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

void check_ends_with(std::vector<std::string> arguments, std::string const& message)
{
  CAPTURE(arguments);
  arguments.insert(arguments.begin(), job);
  auto const outcome = mpirun(2, arguments);
  CHECK(outcome.status != 0);
  CHECK_THAT(outcome.err, has_text(message) && !has_text("time limit") && !has_text("timed out"));
}

} // namespace

TEST_CASE("the library starts MPI, quietly, and leaves it running for the application")
{
  int const ranks = GENERATE(1, 3);
  auto const outcome = mpirun(ranks, {job, "started_by_the_library"});
  CHECK(outcome.status == 0);
  CHECK(count_of(std::to_string(ranks) + " processors sum to 12\n", outcome.out) == 2 * ranks);
  CHECK(count_of("clVSIP", outcome.err) == 0);
}

TEST_CASE("the library joins an MPI that the application has started, with or without a launcher")
{
  auto const launched = mpirun(2, {job, "started_by_the_application"});
  CHECK(launched.status == 0);
  CHECK(count_of("the communicator is MPI_COMM_NULL", launched.out) == 2);
  CHECK(count_of("2 processors sum to 12\n", launched.out) == 2);

  auto const alone = run_program({job, "started_by_the_application"});
  CHECK(alone.status == 0);
  CHECK(count_of("1 processors sum to 12\n", alone.out) == 1);
}

TEST_CASE("the application's communicator gives the processors")
{
  auto const outcome = mpirun(3, {job, "halves"});
  CHECK(outcome.status == 0);
  CHECK(count_of("1 processors sum to 12\n", outcome.out) == 1);
  CHECK(count_of("2 processors sum to 12\n", outcome.out) == 2);
  CHECK(count_of("refused, and the echo is right\n", outcome.out) == 3);
}

TEST_CASE("an exception on one rank ends the job with its message, caught or not")
{
  check_ends_with({"throw_on_last"}, "the sizes 12 and 5 differ");
  check_ends_with({"throw_on_last", "fail"}, "caught: vsip::assignment: the sizes 12 and 5 differ");
  check_ends_with({"throw_on_last", "succeed"}, "finished");
  check_ends_with({"send_released"}, "processor 1 ends the job: vsip::Dense: a released block");
}

TEST_CASE("ranks that disagree end the job")
{
  check_ends_with({"leave_early"}, "finished");
  check_ends_with({"fall_out_of_step"}, "is running another statement");
}

TEST_CASE("one process loads no MPI, with or without a launcher")
{
  std::vector<std::string> const environment{"CLVSIP_BACKEND=cpu", "LD_DEBUG=files"};
  auto launched = environment;
  launched.emplace_back("OMPI_COMM_WORLD_SIZE=1");
  for (auto const& each : {environment, launched})
  {
    auto const alone = run_program({"distributed_radar"}, each);
    CHECK(alone.status == 0);
    CHECK_THAT(alone.err, has_text("libstdc++") && !has_text("libmpi") && !has_text("clvsip-mpi"));
  }
}

TEST_CASE("ranks that MPI cannot join are an error, unless they are meant to run alone")
{
  std::string const launch =
      GENERATE("OMPI_COMM_WORLD_SIZE=2", "PMI_SIZE=2", "SLURM_STEP_NUM_TASKS=2");
  CAPTURE(launch);
  auto const joined = run_program({"distributed_radar"}, {launch});
  CHECK(joined.status != 0);
  CHECK_THAT(joined.err, has_text("the launcher started 2 ranks"));
  CHECK_THAT(run_program({"distributed_radar"}, {launch, "CLVSIP_MPI=off"}).out,
             has_text("Processors: 1"));
}

TEST_CASE("the example finds the same detections on any number of ranks, on both backends")
{
  auto const detections = [](Outcome const& outcome) {
    CAPTURE(outcome.err);
    CHECK(outcome.status == 0);
    return outcome.out.substr(outcome.out.find("range bin"));
  };
  auto const serial = detections(run_program({"distributed_radar"}, {"CLVSIP_BACKEND=cpu"}));
  for (std::string const backend : {"cpu", "opencl"})
    for (int const ranks : {1, 2, 3, 4})
    {
      CAPTURE(backend, ranks);
      auto const outcome = mpirun(ranks, {"distributed_radar"}, {"CLVSIP_BACKEND=" + backend});
      CHECK_THAT(outcome.out, has_text("Processors: " + std::to_string(ranks)));
      CHECK(count_of("Kernel launches: 0\n", outcome.out) == (backend == "cpu"));
      CHECK(detections(outcome) == serial);
    }
}

TEST_CASE("no rank of the example holds more than three times its share of the cube")
{
  if (is_sanitized)
    return;
  auto const peak = [](int ranks, char const* pulses) {
    auto const out =
        mpirun(ranks, {"distributed_radar", pulses, "4096"}, {"CLVSIP_BACKEND=cpu"}).out;
    return std::stod(out.substr(out.find("Peak memory:") + 12));
  };
  double const cube_in_mib = 4096. * 4096 * 8 / (1 << 20);
  auto const growth = peak(4, "4096") - peak(4, "64");
  CHECK(growth > cube_in_mib / 4);
  CHECK(growth < 3 * cube_in_mib / 4);
}
