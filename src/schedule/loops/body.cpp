#include "schedule/loops/body.hpp"

#include "ir/postfix.hpp"

namespace vsip::impl::loops
{

std::pair<std::byte*, Operand> Workspace::table(Type type, int iterations)
{
  constexpr std::int64_t alignment = sizeof(Value_bytes);
  auto const size = ceil_div(iterations * size_of(type), alignment) * alignment;
  if (tables.empty() || tables.back().bytes.size() + size > tables.back().storage->bytes())
    tables.push_back({temporary(std::max(table_capacity, size))});
  auto& [storage, bytes] = tables.back();
  auto const start = std::ssize(bytes);
  bytes.resize(start + size);
  return {bytes.data() + start, {storage, type, start / size_of(type), {1}}};
}

Region Touch::lines(std::int64_t first, std::int64_t count) const
{
  auto region = line;
  region.operand.offset += first * step();
  region.shape.size[0] = count;
  return region;
}

std::vector<Touch> touches_of(Body& body)
{
  std::vector<Touch> all;
  for (int number = 0; auto& [call, task] : body.statements)
  {
    auto const first = std::ssize(all);
    auto const add = [&](Operand& operand, Shape line, bool writes) {
      line.size[0] = 1;
      if (operand.storage)
        all.push_back({number, &operand.storage, &operand, {operand, line}, writes});
    };
    for_each_stage(task, [&](Stage& stage, int) {
      for (auto& load : stage.loads)
        add(load, stage.shape, false);
      for (auto& store : stage.stores)
        add(store.target, stage.shape, true);
    });
    if (task.first_as<primitive::Fir>())
      for (auto& fir = std::get<primitive::Fir>(task.primitives.front());
           auto** whole : {&fir.taps, &fir.history, &fir.next_history})
        if (*whole)
          all.push_back({number, whole, nullptr,
                         with_outer_dimension(reading(*whole, fir.type).region, 1),
                         whole == &fir.next_history});
    std::partition(all.begin() + first, all.end(), [](Touch const& each) { return !each.writes; });
    ++number;
  }
  return all;
}

Region with_outer_dimension(Region region, std::int64_t size)
{
  std::shift_right(region.operand.stride.begin(), region.operand.stride.end(), 1);
  std::shift_right(region.shape.size.begin(), region.shape.size.end(), 1);
  region.operand.stride[0] = 0;
  region.shape.size[0] = size;
  ++region.shape.rank;
  return region;
}

void set_iterations(Task& task, std::int64_t iterations)
{
  for_each_stage(task, [&](Stage& stage, int) { stage.shape.size[0] = iterations; });
}

Region without_broadcasts(Region region)
{
  for (int d = 1; d != region.shape.rank; ++d)
    if (region.operand.stride[d] == 0)
      region.shape.size[d] = 1;
  return region;
}

Task copy_task(Operand const& target, Region const& source)
{
  return map_task(target, Postfix(source.operand).over(source.shape));
}

} // namespace vsip::impl::loops
