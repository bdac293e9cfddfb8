// Blocks, and the host's access to them.

#include "random/subject.hpp"

#include <clvsip/control.hpp>
#include <vsip/dda.hpp>

namespace test::random
{
namespace
{

using namespace vsip;

Domain<1> domain_of(Range const& range) { return Domain<1>(range.first, range.step, range.count); }

template <typename Block, dda::sync_policy Sync>
class Data_with final : public Any_data
{
  static constexpr bool reads = (Sync & dda::in) != 0;
  static constexpr bool writes = (Sync & dda::out) != 0;

public:
  explicit Data_with(Block& block) : data_(block) {}

  void refresh() override
  {
    // Direct and writable access promises to need none.
    if constexpr (reads && Sync != dda::inout)
      data_.sync_in();
  }

  void sync_out() override
  {
    if constexpr (writes)
      data_.sync_out();
  }

  Shape shape() const override
  {
    return {static_cast<int>(data_.size(0)), static_cast<int>(data_.size(1))};
  }

  Values read() const override
  {
    Values values(data_.size());
    walk(data_.ptr(), values, [](Sample const& element, Value& value) { value = element; });
    return values;
  }

  void write(Values const& values) override
  {
    walk(data_.ptr(), values, [](Sample& element, Value const& value) { element = Sample(value); });
  }

private:
  void walk(auto* first, auto& values, auto const& visit) const
  {
    auto const down = data_.stride(0);
    auto const across = data_.stride(1);
    auto const columns = shape().columns;
    for (int n = 0; auto& value : values)
    {
      visit(first[n / columns * down + n % columns * across], value);
      ++n;
    }
  }

  dda::Data<Block, Sync> data_;
};

template <dda::sync_policy Copy, typename Block>
std::unique_ptr<Any_data> open_data(Block& block, Policy policy)
{
  switch (policy)
  {
  case Policy::in: return std::make_unique<Data_with<Block, dda::in | Copy>>(block);
  case Policy::out: return std::make_unique<Data_with<Block, dda::out | Copy>>(block);
  case Policy::inout: break;
  }
  return std::make_unique<Data_with<Block, dda::inout | Copy>>(block);
}

Matrix<Sample> matrix_without_memory()
{
  auto* const block = new Dense<2, Sample>(Domain<2>(1, 1), static_cast<Sample*>(nullptr));
  Matrix<Sample> matrix(*block);
  block->decrement_count();
  return matrix;
}

} // namespace

User_memory::User_memory(Memory kind, int count) : kind_(kind), count_(count)
{
  if (kind == Memory::pinned)
    pinned_.emplace(2 * count_);
  else
    ordinary_.resize(2 * count_);
  real_ = pinned_ ? pinned_->data() : ordinary_.data();
  imag_ = real_ + (kind == Memory::split ? count_ : 1);
  stride_ = kind == Memory::split ? 1 : 2;
}

User_memory::~User_memory() { std::fill_n(static_cast<float volatile*>(real_), 2 * count_, 1e9F); }

void User_memory::bind_to(Dense<2, Sample>& block, Shape const& shape)
{
  if (kind_ == Memory::split)
    block.rebind(real_, imag_, domain_of(shape));
  else
    block.rebind(real_, domain_of(shape));
}

Values User_memory::read() const
{
  return tabulate(count_,
                  [&](std::size_t i) { return Value(real_[i * stride_], imag_[i * stride_]); });
}

void User_memory::write(Values const& values)
{
  for (std::size_t i = 0; i != count_; ++i)
  {
    real_[i * stride_] = static_cast<float>(values[i].real());
    imag_[i * stride_] = static_cast<float>(values[i].imag());
  }
}

Values Subject::run(Action const& action)
{
  std::visit([&](auto const& statement) { apply(statement); }, action);
  return std::exchange(observed_, {});
}

Subject::Line Subject::line(View const& view)
{
  Vector<Sample, Dense<2, Sample>> flat(blocks_[view.block]->matrix.block());
  return flat(domain_of(view.columns));
}

Subject::Window Subject::window(View const& view)
{
  auto chosen = blocks_[view.block]->matrix(domain_of(view.rows), domain_of(view.columns));
  return view.is_transposed ? chosen.transpose() : chosen;
}

void Subject::apply(Get const& s)
{
  auto const elements = line(s.line);
  for (index_type i = 0; i != elements.size(); ++i)
    observed_.emplace_back(s.is_by_reference ? elements(i) : elements.get(i));
}

void Subject::apply(Put const& s)
{
  auto elements = line(s.line);
  auto const values = noise(s.seed, s.line.columns.count);
  for (index_type i = 0; i != elements.size(); ++i)
    if (s.is_by_reference)
      elements(i) = Sample(values[i]);
    else
      elements.put(i, Sample(values[i]));
}

void Subject::apply(Take_reference const& s)
{
  auto elements = line(s.line);
  references_[s.slot] = {s.is_const ? const_cast<Sample*>(&std::as_const(elements)(0))
                                    : &elements(0),
                         {0, s.line.columns.step, s.line.columns.count}};
}

void Subject::apply(Use_reference const& s)
{
  auto const& [first, elements] = references_[s.slot];
  for (int i = 0; i != elements.count; ++i)
  {
    if (s.addend)
      first[elements[i]] += Sample(*s.addend);
    observed_.emplace_back(first[elements[i]]);
  }
}

void Subject::apply(End_references const& s) { clvsip::end_references(blocks_[s.block]->matrix); }

void Subject::apply(Open_data const& s)
{
  auto const values = window(s.window);
  auto& data = data_[s.slot];
  data = s.copies ? open_data<dda::copy>(values.block(), s.policy)
                  : open_data<0>(values.block(), s.policy);
  if (s.policy == Policy::out)
    data->write(noise(s.seed, data->shape().count()));
  else
    observed_ = data->read();
}

void Subject::apply(Read_data const& s)
{
  data_[s.slot]->refresh();
  observed_ = data_[s.slot]->read();
}

void Subject::apply(Write_data const& s)
{
  auto& data = *data_[s.slot];
  data.write(noise(s.seed, data.shape().columns));
  if (s.syncs_out)
    data.sync_out();
}

void Subject::apply(Create const& s)
{
  auto const rows = s.shape.rows;
  auto const columns = s.shape.columns;
  blocks_[s.block].emplace(Block{nullptr, s.initial
                                              ? Matrix<Sample>(rows, columns, Sample(*s.initial))
                                              : Matrix<Sample>(rows, columns)});
}

void Subject::apply(Bind const& s)
{
  auto& block = blocks_[s.block];
  if (s.creates)
    block.emplace(Block{nullptr, matrix_without_memory()});
  auto memory = std::make_unique<User_memory>(s.memory, s.shape.count());
  memory->write(noise(s.seed, s.shape.count()));
  memory->bind_to(block->matrix.block(), s.shape);
  block->memory = std::move(memory);
}

void Subject::apply(Release const& s)
{
  auto& [memory, matrix] = *blocks_[s.block];
  if (s.is_async)
    clvsip::release_async(matrix.block(), s.update).wait();
  else
    matrix.block().release(s.update);
  if (s.update)
    observed_ = memory->read();
}

void Subject::apply(Refill const& s)
{
  auto& [memory, matrix] = *blocks_[s.block];
  memory->write(noise(s.seed, static_cast<int>(matrix.size())));
}

void Subject::apply(Flush const&) { clvsip::flush(); }

} // namespace test::random
