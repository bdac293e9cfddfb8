// Times a corner turn of host data beside one written by hand with MPI_Alltoall, or one of device
// data beside the transfers that it cannot avoid. It fails if a result is wrong.
// Usage: mpirun -n N corner_turn [--device]

#include "measure/job.hpp"
#include "measure/text.hpp"

#define OMPI_SKIP_MPICXX 1
#include <mpi.h>

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <clvsip/control.hpp>
#include <clvsip/opencl.hpp>
#include <clvsip/streaming.hpp>
#include <vsip/initfin.hpp>
#include <vsip/math.hpp>
#include <vsip/matrix.hpp>
#include <vsip/parallel.hpp>
#include <vsip/selgen.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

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

length_type divisible(length_type size) { return size - size % num_processors(); }

std::string host_report()
{
  std::vector<measure::Words> lines{{fmt::format("{} ranks", num_processors()), "result", "sets",
                                     "clVSIP, ms", "by hand, ms", "ratio"}};
  for (auto const& [rows, columns] : {std::pair{64, 1024}, {256, 4096}, {1000, 3000}, {2048, 8192}})
  {
    lines.push_back(compare<row2_type>(divisible(rows), divisible(columns)));
    lines.push_back(compare<col2_type>(divisible(rows), divisible(columns)));
  }
  return measure::table(lines);
}

/// The bytes that leave and reach a rank, moved with no library between. Each call waits.
class Bare_transfers
{
public:
  explicit Bare_transfers(std::size_t bytes_for_a_peer)
    : bytes_(bytes_for_a_peer * (num_processors() - 1)), outgoing_(bytes_ + bytes_for_a_peer),
      incoming_(outgoing_.size()), counts_(num_processors(), static_cast<int>(bytes_for_a_peer)),
      starts_(num_processors())
  {
    // A rank's own block would add a copy that the turn does not make on the host.
    counts_[local_processor_index()] = 0;
    std::exclusive_scan(counts_.begin(), counts_.end(), starts_.begin(), 0);
    upload();
  }

  std::size_t bytes() const { return bytes_; }

  void download() { queue_.enqueueReadBuffer(buffer_, CL_TRUE, 0, bytes_, outgoing_.data()); }
  void upload()
  {
    queue_.enqueueWriteBuffer(buffer_, CL_FALSE, 0, bytes_, incoming_.data());
    queue_.finish();
  }
  void exchange()
  {
    MPI_Alltoallv(outgoing_.data(), counts_.data(), starts_.data(), MPI_BYTE, incoming_.data(),
                  counts_.data(), starts_.data(), MPI_BYTE, MPI_COMM_WORLD);
  }
  void exchange_with_own_block()
  {
    auto const count = static_cast<int>(outgoing_.size() - bytes_);
    MPI_Alltoall(outgoing_.data(), count, MPI_BYTE, incoming_.data(), count, MPI_BYTE,
                 MPI_COMM_WORLD);
  }

private:
  std::size_t bytes_;
  cl::Context context_{clvsip::opencl::context(), /*retainObject=*/true};
  cl::CommandQueue queue_{context_, cl::Device(clvsip::opencl::device(), /*retainObject=*/true)};
  cl::Buffer buffer_{context_, CL_MEM_READ_WRITE, bytes_};
  clvsip::Pinned_buffer<std::byte> outgoing_;
  clvsip::Pinned_buffer<std::byte> incoming_;
  std::vector<int> counts_;
  std::vector<int> starts_;
};

template <typename Order>
using Cube = Matrix<cscalar_f, Dense<2, cscalar_f, Order, Map<>>>;

/// Each element of that part of the matrix is its row and column.
auto coordinates(Domain<2> const& part)
{
  auto const along = [&](dimension_type d) {
    return Vector<float>(ramp(static_cast<float>(part[d].first()), 1.F, part[d].size()));
  };
  Matrix<float> const ones(part[0].size(), part[1].size(), 1.F);
  return Matrix<cscalar_f>(cmplx(vmmul<col>(along(0), ones), vmmul<row>(along(1), ones)));
}

void compare_on_device(length_type rows, length_type columns, std::vector<measure::Words>& lines)
{
  Cube<row2_type> from(rows, columns, Map<>(num_processors(), 1));
  Cube<row2_type> row_major(rows, columns, Map<>(1, num_processors()));
  Cube<col2_type> column_major(rows, columns, Map<>(1, num_processors()));
  from.local() = coordinates(global_domain(from));
  Bare_transfers bare(from.local().size() / num_processors() * sizeof(cscalar_f));

  auto const job = [](auto const& call) { return on_all_ranks(1, [&] { return call; }); };
  auto const turn = [&](auto& to) {
    return job([&] {
      to = from;
      clvsip::sync();
    });
  };
  std::array const jobs{turn(row_major),
                        turn(column_major),
                        job([&] { bare.download(); }),
                        job([&] { bare.upload(); }),
                        job([&] { bare.exchange(); }),
                        job([&] { bare.exchange_with_own_block(); })};
  auto const seconds = seconds_per_call_in_turns(jobs, 2e-3);
  auto const floor = seconds[2] + seconds[3] + std::min(seconds[4], seconds[5]);

  auto const expected = coordinates(global_domain(row_major));
  auto const report = [&](auto& to, char const* order, double own) {
    clvsip::sync();
    auto const before = clvsip::stats();
    to = from;
    clvsip::sync();
    auto const after = clvsip::stats();
    if (anytrue(to.local() != expected))
      throw std::runtime_error("the corner turn is wrong");
    if (after.bytes_to_host - before.bytes_to_host != bare.bytes() ||
        after.bytes_to_device - before.bytes_to_device != bare.bytes())
      throw std::runtime_error("the corner turn moved other bytes than the bare transfers");
    auto& line = lines.emplace_back(
        measure::Words{fmt::format("{} x {}", rows, columns), order,
                       measure::rounded(static_cast<double>(bare.bytes()) / (1 << 20)),
                       fmt::to_string(after.kernel_launches - before.kernel_launches)});
    for (auto const each : {own, seconds[2], seconds[3], seconds[4], seconds[5]})
      line.push_back(measure::rounded(1e3 * each));
    line.push_back(measure::rounded(own / floor));
  };
  report(row_major, "row-major", seconds[0]);
  report(column_major, "column-major", seconds[1]);
}

std::string device_report()
{
  clvsip::Scoped_backend const backend(clvsip::Backend::opencl);
  auto const device = clvsip::chosen_device().value();
  if (device.shares_memory)
    throw std::invalid_argument("the device shares the host's memory, so nothing crosses a bus. "
                                "Set CLVSIP_LIMITS=shared_memory=0 to pretend otherwise");
  std::vector<measure::Words> lines{{fmt::format("{} ranks", num_processors()), "result",
                                     "MiB sent", "kernels", "turn, ms", "download", "upload",
                                     "Alltoallv", "Alltoall", "ratio"}};
  for (auto const& [rows, columns] :
       {std::pair{256, 4096}, {1000, 5004}, {2048, 8192}, {4096, 8192}})
    compare_on_device(divisible(rows), divisible(columns), lines);
  return fmt::format("{}\n\n{}", device.name, measure::table(lines));
}

} // namespace

int main(int argc, char** argv)
try
{
  vsipl const library(argc, argv);
  bool const is_on_device = argc == 2 && std::string_view(argv[1]) == "--device";
  if (num_processors() < 2 || (argc != 1 && !is_on_device))
    throw std::invalid_argument("usage: mpirun -n N corner_turn [--device], on two ranks or more");
  auto const report = is_on_device ? device_report() : host_report();
  if (local_processor() == 0)
    fmt::print("{}", report);
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "corner_turn: %s\n", error.what());
  return 1;
}
