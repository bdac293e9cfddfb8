#include "codegen/fft/pipeline.hpp"

#include "codegen/cores.hpp"
#include "codegen/fft/butterflies.hpp"
#include "codegen/fft/factors.hpp"
#include "codegen/fft/tables.hpp"
#include "core/memo.hpp"
#include "core/types.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <list>

namespace vsip::impl::codegen::fft
{
namespace
{

/// One kernel, but for the number of lines. Its skeleton points into it, so it stays in place.
struct Recipe
{
  std::string generated;
  std::string_view generated_view;
  Skeleton skeleton{};
  std::int64_t group_size = 0;
  std::int64_t max_registers = 0;
  std::int64_t strands_per_group = 0;
  std::int64_t strands_per_line = 0;
  unsigned passes = 0;
  std::vector<Argument> tables;
};

struct Schedule
{
  std::list<Recipe> kernels;
  /// The values that each line has in scratch memory.
  std::int64_t complex_values = 0;
  std::int64_t real_values = 0;
};

/// Walks a pipeline's transforms factor by factor, and ends a kernel wherever the factor changes.
class Scheduler
{
public:
  Scheduler(Pipeline const& pipeline, Device_limits const& limits)
    : pipeline_(pipeline), limits_(limits),
      factors_(best_factors(pipeline.type, pipeline.length, pipeline.sides, limits).value())
  {
    for (auto& group : factors_.groups)
      lay_out_exchanges(group, limits);
    if (last_factor() == 0)
      return;
    rows_ = factors_.groups.front().length;
    bool const is_real = pipeline.symmetry != Pipeline::Symmetry::none;
    rows_kept_ = is_real ? rows_ / 2 + 1 : rows_;
    real_rows_ = is_real ? 2 - rows_ % 2 : 0;
    schedule_.complex_values = pipeline.length / rows_ * (rows_kept_ - real_rows_);
    schedule_.real_values = pipeline.length / rows_ * real_rows_;
  }

  Schedule run() &&
  {
    bool backwards = pipeline_.symmetry == Pipeline::Symmetry::real_output;
    factor_ = backwards ? last_factor() : 0;
    for (auto const& junction : pipeline_.junctions)
    {
      if (junction.name.empty())
        break;
      if (&junction != &pipeline_.junctions.front())
        add_transform(std::exchange(backwards, !backwards));
      add_junction(junction, backwards);
    }
    end_kernel();
    return std::move(schedule_);
  }

private:
  Group const& group() const { return factors_.groups[factor_]; }
  std::size_t last_factor() const { return factors_.groups.size() - 1; }

  std::int64_t before() const
  {
    std::int64_t product = 1;
    for (std::size_t f = 0; f != factor_; ++f)
      product *= factors_.groups[f].length;
    return product;
  }

  std::int64_t stride() const { return pipeline_.length / before() / group().length; }

  std::string end_stage(bool frequency_side) const
  {
    return fmt::format("STAGE{}", frequency_side ? group().stages.size() - 1 : 0);
  }

  void add_junction(Junction const& junction, bool frequency_side)
  {
    auto const stage = end_stage(frequency_side);
    if (!junction.before.empty())
      steps_.push_back(fmt::format("{}({})", junction.before, stage));
    junctions_.insert(junction.name);
    steps_.push_back(fmt::format("JUNCTION{}({}, {})", junction.has_edges ? "_WITH_EDGES" : "",
                                 junction.name, stage));
    if (!junction.after.empty())
      steps_.push_back(fmt::format("{}({})", junction.after, stage));
    passes_ |= junction.passes;
  }

  void add_transform(bool backwards)
  {
    add_stages(backwards);
    while (factor_ != (backwards ? 0 : last_factor()))
    {
      steps_.push_back(fmt::format("STORE({}, {})", end_stage(!backwards), backwards));
      end_kernel();
      factor_ = backwards ? factor_ - 1 : factor_ + 1;
      steps_.push_back(fmt::format("LOAD({}, {})", end_stage(backwards), backwards));
      add_stages(backwards);
    }
  }

  void add_stages(bool backwards)
  {
    std::vector<std::string> steps;
    for (std::size_t s = 0; s != group().stages.size(); ++s)
    {
      if (s != 0)
        steps.push_back(fmt::format("EXCHANGE(STAGE{}, STAGE{}, {})", s - 1, s, backwards));
      steps.push_back(fmt::format("RUN(STAGE{}, {}, {})", s, transforms_, backwards));
    }
    if (factor_ != last_factor())
      steps.push_back(fmt::format("TURN({}, {})", end_stage(true), transforms_));
    if (backwards)
      std::ranges::reverse(steps);
    steps_.insert(steps_.end(), steps.begin(), steps.end());
    ++transforms_;
  }

  std::string generate(Twiddles const& twiddles) const
  {
    int pitch = 1;
    for (auto const& stage : group().stages)
      pitch = std::max(pitch, stage.pitch);

    Source out;
    for (auto const& [name, value] :
         std::initializer_list<Constant>{{"SIZE", pipeline_.length},
                                         {"BEFORE", before()},
                                         {"LENGTH", group().length},
                                         {"STRIDE", stride()},
                                         {"ROWS", rows_},
                                         {"ROWS_KEPT", rows_kept_},
                                         {"REAL_ROWS", real_rows_},
                                         {"INTERLEAVED", factors_.interleaved},
                                         {"ITEMS", group().items},
                                         {"STRANDS", group().strands},
                                         {"POINTS", group().points()},
                                         {"PARTS", group().parts},
                                         {"HALVES", group().halves},
                                         {"SHARED_VALUES", std::int64_t{group().strands} * pitch}})
      out.line("#define {} {}", name, value);

    std::set<int> radices;
    for (std::size_t s = 0; auto const& stage : group().stages)
    {
      out.line("#define STAGE{} ((Stage){{{}, {}, {}, {}, {}, {}}})", s, stage.radix, stage.span,
               stage.across, twiddles.starts[s], stage.gap, stage.pitch);
      radices.insert(stage.radix);
      ++s;
    }
    for (auto const name : junctions_)
      out.line("#define WITH_{}", name);
    out.line("#define STEPS \\\n  {}\n", fmt::join(steps_, " \\\n  "));
    emit_butterflies(out, radices);
    return out.take();
  }

  void end_kernel()
  {
    auto const twiddles = twiddles_of(group());
    auto& kernel = schedule_.kernels.emplace_back();
    kernel.generated_view = kernel.generated = generate(twiddles);
    kernel.skeleton = {"fft",
                       {&files::rotations, &kernel.generated_view, &files::fft_stages,
                        &files::junction, pipeline_.files[0], pipeline_.files[1],
                        pipeline_.files[2], &files::fft_strands, &files::fft_real_rows,
                        pipeline_.guard, &files::fft}};
    kernel.group_size = group().size();
    // For a lone transform, the compiler takes few registers unasked.
    if (transforms_ > 1)
      kernel.max_registers = group().max_registers(limits_);
    kernel.strands_per_group = group().strands;
    kernel.strands_per_line =
        pipeline_.length / rows_ * (factor_ == 0 ? rows_ : rows_kept_) / group().length;
    kernel.passes = std::exchange(passes_, 0);
    for (int n = 0; n != transforms_; ++n)
    {
      kernel.tables.push_back(
          {{"twiddles", n}, Argument::Buffer{twiddles.table, pipeline_.type, false}});
      if (factor_ != last_factor())
        kernel.tables.push_back(
            {{"turns", n}, Argument::Buffer{turns_of(group(), stride()), pipeline_.type, false}});
    }
    transforms_ = 0;
    steps_.clear();
    junctions_.clear();
  }

  Pipeline const& pipeline_;
  Device_limits const& limits_;
  Factors factors_;
  std::int64_t rows_ = 1;
  std::int64_t rows_kept_ = 1;
  std::int64_t real_rows_ = 0;
  Schedule schedule_;

  // The kernel in the making.
  std::size_t factor_ = 0;
  int transforms_ = 0;
  unsigned passes_ = 0;
  std::vector<std::string> steps_;
  std::set<std::string_view> junctions_;
};

} // namespace

void add_kernels(Plan& plan, Pipeline const& pipeline, Lines lines, Kernel_plan const& common,
                 Device_limits const& limits)
{
  auto const& schedule =
      remembered(std::pair(pipeline, limits), [&] { return Scheduler(pipeline, limits).run(); });
  bool const has_scratch = schedule.kernels.size() > 1;
  auto const turn = has_scratch ? lines.most_in_scratch : lines.count;
  small_vector<Argument, 2> scratch;
  if (has_scratch)
    scratch.push_back(
        {{"scratch"}, plan.add_scratch(pipeline.type, turn * schedule.complex_values)});
  if (schedule.real_values != 0)
    scratch.push_back(
        {{"real_rows"}, plan.add_scratch(real_type(pipeline.type), turn * schedule.real_values)});

  for (std::int64_t first = 0; first < lines.count; first += turn)
    for (auto const count = std::min(turn, lines.count - first);
         auto const& recipe : schedule.kernels)
    {
      auto& kernel = plan.kernels.emplace_back(common);
      kernel.skeleton = &recipe.skeleton;
      kernel.type = pipeline.type;
      kernel.group_size = recipe.group_size;
      kernel.groups = ceil_div(count * recipe.strands_per_line, recipe.strands_per_group);
      kernel.passes = recipe.passes;
      kernel.max_registers = recipe.max_registers;
      kernel.wide_index |= lines.count * pipeline.length > narrow_index_limit;
      kernel.arguments.push_back({{"lines"}, Argument::Index{count}});
      if (has_scratch)
        kernel.arguments.push_back({{"first_line"}, Argument::Index{first}});
      kernel.arguments.insert(kernel.arguments.end(), recipe.tables.begin(), recipe.tables.end());
      kernel.arguments.insert(kernel.arguments.end(), scratch.begin(), scratch.end());
    }
}

} // namespace vsip::impl::codegen::fft
