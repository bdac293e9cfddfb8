// [signal]: transforms, filters and windows.
#pragma once

#include <vsip/impl/signal/convolution.hpp>
#include <vsip/impl/signal/fft.hpp>
#include <vsip/impl/signal/fir.hpp>
#include <vsip/impl/signal/freqswap.hpp>
#include <vsip/impl/signal/histogram.hpp>
#include <vsip/impl/signal/iir.hpp>
#include <vsip/impl/signal/types.hpp>
#include <vsip/impl/signal/windows.hpp>
#include <vsip/math.hpp>
