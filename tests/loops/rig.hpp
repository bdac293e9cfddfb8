// Runs a loop as it is written, and again with a wait after each statement, and compares the two.
#pragma once

#include "support/test.hpp"

#include <vsip/dda.hpp>
#include <vsip/math.hpp>
#include <vsip/signal.hpp>

#include <functional>
#include <random>
#include <span>

namespace test
{

using vsip::index_type;

using Line_fft = vsip::Fft<vsip::const_Vector, Cfloat, Cfloat, vsip::fft_fwd, vsip::by_reference>;
using Line_ifft = vsip::Fft<vsip::const_Vector, Cfloat, Cfloat, vsip::fft_inv, vsip::by_reference>;

/// Nearly all lines have this length, so that the tests share their kernels.
inline constexpr length_type line_size = 256;

/// A loop calls it after each statement.
struct Next
{
  bool waits;

  void operator()() const
  {
    if (waits)
      clvsip::sync();
  }
};

/// One run of a program. Its blocks start with random values, and all of them are compared.
class Rig
{
public:
  static constexpr int frames = 5;

  Rig(length_type line_count, bool waits) : lines(line_count), next_{waits} {}

  /// It keeps its values from frame to frame.
  template <typename T = Cfloat>
  vsip::Vector<T> vector(length_type length = line_size)
  {
    vsip::Vector<T> const view(length);
    watch(view)();
    return view;
  }

  /// The host gives matrices and tensors new values before each of the first three frames.
  template <typename T = Cfloat>
  vsip::Matrix<T> matrix(length_type rows, length_type columns)
  {
    vsip::Matrix<T> const view(rows, columns);
    fillers_.push_back(watch(view));
    return view;
  }

  vsip::Tensor<Cfloat> tensor(length_type planes, length_type rows, length_type columns)
  {
    vsip::Tensor<Cfloat> const view(planes, rows, columns);
    fillers_.push_back(watch(view));
    return view;
  }

  /// A matrix with `lines` rows, or with `lines` columns.
  template <typename T = Cfloat>
  vsip::Matrix<T> rows()
  {
    return matrix<T>(lines, line_size);
  }

  template <typename T = Cfloat>
  vsip::Matrix<T> columns()
  {
    return matrix<T>(line_size, lines);
  }

  void fill(std::span<float>);
  /// Adds to what is compared.
  void note(std::span<float const>);
  void note(Cfloat);
  void note_blocks();

  /// Runs the frames. The last two start from what the one before left, with no wait between them.
  void run(std::function<void(Next)> const& loop);

  length_type const lines;
  int frame = 0;

  struct Note
  {
    int frame;
    std::vector<float> values;
  };

  std::vector<Note> notes;
  std::uint64_t second_frame_launches = 0;

private:
  /// Returns what fills it.
  template <typename View>
  std::function<void()> watch(View const& view)
  {
    using Block = typename View::block_type;
    auto const floats = view.size() * sizeof(typename View::value_type) / sizeof(float);
    readers_.emplace_back([=, this] {
      vsip::dda::Data<Block, vsip::dda::in> data(view.block());
      note({reinterpret_cast<float const*>(data.ptr()), floats});
    });
    return [=, this] {
      vsip::dda::Data<Block, vsip::dda::out> data(view.block());
      fill({reinterpret_cast<float*>(data.ptr()), floats});
    };
  }

  Next next_;
  std::minstd_rand engine_;
  std::vector<std::function<void()>> fillers_;
  std::vector<std::function<void()>> readers_;
};

struct Promise
{
  /// The bits must be the same. Otherwise each value may err by 1e-5 of its block's largest.
  bool exact = false;
  /// On a device, the second frame takes at most so many, and no more for four times the lines.
  std::uint64_t launches = 12;
  length_type device_lines = 40;
  /// The CPU backend batches loops only over blocks of 256 KiB or more.
  length_type cpu_lines = 264;
};

/// For Promise::launches, if only the values are promised.
inline constexpr std::uint64_t any_number = 0;

/// Checks `program` on each backend. It makes its blocks with the rig, and calls Rig::run.
void check_loop(Promise const&, std::function<void(Rig&)> const& program);

/// Pulse compression of a line, through scratch.
struct Line_compressor
{
  explicit Line_compressor(Rig& rig, length_type length = line_size)
    : line(rig.vector(length)), h(rig.vector(length)), fft(length, 1), ifft(length, 1.F / length)
  {}

  void operator()(auto const& from, auto const& to, Next next)
  {
    fft(from, line), next();
    line *= h, next();
    ifft(line, to), next();
  }

  vsip::Vector<Cfloat> line;
  vsip::Vector<Cfloat> h;
  Line_fft fft;
  Line_ifft ifft;
};

} // namespace test
