// Prints a hash of the bits of each of several results that are large enough to share out.

#include <vsip/dda.hpp>
#include <vsip/initfin.hpp>
#include <vsip/math.hpp>
#include <vsip/random.hpp>
#include <vsip/signal.hpp>

#include <iostream>
#include <string_view>

using namespace vsip;
using Cfloat = complex<float>;

namespace
{

template <typename View>
void print_digest(View const& view)
{
  dda::Data<typename View::block_type, dda::in> const data(view.block());
  std::cout << std::hash<std::string_view>()(
                   {reinterpret_cast<char const*>(data.ptr()), view.size() * sizeof(Cfloat)})
            << '\n';
}

} // namespace

int main()
try
{
  vsipl const library;
  length_type const n = 405;
  Domain<2> const square(n, n);
  Rand<Cfloat> random(1);
  Matrix<Cfloat> const image = random.randu(n, n);
  Vector<Cfloat> const signal = random.randu(n * n);
  Matrix<Cfloat> matrix(n, n);
  Vector<Cfloat> vector(n * n);

  print_digest(Fft<const_Vector, Cfloat, Cfloat, fft_fwd, by_reference>(n * n, 1)(signal, vector));
  print_digest(Fftm<Cfloat, Cfloat, col, fft_inv, by_reference>(square, 1)(image, matrix));
  Fftm<Cfloat, Cfloat, row, fft_fwd, by_reference> const forward(square, 1);
  print_digest(forward(image, matrix));
  forward(image, matrix);
  matrix *= image;
  print_digest(Fftm<Cfloat, Cfloat, row, fft_inv, by_reference>(square, 1)(matrix));
  for (length_type const taps : {16, 200})
  {
    Fir<Cfloat>(random.randu(taps), n * n)(signal, vector);
    print_digest(vector);
  }
  Convolution<const_Matrix, nonsym, support_same, Cfloat>(random.randu(5, 5), square)(image,
                                                                                      matrix);
  print_digest(matrix);
  matrix = prod(image, image);
  print_digest(matrix);
}
catch (std::exception const& error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
