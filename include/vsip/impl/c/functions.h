/* The functions of <vsip.h> that each value type has. See each_type.h.
 * An output comes last unless it is named, and may overlap the inputs in any way. */

#include <vsip/impl/c/elementwise.h>
#include <vsip/impl/c/linalg.h>
#include <vsip/impl/c/scalars.h>
#include <vsip/impl/c/selection.h>
#include <vsip/impl/c/signal.h>
#include <vsip/impl/c/support.h>
