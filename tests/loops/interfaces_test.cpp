// Loops over user memory, over local views, and through the C interface.

#include "loops/rig.hpp"

#include <vsip.h>
#include <vsip/parallel.hpp>

using namespace vsip;
using namespace test;

TEST_CASE("a loop over user memory that is rebound for each frame is batched")
{
  check_loop({}, [](Rig& rig) {
    Domain<2> const size(rig.lines, line_size);
    std::vector arrays(4, std::vector<float>(2 * size.size()));
    Dense<2, Cfloat> input(size, arrays[0].data()), output(size, arrays[1].data());
    Matrix<Cfloat> x(input), y(output);
    Line_compressor compress(rig);
    rig.run([&](Next next) {
      auto& from = arrays[rig.frame % 2];
      rig.fill(from);
      input.rebind(from.data());
      output.rebind(arrays[2 + rig.frame % 2].data());
      input.admit(true);
      output.admit(false);
      for (index_type r = 0; r != rig.lines; ++r)
        compress(x.row(r), y.row(r), next);
      input.release(false);
      output.release(true);
      rig.note(arrays[2]);
      rig.note(arrays[3]);
    });
  });
}

TEST_CASE("a loop over the local views of distributed blocks is batched")
{
  check_loop({}, [](Rig& rig) {
    using Divided = Matrix<Cfloat, Dense<2, Cfloat, row2_type, Map<>>>;
    Map<> const map(num_processors(), 1);
    Divided x(rig.lines, line_size, map), y(rig.lines, line_size, map);
    auto input = rig.rows(), output = rig.rows();
    Line_compressor compress(rig);
    rig.run([&](Next next) {
      x = input, next();
      for (index_type r = 0; r != x.local().size(0); ++r)
        compress(x.local().row(r), y.local().row(r), next);
      output = y, next();
    });
  });
}

namespace
{

/// A C block on memory of its own, which can be filled and compared.
class C_block
{
public:
  C_block(Rig& rig, length_type size)
    : rig_(rig), parts_(2 * size),
      block_(vsip_cblockbind_f(parts_.data(), nullptr, size, VSIP_MEM_NONE))
  {
    fill();
  }
  ~C_block() { vsip_cblockdestroy_f(block_); }

  C_block(C_block const&) = delete;
  C_block& operator=(C_block const&) = delete;

  void fill()
  {
    release();
    rig_.fill(parts_);
    vsip_cblockadmit_f(block_, VSIP_TRUE);
  }

  void note()
  {
    release();
    rig_.note(parts_);
    vsip_cblockadmit_f(block_, VSIP_TRUE);
  }

  auto line(vsip_stride stride = 1) const
  {
    return std::unique_ptr<vsip_cvview_f, decltype(&vsip_cvdestroy_f)>(
        vsip_cvbind_f(block_, 0, stride, line_size), vsip_cvdestroy_f);
  }

  auto matrix() const
  {
    return std::unique_ptr<vsip_cmview_f, decltype(&vsip_cmdestroy_f)>(
        vsip_cmbind_f(block_, 0, line_size, rig_.lines, 1, line_size), vsip_cmdestroy_f);
  }

private:
  void release()
  {
    float* first = nullptr;
    float* second = nullptr;
    vsip_cblockrelease_f(block_, VSIP_TRUE, &first, &second);
  }

  Rig& rig_;
  std::vector<float> parts_;
  vsip_cblock_f* block_;
};

struct C_program
{
  explicit C_program(Rig& rig)
    : x(rig, rig.lines * line_size), y(rig, rig.lines * line_size), scratch(rig, line_size),
      weights(rig, line_size)
  {}

  void compress(vsip_cvview_f const* from, vsip_cvview_f const* to, Next next) const
  {
    vsip_ccfftop_f(fft.get(), from, line.get()), next();
    vsip_cvmul_f(line.get(), h.get(), line.get()), next();
    vsip_ccfftop_f(ifft.get(), line.get(), to), next();
  }

  void run(Rig& rig, std::function<void(Next)> const& loop)
  {
    rig.run([&](Next next) {
      x.fill();
      loop(next);
      y.note();
      scratch.note();
    });
  }

  using Transform = std::unique_ptr<vsip_fft_f, decltype(&vsip_fft_destroy_f)>;

  C_block x, y, scratch, weights;
  decltype(scratch.line()) line = scratch.line(), h = weights.line();
  Transform fft{vsip_ccfftop_create_f(line_size, 1, VSIP_FFT_FWD, 0, VSIP_ALG_TIME),
                vsip_fft_destroy_f};
  Transform ifft{vsip_ccfftop_create_f(line_size, 1.F / line_size, VSIP_FFT_INV, 0, VSIP_ALG_TIME),
                 vsip_fft_destroy_f};
};

} // namespace

TEST_CASE("a C loop that moves its views from line to line is batched")
{
  auto const are_rows = GENERATE(true, false);
  CAPTURE(are_rows);
  check_loop({}, [&](Rig& rig) {
    C_program c(rig);
    auto const stride = static_cast<vsip_stride>(are_rows ? 1 : rig.lines);
    auto const from = c.x.line(stride), to = c.y.line(stride);
    c.run(rig, [&](Next next) {
      for (vsip_index i = 0; i != rig.lines; ++i)
      {
        vsip_cvputoffset_f(from.get(), are_rows ? i * line_size : i);
        vsip_cvputoffset_f(to.get(), are_rows ? i * line_size : i);
        c.compress(from.get(), to.get(), next);
      }
    });
  });
}

TEST_CASE("a C loop that makes and destroys a view for each row is batched")
{
  check_loop({}, [](Rig& rig) {
    C_program c(rig);
    auto const x = c.x.matrix(), y = c.y.matrix();
    c.run(rig, [&](Next next) {
      for (vsip_index r = 0; r != rig.lines; ++r)
      {
        auto* const from = vsip_cmrowview_f(x.get(), r);
        auto* const to = vsip_cmrowview_f(y.get(), r);
        c.compress(from, to, next);
        vsip_cvdestroy_f(from);
        vsip_cvdestroy_f(to);
      }
    });
  });
}
