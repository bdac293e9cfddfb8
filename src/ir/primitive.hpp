// The primitives: the steps of a task that are not elementwise.
#pragma once

#include "ir/primitives/backprojection.hpp"
#include "ir/primitives/bilinear.hpp"
#include "ir/primitives/cfar.hpp"
#include "ir/primitives/clustering.hpp"
#include "ir/primitives/decompose.hpp"
#include "ir/primitives/fft.hpp"
#include "ir/primitives/fir.hpp"
#include "ir/primitives/gather.hpp"
#include "ir/primitives/histogram.hpp"
#include "ir/primitives/iir.hpp"
#include "ir/primitives/interpolation.hpp"
#include "ir/primitives/maximum.hpp"
#include "ir/primitives/random.hpp"
#include "ir/primitives/ranking.hpp"
#include "ir/primitives/reduce.hpp"
#include "ir/primitives/scan.hpp"
#include "ir/primitives/scatter.hpp"
#include "ir/primitives/serial.hpp"
#include "ir/primitives/solve.hpp"
#include "ir/primitives/sort.hpp"
#include "ir/primitives/stencil.hpp"
#include "ir/primitives/sum.hpp"

#include <variant>

namespace vsip::impl
{

template <Describes_itself... Kinds>
using One_of = std::variant<Kinds...>;

using Primitive =
    One_of<primitive::Fft, primitive::Fir, primitive::Iir, primitive::Stencil, primitive::Sum,
           primitive::Maximum, primitive::Sort, primitive::Interpolation, primitive::Bilinear,
           primitive::Cfar, primitive::Solve, primitive::Scan, primitive::Gather, primitive::Random,
           primitive::Reduce, primitive::Scatter, primitive::Histogram, primitive::Serial,
           primitive::Decompose, primitive::Ranking, primitive::Clustering,
           primitive::Backprojection>;

} // namespace vsip::impl
