#include "backends/opencl/staging.hpp"

#include "core/arrange.hpp"
#include "core/types.hpp"

namespace vsip::impl::opencl
{
namespace
{

/// Zeroes the imaginary parts at zero frequency and at Nyquist. Our other engines ignore them, but
/// clFFT transforms two lines as one, and would leak them into the neighbouring line.
Task make_hermitian(Storage& spectra, Fft_core const& fft, std::int64_t lines)
{
  auto const nyquist = fft.length / 2;
  Shape const ends{2, {lines, fft.length % 2 == 0 ? 2 : 1}};
  Operand const imaginary{&spectra, real_type(fft.type), 1, {2 * (nyquist + 1), 2 * nyquist}};
  auto const zero = Token::of(is_double(fft.type) ? Scalar::of(0.0) : Scalar::of(0.F));
  return map_task(imaginary, {ends, {&zero, 1}});
}

} // namespace

Staged_task::Staged_task(Task const& task)
{
  auto const& fft = *task.core<Fft_core>();
  bytes_ = line_count(task.shape()) * fft.length * size_of(fft.type);

  for (auto pass : task.passes)
  {
    if (auto& first = pass.nodes.front(); first.op == Op::core_output)
    {
      first = {Op::load, first.type, 0, {static_cast<int>(pass.loads.size())}};
      pass.loads.push_back(packed_operand(&output, first.type, pass.shape));
    }
    if (auto const feed = std::exchange(pass.feed, std::nullopt))
      pass.stores.push_back({packed_operand(&input, pass.nodes[*feed].type, pass.shape), *feed});
    arrange(maps.emplace_back(Task{{std::move(pass)}}));
  }
  if (fft.kind == Fft_core::Kind::real_inverse)
    arrange(*maps.insert(maps.begin() + 1, make_hermitian(input, fft, line_count(task.shape()))));
}

void Staged_task::allocate(Buffer_pool& pool)
{
  input.device_memory = pool.borrow(bytes_);
  output.device_memory = pool.borrow(bytes_);
}

} // namespace vsip::impl::opencl
