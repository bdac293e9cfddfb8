// The parts that both benchmarks share.

#include "measure/library_job.hpp"
#include "measure/plot.hpp"
#include "measure/text.hpp"
#include "tool/results.hpp"

#include <clvsip/control.hpp>

#include <numeric>

using namespace measure;
using test::has_text;

TEST_CASE("the library and the references agree on every operation")
{
  using enum Operation;
  auto const work = GENERATE(
      Work{copy, 1, 1001}, Work{add, 1, 1001}, Work{clipped_add, 1, 1001},
      Work{multiply_add, 1, 1001}, Work{complex_multiply_add, 1, 1001}, Work{sine, 1, 1001},
      Work{exponential, 1, 1001}, Work{logarithm, 1, 1001}, Work{sum_of_squares, 1, 1001},
      Work{transpose, 13, 70}, Work{product, 33, 33}, Work{complex_product, 33, 33},
      Work{beams, 5, 100, 7}, Work{covariance, 5, 100}, Work{covariance, 5, 100, 0, 3},
      Work{sum, 1, 1001}, Work{maxval, 1, 1001}, Work{cumsum, 1, 5001}, Work{histogram, 1, 5001},
      Work{one_bin_histogram, 1, 5001}, Work{fir, 1, 1001, 15}, Work{complex_fir, 1, 1001, 15},
      Work{iir, 1, 5001, 3}, Work{convolution, 20, 31, 7}, Work{separable_convolution, 20, 31, 7},
      Work{fft, 1, 1009}, Work{fft, 3, 100}, Work{double_fft, 3, 100}, Work{real_fft, 3, 100},
      Work{column_fft, 12, 10}, Work{fft_2d, 12, 10}, Work{pulse_compression, 3, 100},
      Work{cholesky_solve, 6, 6, 0, 5}, Work{hermitian_eigen, 6, 6, 0, 5},
      Work{singular_values, 6, 6, 0, 5}, Work{inverse, 6, 6, 0, 5}, Work{sort, 1, 1001},
      Work{sort, 7, 30}, Work{radar_chain, 10, 40, 0, 2}, Work{heat_step, 20, 31},
      Work{gaussian, 20, 31, 2});
  CAPTURE(work.operation);
  clvsip::Scoped_backend const on_host(clvsip::Backend::cpu);
  auto const problem = pose(work);
  auto const job = library_job(problem, 2, &Library_runs::with_transfer);
  job.batch(3);
  CHECK_NOTHROW(Answer(problem).check(job));
}

TEST_CASE("a check sees a wrong value or a NaN at either end of the output")
{
  auto const problem = pose({Operation::add, 1, 100'000});
  auto const position = GENERATE(0U, 99'999U);
  auto const change = GENERATE(0.01, std::nan(""));
  auto const spoiled = [&](Positions const& positions) {
    auto values = problem.reference(positions);
    for (std::size_t i = 0; i != values.size(); ++i)
      values[i] += positions[i] == position ? change : 0;
    return values;
  };
  Answer const answer(problem);
  CHECK(answer.check({{}, problem.reference}) == 0);
  CHECK_THROWS_WITH(answer.check({{}, spoiled}), has_text("wrong result"));
}

TEST_CASE("the chain's check sees one wrong cell, and forgives only those at the threshold")
{
  auto const problem = pose({Operation::radar_chain, 16, 500, 0, 2});
  Positions all(problem.output_size);
  std::iota(all.begin(), all.end(), 0);
  auto const verdicts = problem.reference(all);
  auto const hits = std::ranges::count(verdicts, 1.0);
  auto const forgiven = std::ssize(all) - hits - std::ranges::count(verdicts, 0.0);
  CHECK(hits > std::ssize(all) / 10);
  CHECK(forgiven > 0);
  CHECK(forgiven < std::ssize(all) / 500);

  auto lenient = problem;
  lenient.reference = [&](Positions const& positions) {
    auto values = problem.reference(positions);
    values.front() = undecided;
    return values;
  };
  auto const flipped = [&](Positions const& positions) {
    auto values = problem.reference(positions);
    values.front() = 1.0 - values.front();
    return values;
  };
  CHECK_THROWS_WITH(Answer(problem).check({{}, flipped}), has_text("wrong result"));
  CHECK(Answer(lenient).check({{}, flipped}) == 0);
}

TEST_CASE("work that ran on the CPU gives no device time")
{
  clvsip::Scoped_backend const on_device(clvsip::Backend::opencl);
  auto const job = library_job(pose({Operation::add, 1, 1001}), 2);
  CHECK_NOTHROW(job.batch(3));

  clvsip::Scoped_backend const on_host(clvsip::Backend::cpu);
  CHECK_THROWS_AS(job.batch(3), Fallback);
}

TEST_CASE("a time is that of one call, and one slow batch does not move it")
{
  int long_batches = 0;
  auto const pretended = [&](int calls) {
    return calls * (calls > 100 && ++long_batches == 3 ? 9 : 1) * 0x1p-20;
  };
  CHECK(seconds_per_call(pretended, 1e-3) == 0x1p-20);
  CHECK(long_batches >= 7);
}

TEST_CASE("rivals take turns, so a machine that slows down does not favour one")
{
  int batches = 0;
  auto const pretended = [&](double seconds) {
    return Job{
        [&batches, seconds](int calls) { return calls * seconds * (++batches > 32 ? 2 : 1); }, {}};
  };
  std::array const rivals{pretended(0x1p-20), pretended(0x1p-18)};
  CHECK(seconds_per_call_in_turns(rivals, 1e-3) == std::vector{0x1p-19, 0x1p-17});
}

TEST_CASE("calls take the sets of buffers in turn, across batches, and the last one is read")
{
  std::string log;
  char next = 'a';
  auto const job = rotating(3, [&] {
    auto const name = next++;
    return Run{[&log, name](int calls) { log.append(calls, name); },
               [name](Positions const&) { return Values{Value(name)}; }, [&log] { log += '.'; }};
  });
  job.batch(2);
  job.batch(3);
  CHECK(log == "bc.abc.");
  CHECK(job.read({0}) == Values{Value('c')});
}

TEST_CASE("work rotates through more than a cache holds, unless it is small or has no room")
{
  constexpr std::size_t mib = 1 << 20;
  CHECK(buffer_sets(mib) == 1);
  CHECK(buffer_sets(100 * mib) == 6);
  CHECK(buffer_sets(1024 * mib) == 2);
  CHECK(buffer_sets(100 * mib, 1200 * mib) == 3);
  CHECK(buffer_sets(100 * mib, 200 * mib) == 1);
}

TEST_CASE("a table lines up letters, not bytes, and fills short rows")
{
  CHECK(table({{"work", "µs"}, {"a", "1234"}, {"longer"}}) == "| work   |   µs |\n"
                                                              "| ------ | ---: |\n"
                                                              "| a      | 1234 |\n"
                                                              "| longer |      |\n");
}

TEST_CASE("a plot escapes its text, and leaves gaps for missing values")
{
  Figure figure{.style = GENERATE(Figure::Style::lines, Figure::Style::bars),
                .title = "a < b & c",
                .notes = {"</text>\xff"},
                .x_label = "x",
                .y_label = "y",
                .ticks = {"1", "2^20", "3"},
                .legend = {"<one>"},
                .panels = {{"panel", {{0.5, std::nullopt, 30.0}}}}};
  auto const svg = to_svg(figure);
  CHECK_THAT(svg, has_text("a &lt; b &amp; c") && has_text("&lt;/text&gt;?") && !has_text("<one>"));
  CHECK(test::occurrences(svg, "<circle") == (figure.style == Figure::Style::lines ? 2 : 0));

  figure.panels[0].series[0] = {0.0, std::nullopt};
  CHECK_THAT(to_svg(figure), !has_text("nan") && !has_text("inf"));
}

TEST_CASE("numbers keep three digits, and large powers of two are written as such")
{
  CHECK(rounded(0.00012345) == "0.000123");
  CHECK(rounded(12.345) == "12.3");
  CHECK(rounded(123456.7) == "123457");
  CHECK(size_text(65536) == "65536");
  CHECK(size_text(1 << 20) == "2^20");
}
