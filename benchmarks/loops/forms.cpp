#include "loops/forms.hpp"

#include "measure/plain.hpp"

#include <vsip/dda.hpp>
#include <vsip/math.hpp>
#include <vsip/signal.hpp>

namespace loops
{
namespace
{

using namespace vsip;

using Complex = cscalar_f;
using Forward = Fft<const_Vector, Complex, Complex, fft_fwd, by_reference>;
using Inverse = Fft<const_Vector, Complex, Complex, fft_inv, by_reference>;

constexpr length_type fir_taps = 32;

template <typename T>
Vector<T> random_vector(unsigned stream, length_type length)
{
  auto const values = measure::plain::random<T>(stream, length);
  Vector<T> v(length);
  for (index_type i = 0; i != length; ++i)
    v.put(i, values.template as<T>()[i]);
  return v;
}

template <typename View>
std::size_t floats_in(View const& view)
{
  return view.size() * sizeof(typename View::value_type) / sizeof(float);
}

template <typename Input, typename Output>
Program program_of(Input input, Output output, std::function<void()> loop)
{
  return {std::move(loop),
          [=](auto const& write) {
            dda::Data<typename Input::block_type, dda::out> data(input.block());
            write({reinterpret_cast<float*>(data.ptr()), floats_in(input)});
          },
          [=](auto const& read) {
            dda::Data<typename Output::block_type, dda::in> data(output.block());
            read({reinterpret_cast<float const*>(data.ptr()), floats_in(output)});
          }};
}

Program rows_through_scratch(Size size)
{
  Matrix<Complex> x(size.rows, size.columns), y(size.rows, size.columns);
  Vector<Complex> line(size.columns);
  auto const h = random_vector<Complex>(1, size.columns);
  Forward const fft(size.columns, 1);
  Inverse const ifft(size.columns, 1.F / size.columns);
  return program_of(x, y, [=]() mutable {
    for (index_type r = 0; r != size.rows; ++r)
    {
      fft(x.row(r), line);
      line *= h;
      ifft(line, y.row(r));
    }
  });
}

Program loop_for_each_step(Size size)
{
  Matrix<Complex> x(size.rows, size.columns), y(size.rows, size.columns);
  auto const h = random_vector<Complex>(1, size.columns);
  Forward const fft(size.columns, 1);
  Inverse const ifft(size.columns, 1.F / size.columns);
  return program_of(x, y, [=]() mutable {
    for (index_type r = 0; r != size.rows; ++r)
      fft(x.row(r), y.row(r));
    for (index_type r = 0; r != size.rows; ++r)
      y.row(r) *= h;
    for (index_type r = 0; r != size.rows; ++r)
      ifft(y.row(r));
  });
}

Program columns_through_scratch(Size size)
{
  Matrix<Complex> x(size.rows, size.columns);
  Matrix<float> power(size.rows, size.columns);
  Vector<Complex> column(size.rows);
  auto const window = random_vector<float>(1, size.rows);
  Forward const fft(size.rows, 1);
  return program_of(x, power, [=]() mutable {
    for (index_type c = 0; c != size.columns; ++c)
    {
      column = window * x.col(c);
      fft(column);
      power.col(c) = magsq(column);
    }
  });
}

template <obj_state Continuity>
Program one_filter(Size size)
{
  Matrix<Complex> x(size.rows, size.columns), y(size.rows, size.columns);
  Fir<Complex, nonsym, Continuity> fir(random_vector<Complex>(1, fir_taps), size.columns);
  return program_of(x, y, [=]() mutable {
    for (index_type r = 0; r != size.rows; ++r)
      fir(x.row(r), y.row(r));
  });
}

Program filter_bank(Size size)
{
  Matrix<Complex> x(size.rows, size.columns), y(size.rows, size.columns);
  auto const taps = random_vector<Complex>(1, size.rows * fir_taps);
  std::vector<Fir<Complex>> firs;
  firs.reserve(size.rows);
  for (index_type r = 0; r != size.rows; ++r)
    firs.emplace_back(taps(Domain<1>(r * fir_taps, 1, fir_taps)), size.columns);
  return program_of(x, y, [=]() mutable {
    for (index_type r = 0; r != size.rows; ++r)
      firs[r](x.row(r), y.row(r));
  });
}

Program range_lines(Size size)
{
  constexpr length_type taps = 8;
  Domain<1> const head(size.columns * 3 / 4);
  Domain<1> const tail(head.size(), 1, size.columns - head.size());
  Domain<1> const gate(size.columns / 8, 1, head.size() + taps - 1);
  Matrix<Complex> x(size.rows, size.columns), y(size.rows, size.columns);
  Vector<Complex> part(gate.size()), line(size.columns);
  using Filter = Convolution<const_Vector, nonsym, support_min, float>;
  Filter const in_phase(random_vector<float>(1, taps), gate.size());
  Filter const quadrature(random_vector<float>(2, taps), gate.size());
  auto const taper = random_vector<float>(3, head.size());
  auto const gain = random_vector<float>(4, size.columns);
  Forward const fft(size.columns, 1);
  return program_of(x, y, [=]() mutable {
    for (index_type r = 0; r != size.rows; ++r)
    {
      part = x.row(r)(gate);
      in_phase(part.real(), line(head).real());
      quadrature(part.imag(), line(head).imag());
      line(head) *= taper;
      line(tail) = Complex();
      fft(line);
      line *= gain;
      y.row(r) = line;
    }
  });
}

Program azimuth_lines(Size size)
{
  constexpr length_type kernels = 8;
  Domain<1> const late_half(size.rows / 2, 1, size.rows / 2);
  Matrix<Complex> x(size.rows, size.columns), image(late_half.size(), size.columns);
  Matrix<Complex> table(kernels, size.rows);
  for (unsigned k = 0; k != kernels; ++k)
    table.row(k) = random_vector<Complex>(1 + k, size.rows);
  Vector<Complex> column(size.rows), back(size.rows);
  Forward const fft(size.rows, 1);
  Inverse const ifft(size.rows, 1.F / size.rows);
  return program_of(x, image, [=]() mutable {
    for (index_type c = 0; c != size.columns; ++c)
    {
      fft(x.col(c), column);
      column *= table.row(c * kernels / size.columns);
      ifft(column, back);
      image.col(c) = back(late_half);
    }
  });
}

Program running_sum(Size size)
{
  Matrix<float> p(size.rows, size.columns), mean(size.rows, size.columns - 15);
  Vector<float> sum(size.rows);
  return program_of(p, mean, [=]() mutable {
    sum = 0.F;
    for (index_type c = 0; c != 15; ++c)
      sum += p.col(c);
    for (index_type c = 0; c + 15 != size.columns; ++c)
    {
      sum += p.col(c + 15);
      mean.col(c) = sum / 16.F;
      sum -= p.col(c);
    }
  });
}

Program accumulation(Size size)
{
  Matrix<Complex> x(size.rows, size.columns);
  Vector<float> total(size.columns);
  return program_of(x, total, [=]() mutable {
    total = 0.F;
    for (index_type r = 0; r != size.rows; ++r)
      total += magsq(x.row(r));
  });
}

Program beamforming(Size size)
{
  constexpr length_type beams = 12;
  constexpr length_type elements = 16;
  auto const length = size.rows * size.columns / elements;
  Matrix<Complex> snapshots(elements, length), out(beams, length);
  std::array<std::array<Complex, elements>, beams> w;
  for (unsigned b = 0; b != beams; ++b)
    std::copy_n(measure::plain::random<Complex>(1 + b, elements).as<Complex>(), elements,
                w[b].begin());
  return program_of(snapshots, out, [=]() mutable {
    for (index_type b = 0; b != beams; ++b)
    {
      out.row(b) = Complex();
      for (index_type e = 0; e != elements; ++e)
        out.row(b) += w[b][e] * snapshots.row(e);
    }
  });
}

Program value_on_the_host(Size size)
{
  Matrix<Complex> x(size.rows, size.columns), y(size.rows, size.columns);
  return program_of(x, y, [=]() mutable {
    for (index_type r = 0; r != size.rows; ++r)
      y.row(r) = x.row(r) - meanval(x.row(r));
  });
}

Program single_elements(Size size)
{
  Matrix<Complex> y(size.rows, size.columns);
  Matrix<float> power(size.rows, size.columns);
  return program_of(y, power, [=]() mutable {
    for (index_type r = 0; r != size.rows; ++r)
      for (index_type c = 0; c != size.columns; ++c)
        power.put(r, c, norm(y.get(r, c)));
  });
}

} // namespace

std::vector<Form> forms()
{
  return {{"1", "rows through scratch", rows_through_scratch, 3},
          {"1c", "the same in C", moved_views_in_c, 3},
          {"1v", "in C, with new views", new_views_in_c, 3},
          {"2", "a loop for each step", loop_for_each_step},
          {"3", "columns", columns_through_scratch},
          {"4", "one Fir", one_filter<state_no_save>},
          {"4s", "one Fir with state", one_filter<state_save>},
          {"4b", "a Fir for each row", filter_bank},
          {"5", "range lines", range_lines},
          {"6", "azimuth lines", azimuth_lines},
          {"7", "running sum", running_sum},
          {"8", "accumulation", accumulation},
          {"9", "nested, with scalars", beamforming},
          {"10", "a value on the host", value_on_the_host},
          {"11", "elements", single_elements}};
}

} // namespace loops
