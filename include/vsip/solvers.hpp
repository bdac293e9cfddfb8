// [math.solvers]: factorisations and linear systems. They run on the host, in double precision,
// and leave their inputs unchanged.
#pragma once

#include <vsip/complex.hpp>
#include <vsip/impl/solvers/cholesky.hpp>
#include <vsip/impl/solvers/lu.hpp>
#include <vsip/impl/solvers/qr.hpp>
#include <vsip/impl/solvers/svd.hpp>
#include <vsip/impl/solvers/toeplitz.hpp>
#include <vsip/math.hpp>
