// [math]: elementwise functions, reductions and products.
#pragma once

#include <vsip/complex.hpp>
#include <vsip/impl/elementwise.hpp>
#include <vsip/impl/products.hpp>
#include <vsip/impl/reductions.hpp>
#include <vsip/impl/running.hpp>
#include <vsip/impl/vmmul.hpp>
#include <vsip/matrix.hpp>
#include <vsip/tensor.hpp>
#include <vsip/vector.hpp>
