// An MPI application for job_test.cpp. Usage: mpirun -n N parallel_job SCENARIO

#define MPICH_SKIP_MPICXX 1
#define OMPI_SKIP_MPICXX 1
#include <mpi.h>

#include <vsip/initfin.hpp>
#include <vsip/map.hpp>
#include <vsip/math.hpp>

#include <cstdio>
#include <map>

using namespace vsip;

namespace
{

using Spread = Vector<int, Dense<1, int, row1_type, Map<>>>;

Spread ones() { return {12, 1, Map<>(num_processors())}; }
Spread ones_on_first() { return {12, 1, Map<>(processor_set()(Domain<1>(1)))}; }

void report() { std::printf("%zu processors sum to %d\n", num_processors(), sumval(ones())); }

void started_by_the_library()
{
  for (int turn = 0; turn != 2; ++turn)
  {
    vsipl const library;
    report();
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

void started_by_the_application()
{
  MPI_Init(nullptr, nullptr);
  try
  {
    vsipl const refused(MPI_COMM_NULL);
  }
  catch (std::invalid_argument const& error)
  {
    std::printf("%s\n", error.what());
  }
  {
    vsipl const library;
    vsipl const same(MPI_COMM_WORLD);
    report();
  }
  MPI_Finalize();
}

void halves()
{
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank == 0, rank, &half);
  // A message of the library's would end this receive early.
  int echo = -1;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&echo, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &request);
  {
    vsipl const library(half);
    vsipl const nested;
    report();
    MPI_Send(&rank, 1, MPI_INT, local_processor(), 0, half);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  try
  {
    vsipl const other(MPI_COMM_WORLD);
  }
  catch (std::logic_error const&)
  {
    std::printf("refused, and the echo is %s\n", echo == rank ? "right" : "wrong");
  }
  MPI_Comm_free(&half);
  MPI_Finalize();
}

void throw_on_last()
{
  vsipl const library;
  if (local_processor_index() == num_processors() - 1)
    ones() = Vector<int>(5, 0);
  report();
}

void leave_early()
{
  vsipl const library;
  if (local_processor() != 1)
    report();
}

void fall_out_of_step()
{
  vsipl const library;
  Index<1> where;
  std::printf("%d\n", local_processor() == 0 ? sumval(ones()) : maxval(ones(), where));
}

void send_released()
{
  vsipl const library;
  std::array<int, 12> memory{};
  Spread::block_type block(12, memory.data(), Map<>(num_processors()));
  if (local_processor() != 1)
    block.admit();
  ones_on_first() = Spread(block);
}

} // namespace

int main(int, char** argv)
try
{
  std::map<std::string, void (*)()> const scenarios{
      {"started_by_the_library", started_by_the_library},
      {"started_by_the_application", started_by_the_application},
      {"halves", halves},
      {"throw_on_last", throw_on_last},
      {"leave_early", leave_early},
      {"fall_out_of_step", fall_out_of_step},
      {"send_released", send_released}};
  scenarios.at(argv[1])();
}
catch (std::invalid_argument const& error)
{
  if (!argv[2])
    throw;
  std::fprintf(stderr, "caught: %s\n", error.what());
  return std::string(argv[2]) == "fail" ? 1 : 0;
}
