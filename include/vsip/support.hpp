// [support]: the basic types and constants.
#pragma once

#if __cplusplus < 202002L
#error "clVSIP's C++ headers need -std=c++20 or later"
#endif

#include <cassert>
#include <complex>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <stdexcept>
#include <string>

#define VSIP_MAX_DIMENSION 3
#define VSIP_HAS_EXCEPTIONS 1
// Both are empty: bad input throws, and deferred work can fail at a later access.
#define VSIP_NOTHROW
#define VSIP_THROW(exceptions)

namespace vsip
{

using std::abs;
using std::complex;
using std::norm;
using std::polar;

using scalar_f = float;
using scalar_i = int;
using cscalar_f = complex<scalar_f>;
using cscalar_i = complex<scalar_i>;
using VSIP_DEFAULT_VALUE_TYPE = scalar_f;

using dimension_type = unsigned;
using index_type = std::size_t;
using index_difference_type = std::ptrdiff_t;
using stride_type = std::ptrdiff_t;
using stride_scalar_type = std::size_t;
using length_type = index_type;

using processor_type = int;
using processor_difference_type = int;
using subblock_type = index_type;
using subblock_difference_type = index_difference_type;

enum whole_domain_type { whole_domain };
enum distribution_type { block, cyclic, whole, other };
enum return_mechanism_type { by_value, by_reference };

/// A dimension order, from the major (slowest) dimension to the minor one.
template <dimension_type Major = 0, dimension_type Middle = 1, dimension_type Minor = 2>
struct tuple
{
  static constexpr dimension_type impl_dim0 = Major;
  static constexpr dimension_type impl_dim1 = Middle;
  static constexpr dimension_type impl_dim2 = Minor;
};

using row1_type = tuple<0, 1, 2>;
using row2_type = tuple<0, 1, 2>;
using row3_type = tuple<0, 1, 2>;
using col1_type = tuple<0, 1, 2>;
using col2_type = tuple<1, 0, 2>;
using col3_type = tuple<2, 1, 0>;

inline constexpr dimension_type row = 0;
inline constexpr dimension_type col = 1;
inline constexpr dimension_type dim0 = 0;
inline constexpr dimension_type dim1 = 1;
inline constexpr dimension_type dim2 = 2;

inline constexpr processor_type no_processor = -1;
inline constexpr index_type no_subblock = static_cast<index_type>(-1);

/// Thrown when a result cannot be computed, as by a solver whose matrix is singular.
struct computation_error : std::runtime_error
{
  using std::runtime_error::runtime_error;
};

class Local_map;
template <dimension_type D, typename T, typename Order, typename Map>
class Dense;
template <typename T, typename Block>
class const_Vector;

namespace impl
{

using Processor_set = const_Vector<processor_type, Dense<1, processor_type, row1_type, Local_map>>;

/// The classes that users' objects derive from, or have as template arguments. It holds no
/// function, so argument-dependent lookup never prefers a helper of ours to the user's own.
namespace exposed
{
}
using namespace exposed;

} // namespace impl

// [support.functions] of the parallel specification. A processor is an MPI rank.

length_type num_processors();
processor_type local_processor();
index_type local_processor_index();
impl::Processor_set processor_set();

} // namespace vsip
