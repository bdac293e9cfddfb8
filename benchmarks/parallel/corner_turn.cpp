// Times a corner turn beside one written by hand with MPI_Alltoall. It fails if the two disagree.
// Usage: mpirun -n N corner_turn

#include "measure/job.hpp"
#include "measure/text.hpp"

#define OMPI_SKIP_MPICXX 1
#include <mpi.h>

#include <vsip/initfin.hpp>
#include <vsip/matrix.hpp>
#include <vsip/parallel.hpp>

#include <fmt/format.h>

#include <algorithm>

using namespace vsip;

namespace
{

using Samples = std::vector<cscalar_f>;

/// The ranks divide both sizes.
class By_hand
{
public:
  By_hand(length_type rows, length_type columns, bool transposes)
    : rows_(rows), columns_(columns), own_columns_(columns / num_processors()),
      packed_(rows * own_columns_), received_(transposes ? packed_.size() : 0)
  {}

  void operator()(Samples const& from, Samples& to)
  {
    auto const own_rows = rows_ / num_processors();
    auto* next = packed_.data();
    for (index_type peer = 0; peer != num_processors(); ++peer)
      for (index_type r = 0; r != own_rows; ++r)
        next = std::copy_n(&from[r * columns_ + peer * own_columns_], own_columns_, next);
    auto const count = static_cast<int>(own_rows * own_columns_);
    MPI_Alltoall(packed_.data(), count, MPI_C_FLOAT_COMPLEX,
                 received_.empty() ? to.data() : received_.data(), count, MPI_C_FLOAT_COMPLEX,
                 MPI_COMM_WORLD);
    if (!received_.empty())
      transpose(to);
  }

private:
  void transpose(Samples& to) const
  {
    constexpr length_type tile = 16;
    for (index_type top = 0; top < rows_; top += tile)
      for (index_type left = 0; left < own_columns_; left += tile)
        for (auto c = left; c != std::min(left + tile, own_columns_); ++c)
          for (auto r = top; r != std::min(top + tile, rows_); ++r)
            to[c * rows_ + r] = received_[r * own_columns_ + c];
  }

  length_type rows_;
  length_type columns_;
  length_type own_columns_;
  Samples packed_;
  Samples received_;
};

template <typename Order>
struct By_library
{
  By_library(Domain<2> const& size, Samples samples)
    : input(std::move(samples)), output(input.size()),
      from_block(size, input.data(), Map<>(num_processors(), 1)),
      to_block(size, output.data(), Map<>(1, num_processors()))
  {
    from_block.admit(true);
    to_block.admit(false);
  }

  Samples input;
  Samples output;
  Dense<2, cscalar_f, row2_type, Map<>> from_block;
  Dense<2, cscalar_f, Order, Map<>> to_block;
  Matrix<cscalar_f, decltype(from_block)> from{from_block};
  Matrix<cscalar_f, decltype(to_block)> to{to_block};
};

/// With the slowest rank's times, so that all ranks also choose the same batches.
measure::Job on_all_ranks(int sets, auto const& set_up)
{
  auto job = measure::rotating(sets, [&] { return measure::Run{measure::repeated(set_up()), {}}; });
  job.batch(sets);
  job.batch = [batch = job.batch](int calls) {
    MPI_Barrier(MPI_COMM_WORLD);
    auto seconds = batch(calls);
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
  };
  return job;
}

template <typename Order>
measure::Words compare(length_type rows, length_type columns)
{
  constexpr bool transposes = !std::is_same_v<Order, row2_type>;
  Samples input(rows * columns / num_processors());
  for (index_type i = 0; i != input.size(); ++i)
    input[i] = {static_cast<float>(i), static_cast<float>(local_processor())};

  auto const sets = measure::buffer_sets(2 * rows * columns * sizeof(cscalar_f));
  By_hand by_hand(rows, columns, transposes);
  std::shared_ptr<By_library<Order>> ours;
  std::shared_ptr<Samples> theirs;
  std::array const jobs{on_all_ranks(sets,
                                     [&] {
                                       ours = std::make_shared<By_library<Order>>(
                                           Domain<2>(rows, columns), input);
                                       return [ours] { ours->to = ours->from; };
                                     }),
                        on_all_ranks(sets, [&] {
                          theirs = std::make_shared<Samples>(input.size());
                          return [&by_hand, input, theirs] { by_hand(input, *theirs); };
                        })};
  auto const seconds = seconds_per_call_in_turns(jobs, 2e-3);
  ours->to_block.release(true);
  if (ours->output != *theirs)
    throw std::runtime_error("the two corner turns disagree");
  return {fmt::format("{} x {}", rows, columns),
          transposes ? "column-major" : "row-major",
          fmt::to_string(sets),
          measure::rounded(1e3 * seconds[0]),
          measure::rounded(1e3 * seconds[1]),
          measure::rounded(seconds[0] / seconds[1])};
}

} // namespace

int main(int argc, char** argv)
try
{
  vsipl const library(argc, argv);
  if (num_processors() < 2)
    throw std::invalid_argument("start it with mpirun, on two ranks or more");
  std::vector<measure::Words> lines{{fmt::format("{} ranks", num_processors()), "result", "sets",
                                     "clVSIP, ms", "by hand, ms", "ratio"}};
  auto const divisible = [](length_type size) { return size - size % num_processors(); };
  for (auto const& [rows, columns] : {std::pair{64, 1024}, {256, 4096}, {1000, 3000}, {2048, 8192}})
  {
    lines.push_back(compare<row2_type>(divisible(rows), divisible(columns)));
    lines.push_back(compare<col2_type>(divisible(rows), divisible(columns)));
  }
  if (local_processor() == 0)
    fmt::print("{}", measure::table(lines));
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "corner_turn: %s\n", error.what());
  return 1;
}
