// Runs one scenario in a process of its own, and prints its result and the library's totals.

#include <clvsip/control.hpp>
#include <vsip/initfin.hpp>
#include <vsip/math.hpp>
#include <vsip/random.hpp>
#include <vsip/signal.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <clocale>
#include <future>
#include <iomanip>
#include <iostream>
#include <locale>
#include <map>
#include <optional>

using namespace vsip;

namespace
{

/// 2 for any size: a constant survives a forward transform, a doubling and the inverse.
float compress(length_type rows, length_type length)
{
  Domain<2> const shape(rows, length);
  Matrix<cscalar_f> const x(rows, length, 1.F);
  Matrix<cscalar_f> y(rows, length);
  Fftm<cscalar_f, cscalar_f, row, fft_fwd, by_reference> const fwd(shape, 1);
  Fftm<cscalar_f, cscalar_f, row, fft_inv, by_reference> const inv(
      shape, 1.F / static_cast<float>(length));
  fwd(x, y);
  y = vmmul<row>(Vector<cscalar_f>(length, 2.F), y);
  inv(y);
  return y.get(rows - 1, length - 1).real();
}

/// Every 37th bin of the transforms of some noise, at lengths that take different paths.
float print_spectra()
{
  for (length_type const length : {1001, 4096, 60'000})
  {
    auto const noise = Rand<cscalar_f>(1, true).randn(length);
    auto const spectrum = Fft<const_Vector, cscalar_f, cscalar_f, fft_fwd>(length, 1)(noise);
    for (index_type k = 0; k < length; k += 37)
      std::cout << std::setprecision(9) << spectrum.get(k) << '\n';
  }
  return 0;
}

/// The first bin of a constant, at lengths from 20001 on.
float transform_each_length(int lengths, int repetitions)
{
  float level = 0;
  for (length_type length = 20'001; lengths-- != 0; ++length)
  {
    Fft<const_Vector, cscalar_f, cscalar_f, fft_fwd> const fft(length, 1.F / length);
    for (int n = 0; n != repetitions; ++n)
      level = fft(Vector<cscalar_f>(length, 2.F)).get(0).real();
  }
  return std::round(level);
}

float add_long_doubles()
{
  Vector<long double> x(1000, 0.5);
  x += x;
  return static_cast<float>(sumval(x));
}

float add_doubles()
{
  Vector<double> const x(1000, 1.0);
  return static_cast<float>(sumval(x));
}

float changing_scalar()
{
  Vector<float> const a(1000, 2.F);
  Vector<float> const b(1000, 1.F);
  Vector<float> y(1000);
  for (int s = 0; s != 1000; ++s)
    y = a * static_cast<float>(s) + b;
  return y.get(0);
}

/// Ends with work pending on objects that outlive main.
float leave_work_pending()
{
  static vsipl const library;
  static Vector<cscalar_f> v(1024, 1.F);
  static Fft<const_Vector, cscalar_f, cscalar_f, fft_fwd, by_reference> const fft(1024, 1);
  fft(v);
  clvsip::flush();
  v = sin(v);
  return 0;
}

float compute_at_exit()
{
  struct Last_words
  {
    Vector<float> v{1000, 1.F};
    ~Last_words() { std::cout << "sum=" << sumval(v * v + 3.F) << '\n'; }
  };
  static Last_words words;
  words.v += 1.F;
  return 0;
}

/// Threads update their own rows of a matrix that starts out on the device.
float share_rows()
{
  length_type const rows = 4;
  length_type const length = 1 << 16;
  Matrix<float> m(rows, length, 0.F);
  float wrong = 0;
  for (int round = 0; round != 20; ++round)
  {
    {
      clvsip::Scoped_backend const on_device(clvsip::Backend::opencl);
      m = 0.F;
    }
#pragma omp parallel for num_threads(rows)
    for (index_type i = 0; i < rows; ++i)
      for (int step = 0; step != 5; ++step)
      {
        m.row(i) += 1.F;
        m(i, 7) += 1.F;
        m.row(i) += 1.F;
      }
    for (index_type i = 0; i != rows; ++i)
      wrong += m.get(i, 7) == 15 && m.get(i, 8) == 10 ? 0.F : 1.F;
  }
  return wrong;
}

float compute_in_child()
{
  compress(4, 64);
  Vector<float> earlier(1000, 1.F);
  earlier += 1.F;
  clvsip::sync();
  if (pid_t const child = fork(); child != 0)
  {
    int status = 0;
    waitpid(child, &status, 0);
    return status == 0 ? compress(4, 64) : -1;
  }
  alarm(60);
  Vector<float> v(1000, 1.F);
  v += 1.F;
  try
  {
    _exit(v.get(0) == 2 && earlier.get(0) == 2 ? 0 : 1);
  }
  catch (std::runtime_error const& error)
  {
    _exit(std::string_view(error.what()).find("child of fork()") == std::string::npos ? 1 : 0);
  }
}

float compress_in_threads()
{
  std::array<std::future<float>, 8> results;
  for (auto& result : results)
    result = std::async(std::launch::async, compress, 4, 64);
  float total = 0;
  for (auto& result : results)
    total += result.get();
  return total;
}

float in_a_german_locale()
{
  struct German : std::numpunct<char>
  {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  std::locale::global(std::locale(std::locale::classic(), new German));
  std::string const c_locale =
      std::setlocale(LC_NUMERIC, "") ? std::setlocale(LC_ALL, nullptr) : "";
  std::cout << "point=" << std::localeconv()->decimal_point << ' ';
  auto const result = compress(2, 4096);
  return c_locale == std::setlocale(LC_ALL, nullptr) ? result : -1;
}

} // namespace

int main(int argc, char** argv)
try
{
  std::map<std::string, float (*)()> const scenarios{
      {"small", [] { return compress(4, 64); }},
      {"large", [] { return compress(256, 1024); }},
      {"wide", [] { return compress(4, 16384); }},
      {"many_lengths", [] { return transform_each_length(20, 1); }},
      {"one_length", [] { return transform_each_length(1, 2); }},
      {"long", [] { return compress(2, 65536); }},
      {"spectra", print_spectra},
      {"double", add_doubles},
      {"opaque", add_long_doubles},
      {"scalar", changing_scalar},
      {"exit", leave_work_pending},
      {"fork", compute_in_child},
      {"late", compute_at_exit},
      {"rows", share_rows},
      {"threads", compress_in_threads},
      {"locale", in_a_german_locale}};
  auto const scenario = scenarios.at(argc == 2 ? argv[1] : "");
  std::optional<vsipl> library;
  if (scenario != leave_work_pending)
    library.emplace(argc, argv);

  auto const result = scenario();
  auto const totals = clvsip::stats();
  std::cout << "result=" << std::lround(result) << " launches=" << totals.kernel_launches
            << " builds=" << totals.program_builds << " fallbacks=" << totals.fallbacks << '\n';
}
catch (std::exception const& error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
