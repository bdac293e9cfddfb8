#include "random/model.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

namespace test::random
{
namespace
{

struct Illegal
{};

void require(bool is_legal)
{
  if (!is_legal)
    throw Illegal();
}

Values unspecified(int count)
{
  auto const nan = std::numeric_limits<double>::quiet_NaN();
  return tabulate(count, [&](std::size_t) { return Value(nan, nan); });
}

/// std::norm may take a square root first.
double norm_of(Value v) { return v.real() * v.real() + v.imag() * v.imag(); }

/// Calls `visit` with each element of the view, in row-major order.
void for_each_element(auto& block, View const& view, auto const& visit)
{
  auto const shape = view.shape();
  for (int i = 0; i != shape.rows; ++i)
    for (int j = 0; j != shape.columns; ++j)
      visit(block.values[view.position(i, j, block.shape.columns)]);
}

/// By the definition, and not scaled.
Values transformed(Values const& x, Shape const& shape, Along along, bool is_inverse)
{
  if (along == Along::both)
    return transformed(transformed(x, shape, Along::rows, is_inverse), shape, Along::columns,
                       is_inverse);
  auto const n = along == Along::rows ? shape.columns : shape.rows;
  auto const stride = along == Along::rows ? 1 : shape.columns;
  auto const roots = tabulate(n, [&](std::size_t k) {
    return std::polar(1.0, (is_inverse ? 2 : -2) * std::numbers::pi * static_cast<double>(k) / n);
  });
  return tabulate(x.size(), [&](std::size_t at) {
    auto const k = static_cast<int>(at) / stride % n;
    auto const first = static_cast<int>(at) - k * stride;
    Value sum;
    for (int i = 0, turn = 0; i != n; ++i, turn += turn + k < n ? k : k - n)
      sum += x[first + i * stride] * roots[turn];
    return sum;
  });
}

/// A real line's spectrum is kept as its first half. This crops spectra to that, or restores them.
Values resized(Values const& x, Shape const& from, Shape const& to)
{
  return tabulate(to.count(), [&](std::size_t at) {
    auto const i = static_cast<int>(at) / to.columns;
    auto const j = static_cast<int>(at) % to.columns;
    return i >= from.rows      ? std::conj(x[(to.rows - i) * from.columns + j])
           : j >= from.columns ? std::conj(x[i * from.columns + to.columns - j])
                               : x[i * from.columns + j];
  });
}

Values computed(Assign const& s, std::vector<Values> const& in)
{
  auto const columns = static_cast<std::size_t>(s.target.shape().columns);
  auto const rows = static_cast<std::size_t>(s.target.shape().rows);
  auto const swapped = [](std::size_t i, std::size_t n) { return (i + (n + 1) / 2) % n; };
  auto const mean = s.form != Form::centred ? Value()
                                            : std::reduce(in[1].begin(), in[1].end()) /
                                                  static_cast<double>(in[1].size());
  Value sum;
  return tabulate(s.target.shape().count(), [&](std::size_t i) -> Value {
    switch (s.form)
    {
    case Form::fill: return s.b;
    case Form::copy: return in[0][i];
    case Form::affine:
    case Form::functor: return s.a * in[0][i] + s.b;
    case Form::blend: return s.a * in[0][i] + s.b * in[1][i];
    case Form::multiply: return s.a * in[0][i] * in[1][i];
    case Form::accumulate: return in[1][i] + s.a * in[0][i];
    case Form::stencil: return s.a * (in[0][i] + in[1][i] + in[2][i] + in[3][i]);
    case Form::times_rows: return s.a * in[1][i % columns] * in[0][i];
    case Form::times_columns: return s.a * in[1][i / columns] * in[0][i];
    case Form::real_affine: return s.a.real() * in[0][i] + s.b.real();
    case Form::magnitude: return std::sqrt(norm_of(in[0][i]));
    case Form::running_sum: return sum = (i % columns == 0 ? Value() : sum) + s.a * in[0][i];
    case Form::swapped:
      return s.a * in[0][swapped(i / columns, rows) * columns + swapped(i % columns, columns)];
    case Form::centred: return s.a * in[0][i] + mean;
    case Form::product: break;
    }
    return s.a * std::inner_product(in[1].begin(), in[1].end(), &in[0][i * in[1].size()], Value());
  });
}

} // namespace

std::optional<Expectation> Model::run(Action const& action)
{
  try
  {
    std::visit([&](auto const& statement) { apply(statement); }, action);
  }
  catch (Illegal const&)
  {
    return std::nullopt;
  }
  return Expectation{std::exchange(observed_, {}), std::sqrt(greatest_norm_)};
}

std::optional<Shape> Model::shape_of(int block) const
{
  return blocks_[block] ? std::optional(blocks_[block]->shape) : std::nullopt;
}

bool Model::has_user_memory(int block) const
{
  return blocks_[block] && blocks_[block]->has_user_memory;
}

std::optional<Policy> Model::open_policy(int slot) const
{
  return data_[slot] ? std::optional(data_[slot]->policy) : std::nullopt;
}

double Model::peak_of(View const& view) const
{
  double peak = 1;
  if (auto const& block = blocks_[view.block]; block && view.fits(block->shape))
    for_each_element(*block, view, [&](Value value) { peak = std::max(peak, norm_of(value)); });
  return std::sqrt(peak);
}

Model::Elements Model::find(View const& view) const
{
  auto const& block = blocks_[view.block];
  require(block && !block->is_released && view.fits(block->shape));
  return {block, view};
}

Model::Elements Model::all_of(int number, bool is_released) const
{
  auto const& block = blocks_[number];
  require(block && block->has_user_memory && block->is_released == is_released);
  return {block, View::all_of(number, block->shape)};
}

Values Model::read(Elements const& elements)
{
  require(!elements.block->is_released);
  auto const part = elements.view.part;
  Values values;
  values.reserve(elements.view.shape().count());
  for_each_element(*elements.block, elements.view, [&](Value value) {
    values.push_back(part == Part::whole  ? value
                     : part == Part::real ? value.real()
                                          : value.imag());
    require(!std::isnan(norm_of(values.back())));
  });
  return values;
}

void Model::write(Elements const& elements, Values const& values)
{
  auto next = values.begin();
  for_each_element(*elements.block, elements.view, [&](Value& element) {
    auto const value = *next++;
    switch (elements.view.part)
    {
    case Part::whole: element = value; break;
    case Part::real: element.real(value.real()); break;
    case Part::imag: element.imag(value.real()); break;
    }
    greatest_norm_ = std::max(greatest_norm_, norm_of(value));
  });
}

void Model::end_references_to(std::shared_ptr<Block> const& block)
{
  for (auto& reference : references_)
    if (reference && reference->line.block == block)
      reference.reset();
}

void Model::apply(Assign const& s)
{
  auto const target = find(s.target);
  std::vector<Values> inputs;
  inputs.reserve(s.sources.size());
  for (auto const& source : s.sources)
    inputs.push_back(read(find(source)));
  write(target, computed(s, inputs));
}

void Model::apply(Keep const& s) { kept_ = Kept{find(s.x), find(s.y), s.a, s.b}; }

void Model::apply(Assign_kept const& s)
{
  require(kept_ && kept_->x.view.shape() == s.target.shape());
  write(find(s.target), computed({Form::blend, s.target, {}, kept_->a, kept_->b},
                                 {read(kept_->x), read(kept_->y)}));
}

void Model::apply(Transform const& s)
{
  auto const target = find(s.target);
  auto const shape = (s.target.part == Part::whole ? s.source : s.target).shape();
  auto const input = resized(read(find(s.source)), s.source.shape(), shape);
  auto output = transformed(input, shape, s.along, s.is_inverse);
  for (auto& value : output)
    value *= s.scale;
  write(target, resized(output, shape, s.target.shape()));
}

void Model::apply(Convolve const& s)
{
  auto const target = find(s.target);
  auto const shape = s.target.shape();
  auto const spectra = transformed(read(find(s.source)), shape, Along::rows, false);
  auto const products =
      computed({Form::times_rows, s.target, {}, s.scale, {}}, {spectra, read(find(s.weights))});
  write(target, transformed(products, shape, Along::rows, true));
}

Values Model::fir(Design const& design, Filter_state& state, Values const& input)
{
  auto const taps = design.taps();
  auto& samples = state.past;
  samples.resize(design.size - 1);
  samples.insert(samples.end(), input.begin(), input.end());
  samples.resize(design.size - 1 + design.inputs());
  Values output;
  for (; state.phase < design.inputs(); state.phase += design.decimation)
    output.push_back(
        std::inner_product(taps.rbegin(), taps.rend(), &samples[state.phase], Value()));
  state.phase -= design.inputs();
  samples.erase(samples.begin(), samples.begin() + design.inputs());
  return output;
}

Values Model::iir(Design const& design, Filter_state& state, Values samples)
{
  state.past.resize(std::size_t{4} * design.size);
  auto past = state.past.begin();
  for (int section = 0; section != design.size; ++section, past += 4)
  {
    auto const [b0, b1, b2, a1, a2] = design.section(section);
    for (auto& sample : samples)
    {
      auto const output = b0 * sample + b1 * past[0] + b2 * past[1] - a1 * past[2] - a2 * past[3];
      past[1] = std::exchange(past[0], sample);
      past[3] = std::exchange(past[2], output);
      sample = output;
    }
  }
  return samples;
}

void Model::apply(Filter const& s)
{
  auto const target = find(s.target);
  auto const input = read(find(s.source));
  auto& state = filters_[s.design];
  if (s.before == Filter::Before::reset || s.design.kind == Design::Kind::convolution)
    state = {};
  auto const output = s.design.kind == Design::Kind::iir ? iir(s.design, state, input)
                                                         : fir(s.design, state, input);
  write({target.block, s.target.crop(0, 0, Shape::line(std::ssize(output)))}, output);
}

void Model::apply(Reduce const& s)
{
  auto const values = read(find(s.source));
  if (s.finds_peak)
    observed_.assign(2, std::abs(std::ranges::max(values, {}, norm_of)));
  else
    observed_ = {std::reduce(values.begin(), values.end()) / static_cast<double>(values.size())};
}

void Model::apply(Get const& s) { observed_ = read(find(s.line)); }
void Model::apply(Put const& s) { write(find(s.line), noise(s.seed, s.line.columns.count)); }
void Model::apply(Take_reference const& s) { references_[s.slot] = {find(s.line), s.is_const}; }

void Model::apply(Use_reference const& s)
{
  auto const& reference = references_[s.slot];
  require(reference && !(reference->is_const && s.addend));
  auto values = read(reference->line);
  for (auto& value : values)
    value += s.addend.value_or(0);
  write(reference->line, values);
  observed_ = values;
}

void Model::apply(End_references const& s)
{
  require(blocks_[s.block] != nullptr);
  end_references_to(blocks_[s.block]);
}

Model::Data& Model::data_in(int slot)
{
  require(data_[slot].has_value());
  return *data_[slot];
}

void Model::apply(Open_data const& s)
{
  require(!data_[s.slot]);
  Data data{find(s.window), s.policy, {}};
  auto const values = s.policy == Policy::out ? noise(s.seed, s.window.shape().count())
                                              : observed_ = read(data.elements);
  if (s.copies)
    data.copy = values;
  else
    write(data.elements, values);
  data_[s.slot] = std::move(data);
}

void Model::apply(Read_data const& s)
{
  auto& data = data_in(s.slot);
  require(data.policy != Policy::out);
  observed_ = read(data.elements);
  if (data.copy)
    data.copy = observed_;
}

void Model::apply(Write_data const& s)
{
  auto& [elements, policy, copy] = data_in(s.slot);
  require(policy != Policy::in);
  auto const row = elements.view.crop(0, 0, {1, elements.view.shape().columns});
  auto const values = noise(s.seed, row.shape().columns);
  if (!copy)
    return write({elements.block, row}, values);
  std::ranges::copy(values, copy->begin());
  if (s.syncs_out)
    write(elements, *copy);
}

void Model::apply(Close_data const& s)
{
  if (auto const& data = data_in(s.slot); data.copy && data.policy != Policy::in)
    write(data.elements, *data.copy);
  data_[s.slot].reset();
}

void Model::apply(Create const& s)
{
  end_references_to(blocks_[s.block]);
  blocks_[s.block] = std::make_shared<Block>(Block{
      s.shape, s.initial ? Values(s.shape.count(), *s.initial) : unspecified(s.shape.count())});
}

void Model::apply(Bind const& s)
{
  Block bound{s.shape, noise(s.seed, s.shape.count()), true, true};
  auto& block = blocks_[s.block];
  end_references_to(block);
  // New sizes cut off the old subviews, whose block stays released.
  if (s.creates || all_of(s.block, true).block->shape != s.shape)
    block = std::make_shared<Block>();
  *block = std::move(bound);
}

void Model::apply(Drop const& s)
{
  require(blocks_[s.block] != nullptr);
  end_references_to(std::exchange(blocks_[s.block], nullptr));
}

void Model::apply(Release const& s)
{
  auto const all = all_of(s.block, false);
  for (auto const& data : data_)
    require(!data || data->elements.block != all.block);
  if (s.update)
    observed_ = read(all);
  else
    write(all, unspecified(all.block->shape.count()));
  end_references_to(all.block);
  all.block->is_released = true;
}

void Model::apply(Refill const& s)
{
  auto const all = all_of(s.block, true);
  write(all, noise(s.seed, all.block->shape.count()));
}

void Model::apply(Admit const& s)
{
  auto const all = all_of(s.block, true);
  if (!s.update)
    write(all, unspecified(all.block->shape.count()));
  all.block->is_released = false;
}

} // namespace test::random
