#include "codegen/fft/butterflies.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace vsip::impl::codegen::fft
{
namespace
{

/// Of complex values in the source.
using Names = std::vector<std::string>;

std::string literal(long double value)
{
  return fmt::format("LITERAL({:.17e})", static_cast<double>(value));
}

long double angle(int k, int n) { return 2 * std::numbers::pi_v<long double> * k / n; }

/// The best factor to split off, or 1 for a prime. Coprime factors need no twiddles between them.
int split_of(int n)
{
  int best = 1;
  for (int factor = 2; factor * factor <= n; ++factor)
    if (n % factor == 0 && (best == 1 || std::gcd(best, n / best) != 1))
      best = factor;
  return best;
}

class Writer
{
public:
  explicit Writer(Source& out) : out_(out) {}

  std::string let(std::string const& value)
  {
    out_.line("C const t{} = {};", count_, value);
    return fmt::format("t{}", count_++);
  }

  Names dft(Names const& x)
  {
    int const n = static_cast<int>(x.size());
    if (n == 1)
      return x;
    if (n == 2)
      return {let(x[0] + " + " + x[1]), let(x[0] + " - " + x[1])};
    int const rows = split_of(n);
    return rows == 1 ? odd_prime(x) : composite(x, rows, n / rows);
  }

private:
  /// The value times exp(-2 pi i k / n).
  std::string turned(std::string value, int k, int n)
  {
    if (8 * k % n != 0)
      return let(fmt::format("times({}, (C)({}, {}))", value, literal(std::cos(angle(k, n))),
                             literal(-std::sin(angle(k, n)))));
    int eighths = 8 * k / n;
    for (; eighths >= 2; eighths -= 2)
      value = fmt::format("quarter_turn({})", value);
    return eighths == 1 ? let(fmt::format("eighth_turn({})", value)) : value;
  }

  /// Values j and n - j meet the same cosine and opposite sines, and so do the bins.
  Names odd_prime(Names const& x)
  {
    int const n = static_cast<int>(x.size());
    Names sums(n);
    Names differences(n);
    Names y(n, x[0]);
    for (int j = 1; 2 * j < n; ++j)
    {
      sums[j] = let(x[j] + " + " + x[n - j]);
      differences[j] = let(x[j] + " - " + x[n - j]);
      y[0] += " + " + sums[j];
    }
    y[0] = let(y[0]);
    for (int k = 1; 2 * k < n; ++k)
    {
      auto even = x[0];
      std::string odd;
      for (int j = 1; 2 * j < n; ++j)
      {
        even += fmt::format(" + {} * {}", sums[j], literal(std::cos(angle(j * k, n))));
        odd += fmt::format("{}{} * {}", j == 1 ? "" : " + ", differences[j],
                           literal(std::sin(angle(j * k, n))));
      }
      even = let(even);
      odd = let(fmt::format("quarter_turn({})", odd));
      y[k] = let(fmt::format("{} + {}", even, odd));
      y[n - k] = let(fmt::format("{} - {}", even, odd));
    }
    return y;
  }

  /// Transforms the columns of a table and then its rows: by Good and Thomas's index maps if its
  /// sizes are coprime, and else by Cooley and Tukey's.
  Names composite(Names const& x, int rows, int columns)
  {
    int const n = rows * columns;
    bool const coprime = std::gcd(rows, columns) == 1;
    std::vector<Names> table(rows, Names(columns));
    for (int c = 0; c != columns; ++c)
    {
      Names column(rows);
      for (int r = 0; r != rows; ++r)
        column[r] = x[(r * columns + (coprime ? c * rows : c)) % n];
      column = dft(column);
      for (int r = 0; r != rows; ++r)
        table[r][c] = coprime ? column[r] : turned(column[r], r * c, n);
    }
    for (auto& row : table)
      row = dft(row);
    Names y(n);
    for (int k = 0; k != n; ++k)
      y[k] = table[k % rows][coprime ? k % columns : k / rows];
    return y;
  }

  Source& out_;
  int count_ = 0;
};

void emit_butterfly(Source& out, int radix)
{
  out.line("INLINE void dft{}(C* x)", radix);
  out.open_block();
  Writer writer(out);
  Names x(radix);
  for (int r = 0; r != radix; ++r)
    x[r] = writer.let(fmt::format("x[{}]", r));
  auto const y = writer.dft(x);
  for (int r = 0; r != radix; ++r)
    out.line("x[{}] = {};", r, y[r]);
  out.close_block();
}

} // namespace

void emit_butterflies(Source& out, std::set<int> const& radices)
{
  for (int const radix : radices)
    emit_butterfly(out, radix);
  out.line("INLINE void dft(C* x, int const radix)");
  out.open_block();
  for (int const radix : radices)
    out.line("if (radix == {0}) dft{0}(x);", radix);
  out.close_block();
}

double butterfly_cost(int radix)
{
  double cost = 0;
  for (int prime = 2; radix > 1; ++prime)
    for (; radix % prime == 0; radix /= prime)
      cost += prime == 2 ? 2.6 : prime + 2;
  return cost;
}

} // namespace vsip::impl::codegen::fft
