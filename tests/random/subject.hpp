// Carries out a program with the library, through its public headers, as a user's code would.
#pragma once

#include "random/program.hpp"

#include <clvsip/streaming.hpp>
#include <vsip/matrix.hpp>

#include <any>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <typeindex>

namespace test::random
{

using Sample = vsip::complex<float>;

inline vsip::Domain<2> domain_of(Shape const& shape)
{
  return vsip::Domain<2>(shape.rows, shape.columns);
}

class User_memory
{
public:
  User_memory(Memory, int count);
  /// Spoils the values, so that any later use of them shows.
  ~User_memory();

  User_memory(User_memory const&) = delete;
  User_memory& operator=(User_memory const&) = delete;

  void bind_to(vsip::Dense<2, Sample>&, Shape const&);
  Values read() const;
  void write(Values const&);

private:
  Memory kind_;
  std::size_t count_;
  std::vector<float> ordinary_;
  std::optional<clvsip::Pinned_buffer<float>> pinned_;
  float* real_;
  float* imag_;
  std::size_t stride_;
};

/// A dda::Data of any policy.
class Any_data
{
public:
  virtual ~Any_data() = default;

  virtual void refresh() = 0;
  virtual void sync_out() = 0;
  virtual Shape shape() const = 0;
  virtual Values read() const = 0;
  /// As many elements as there are values, in row-major order.
  virtual void write(Values const&) = 0;
};

class Subject
{
public:
  /// Returns what the statement observes. It waits for nothing that the statement does not need.
  Values run(Action const&);

private:
  using Line = vsip::Vector<Sample>::subview_type;
  using Window = vsip::Matrix<Sample>::subview_type;

  struct Block
  {
    /// First, so that it outlasts the matrix.
    std::unique_ptr<User_memory> memory;
    vsip::Matrix<Sample> matrix;
  };

  struct Reference
  {
    Sample* first;
    Range elements;
  };

  using Any_filter = std::function<void(Filter const&)>;
  /// Its type, length and scale, and the thread that uses it.
  using Plan_key = std::tuple<std::type_index, int, float, std::thread::id>;

  Line line(View const&);
  Window window(View const&);

  template <int Rank>
  auto whole(View const& view)
  {
    if constexpr (Rank == 1)
      return line(view);
    else
      return window(view);
  }

  template <int Rank>
  auto part(View const& view)
  {
    return view.part == Part::real ? whole<Rank>(view).real() : whole<Rank>(view).imag();
  }

  template <int Rank, typename T>
  auto view_of(View const& view)
  {
    if constexpr (std::is_same_v<T, Sample>)
      return whole<Rank>(view);
    else
      return part<Rank>(view);
  }

  // subject_math.cpp
  template <int Rank>
  void assign(Assign const&);
  template <int Rank>
  void keep(Keep const&);
  template <int Rank>
  void reduce(Reduce const&);
  void apply(Assign const&);
  void apply(Keep const&);
  void apply(Assign_kept const& s) { assign_kept_(s.target); }
  void apply(Reduce const&);

  // subject_signal.cpp
  template <typename Plan>
  void run_transform(Transform const&, auto source, auto target, auto const& domain);
  template <typename T>
  Any_filter filter_for(Design const&);
  template <int Direction, vsip::return_mechanism_type>
  void transform(Transform const&);
  template <typename In, typename Out>
  void transform_real(Transform const&, Shape const& real_shape);
  void apply(Transform const&);
  void apply(Convolve const&);
  void apply(Filter const&);

  // subject.cpp
  void apply(Get const&);
  void apply(Put const&);
  void apply(Take_reference const&);
  void apply(Use_reference const&);
  void apply(End_references const&);
  void apply(Open_data const&);
  void apply(Read_data const&);
  void apply(Write_data const&);
  void apply(Close_data const& s) { data_[s.slot].reset(); }
  void apply(Create const&);
  void apply(Bind const&);
  void apply(Drop const& s) { blocks_[s.block].reset(); }
  void apply(Release const&);
  void apply(Refill const&);
  void apply(Admit const& s) { blocks_[s.block]->matrix.block().admit(s.update); }
  void apply(Flush const&);

  std::array<std::optional<Block>, all_blocks> blocks_;
  std::array<std::unique_ptr<Any_data>, data_slots> data_;
  std::map<Design, Any_filter> filters_;
  std::map<Plan_key, std::any> plans_;
  /// Guards the entries of those two maps, but not the use of an object.
  std::mutex objects_mutex_;
  std::function<void(View const& target)> assign_kept_;
  std::array<Reference, reference_slots> references_{};
  static inline thread_local Values observed_;
};

} // namespace test::random
