#include "codegen/fft/pipeline.hpp"

#include "codegen/fft/butterflies.hpp"
#include "codegen/fft/factors.hpp"
#include "codegen/fft/tables.hpp"
#include "codegen/primitives.hpp"
#include "ir/types.hpp"
#include "support/cache.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <list>

namespace vsip::impl::codegen::fft
{
namespace
{

/// One kernel, but for the number of lines. Its template points into it, so it stays in place.
struct Recipe
{
  std::string generated;
  std::string_view generated_view;
  Kernel_template kernel_template{};
  std::int64_t group_size = 0;
  std::int64_t max_registers = 0;
  std::int64_t subtransforms_per_group = 0;
  std::int64_t subtransforms_per_line = 0;
  unsigned stages = 0;
  std::vector<Argument> tables;
};

struct Schedule
{
  std::list<Recipe> kernels;
  /// The values that each line has in scratch memory.
  std::int64_t scratch_values = 0;
};

constexpr std::size_t most_schedules = 1024;
constinit std::atomic<std::uint64_t> last_serial = 0;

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
    schedule_.scratch_values = pipeline.length / rows_ * rows_kept_;
  }

  Schedule run() &&
  {
    bool backwards = pipeline_.symmetry == Pipeline::Symmetry::real_output;
    factor_ = backwards ? last_factor() : 0;
    for (auto const& callback : pipeline_.callbacks)
    {
      if (callback.name.empty())
        break;
      if (&callback != &pipeline_.callbacks.front())
        add_transform(std::exchange(backwards, !backwards));
      add_callback(callback, backwards);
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

  std::string end_pass(bool frequency_side) const
  {
    return fmt::format("PASS{}", frequency_side ? group().passes.size() - 1 : 0);
  }

  void add_callback(Callback const& callback, bool frequency_side)
  {
    auto const pass = end_pass(frequency_side);
    if (!callback.before.empty())
      steps_.push_back(fmt::format("{}({})", callback.before, pass));
    callbacks_.insert(callback.name);
    steps_.push_back(fmt::format("CALLBACK{}({}, {})", callback.has_edges ? "_WITH_EDGES" : "",
                                 callback.name, pass));
    if (!callback.after.empty())
      steps_.push_back(fmt::format("{}({})", callback.after, pass));
    stages_ |= callback.stages;
  }

  void add_transform(bool backwards)
  {
    add_passes(backwards);
    while (factor_ != (backwards ? 0 : last_factor()))
    {
      steps_.push_back(fmt::format("STORE({})", end_pass(!backwards)));
      end_kernel();
      factor_ = backwards ? factor_ - 1 : factor_ + 1;
      steps_.push_back(fmt::format("LOAD({})", end_pass(backwards)));
      add_passes(backwards);
    }
  }

  void add_passes(bool backwards)
  {
    std::vector<std::string> steps;
    for (std::size_t s = 0; s != group().passes.size(); ++s)
    {
      if (s != 0)
        steps.push_back(fmt::format("EXCHANGE(PASS{}, PASS{}, {})", s - 1, s, backwards));
      steps.push_back(fmt::format("RUN(PASS{}, {}, {})", s, transforms_, backwards));
    }
    if (factor_ != last_factor())
      steps.push_back(fmt::format("TURN({}, {})", end_pass(true), transforms_));
    if (backwards)
      std::ranges::reverse(steps);
    steps_.insert(steps_.end(), steps.begin(), steps.end());
    ++transforms_;
  }

  std::string generate(Twiddles const& twiddles) const
  {
    int pitch = 1;
    for (auto const& pass : group().passes)
      pitch = std::max(pitch, pass.pitch);

    Source out;
    for (auto const& [name, value] : std::initializer_list<Constant>{
             {"SIZE", pipeline_.length},
             {"BEFORE", before()},
             {"LENGTH", group().length},
             {"STRIDE", stride()},
             {"ROWS", rows_},
             {"ROWS_KEPT", rows_kept_},
             {"INTERLEAVED", factors_.interleaved},
             {"ITEMS", group().items},
             {"SUBTRANSFORMS", group().subtransforms},
             {"POINTS", group().points()},
             {"PARTS", group().parts},
             {"HALVES", group().halves},
             {"SHARED_VALUES", std::int64_t{group().subtransforms} * pitch}})
      out.line("#define {} {}", name, value);

    std::set<int> radices;
    for (std::size_t s = 0; auto const& pass : group().passes)
    {
      out.line("#define PASS{} ((Pass){{{}, {}, {}, {}, {}, {}}})", s, pass.radix, pass.span,
               pass.across, twiddles.starts[s], pass.gap, pass.pitch);
      radices.insert(pass.radix);
      ++s;
    }
    for (auto const name : callbacks_)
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
    kernel.kernel_template = {"fft",
                              {&files::rotations, &kernel.generated_view, &files::fft_passes,
                               &files::callback, pipeline_.files[0], pipeline_.files[1],
                               pipeline_.files[2], &files::fft_subtransforms, pipeline_.guard,
                               &files::fft},
                              true,
                              ++last_serial};
    kernel.group_size = group().size();
    // For a lone transform, the compiler takes few registers unasked.
    if (transforms_ > 1)
      kernel.max_registers = group().max_registers(limits_);
    kernel.subtransforms_per_group = group().subtransforms;
    kernel.subtransforms_per_line =
        pipeline_.length / rows_ * (factor_ == 0 ? rows_ : rows_kept_) / group().length;
    kernel.stages = std::exchange(stages_, 0);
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
    callbacks_.clear();
  }

  Pipeline const& pipeline_;
  Device_limits const& limits_;
  Factors factors_;
  std::int64_t rows_ = 1;
  std::int64_t rows_kept_ = 1;
  Schedule schedule_;

  // The kernel in the making.
  std::size_t factor_ = 0;
  int transforms_ = 0;
  unsigned stages_ = 0;
  std::vector<std::string> steps_;
  std::set<std::string_view> callbacks_;
};

} // namespace

void add_kernels(Plan& plan, Pipeline const& pipeline, std::int64_t lines,
                 Kernel_plan const& common, Device_limits const& limits)
{
  auto& schedules =
      once([] { return Cache<std::pair<Pipeline, Device_limits>, Schedule>(most_schedules); });
  auto const owner =
      schedules.find({pipeline, limits}, [&] { return Scheduler(pipeline, limits).run(); });
  plan.templates.push_back(owner);
  auto const& schedule = *owner;
  std::optional<Argument> scratch;
  if (schedule.kernels.size() > 1)
    scratch = {{"scratch"}, plan.add_scratch(pipeline.type, lines * schedule.scratch_values)};

  for (auto const& recipe : schedule.kernels)
  {
    auto& kernel = plan.kernels.emplace_back(common);
    kernel.kernel_template = &recipe.kernel_template;
    kernel.type = pipeline.type;
    kernel.group_size = recipe.group_size;
    kernel.groups = ceil_div(lines * recipe.subtransforms_per_line, recipe.subtransforms_per_group);
    kernel.stages = recipe.stages;
    kernel.max_registers = recipe.max_registers;
    kernel.wide_index |= lines * pipeline.length > narrow_index_limit;
    kernel.arguments.push_back({{"lines"}, Argument::Index{lines}});
    kernel.arguments.insert(kernel.arguments.end(), recipe.tables.begin(), recipe.tables.end());
    if (scratch)
      kernel.arguments.push_back(*scratch);
  }
}

} // namespace vsip::impl::codegen::fft
