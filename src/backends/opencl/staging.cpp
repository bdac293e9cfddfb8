#include "backends/opencl/staging.hpp"

#include "core/arrange.hpp"
#include "core/postfix.hpp"
#include "core/types.hpp"

namespace vsip::impl::opencl
{
namespace
{

/// A pass that reads the library's result from memory.
Pass reading(Operand const& result, Pass pass)
{
  pass.nodes.front() = {Op::load, result.type, 0, {static_cast<int>(pass.loads.size())}};
  pass.loads.push_back(result);
  return pass;
}

/// A pass that leaves the library's input in memory.
Pass feeding(Operand const& input, Pass pass)
{
  auto value = std::exchange(pass.feed, std::nullopt).value();
  if (pass.nodes[value].type != input.type)
    value = pass.add({Op::cast, input.type, 1, {value}});
  pass.stores.push_back({input, value});
  return pass;
}

/// A real signal is the real part of the inverse transform of its one-sided spectrum: zeros above
/// Nyquist, and twice the value at each frequency that has a mirror image.
Pass one_sided(Pass pass, Fft_core const& fft)
{
  Operand frequency{nullptr, Type::i64};
  frequency.stride[pass.shape.rank - 1] = 1;
  auto const is_at = [&](std::int64_t bin) {
    return pass.add(
        {Op::eq, Type::boolean, 2, {pass.load(frequency), pass.constant(Scalar::of(bin))}});
  };
  auto const has_no_mirror = pass.add(
      {Op::lor, Type::boolean, 2, {is_at(0), is_at(fft.length % 2 == 0 ? fft.length / 2 : 0)}});
  auto const value = pass.feed.value();
  auto const real =
      pass.add({Op::cast, fft.type, 1, {pass.add({Op::real, real_type(fft.type), 1, {value}})}});
  auto const twice = pass.add({Op::add, fft.type, 2, {value, value}});
  pass.feed = pass.add({Op::select, fft.type, 3, {has_no_mirror, real, twice}});
  return pass;
}

Operand real_parts(Operand operand)
{
  operand.type = real_type(operand.type);
  for (auto& stride : operand.stride)
    stride *= 2;
  return operand;
}

Operand packed_in(Staged_task::Scratch& scratch, Type type, Shape const& shape)
{
  scratch.needed_bytes = shape.count() * size_of(type);
  return packed_operand(&scratch, type, shape);
}

} // namespace

void Staged_task::add_map(Pass pass) { arrange(maps.emplace_back(Task{{std::move(pass)}})); }

Staged_task::Staged_task(Task const& task, Fft_core const& fft)
{
  auto lines = task.shape();
  lines.size[lines.rank - 1] = fft.length;
  auto const to = packed_in(input, fft.type, lines);
  auto const from = packed_in(output, fft.type, lines);

  if (fft.kind == Fft_core::Kind::real_inverse)
  {
    add_map(feeding(to, input_pass(Postfix(Scalar{fft.type}).over(lines))));
    add_map(feeding(to, one_sided(task.passes.front(), fft)));
    add_map(reading(real_parts(from), task.passes.back()));
    return;
  }
  add_map(feeding(to, task.passes.front()));
  if (task.cores.size() == 2)
    add_map(feeding(to, reading(from, task.passes[1])));
  add_map(reading(from, task.passes.back()));
}

Staged_task::Staged_task(Task const& task, Matrix_product const& product)
{
  auto const type = product.left.operand.type;
  auto const pack = [&](Region const& factor, Scratch& scratch) {
    add_map(feeding(packed_in(scratch, type, factor.shape),
                    input_pass(Postfix(factor.operand).over(factor.shape))));
  };
  pack(product.left, input);
  pack(product.right, second_input);
  auto const& last = task.passes.back();
  add_map(reading(packed_in(output, type, last.shape), last));
}

void Staged_task::allocate(Buffer_pool& pool)
{
  for (auto* scratch : {&input, &second_input, &output})
    if (scratch->needed_bytes != 0)
      scratch->device_memory = pool.borrow(scratch->needed_bytes);
}

std::vector<Launcher::Launch> Staged_task::build(Launcher& launcher) const
{
  std::vector<Launcher::Launch> launches;
  launches.reserve(maps.size());
  for (auto const& map : maps)
    launches.push_back(launcher.build(map));
  return launches;
}

} // namespace vsip::impl::opencl
