/* Includes the file VSIP_IMPL_LIST once for each value type of <vsip.h>. In it:
 *
 *   VSIP_D(name)   is the standard's vsip_dname_p: vsip_name_f, vsip_cname_f, vsip_name_i, ...
 *   VSIP_R(name)   is vsip_name_p, with no c
 *
 * and these conditions say which type it is. */

#define VSIP_IMPL_BOOLEAN (VSIP_IMPL_KIND == 0)
#define VSIP_IMPL_VECTOR_INDEX (VSIP_IMPL_KIND == 1)
#define VSIP_IMPL_MATRIX_INDEX (VSIP_IMPL_KIND == 2)
#define VSIP_IMPL_INTEGER (VSIP_IMPL_KIND == 3)
#define VSIP_IMPL_REAL (VSIP_IMPL_KIND == 4)
#define VSIP_IMPL_COMPLEX (VSIP_IMPL_KIND == 5)
#define VSIP_IMPL_FLOATING (VSIP_IMPL_REAL || VSIP_IMPL_COMPLEX)
#define VSIP_IMPL_NUMBER (VSIP_IMPL_INTEGER || VSIP_IMPL_FLOATING)

#define VSIP_IMPL_KIND 0
#define VSIP_R(name) vsip_##name##_bl
#define VSIP_D(name) vsip_##name##_bl
#include VSIP_IMPL_LIST
#undef VSIP_IMPL_KIND
#undef VSIP_R
#undef VSIP_D

#define VSIP_IMPL_KIND 1
#define VSIP_R(name) vsip_##name##_vi
#define VSIP_D(name) vsip_##name##_vi
#include VSIP_IMPL_LIST
#undef VSIP_IMPL_KIND
#undef VSIP_R
#undef VSIP_D

#define VSIP_IMPL_KIND 2
#define VSIP_R(name) vsip_##name##_mi
#define VSIP_D(name) vsip_##name##_mi
#include VSIP_IMPL_LIST
#undef VSIP_IMPL_KIND
#undef VSIP_R
#undef VSIP_D

#define VSIP_IMPL_KIND 3
#define VSIP_R(name) vsip_##name##_i
#define VSIP_D(name) vsip_##name##_i
#include VSIP_IMPL_LIST
#undef VSIP_IMPL_KIND
#undef VSIP_R
#undef VSIP_D

#define VSIP_IMPL_KIND 4
#define VSIP_R(name) vsip_##name##_f
#define VSIP_D(name) vsip_##name##_f
#include VSIP_IMPL_LIST
#undef VSIP_IMPL_KIND
#undef VSIP_R
#undef VSIP_D

#define VSIP_IMPL_KIND 5
#define VSIP_R(name) vsip_##name##_f
#define VSIP_D(name) vsip_c##name##_f
#include VSIP_IMPL_LIST
#undef VSIP_IMPL_KIND
#undef VSIP_R
#undef VSIP_D

#define VSIP_IMPL_KIND 4
#define VSIP_R(name) vsip_##name##_d
#define VSIP_D(name) vsip_##name##_d
#include VSIP_IMPL_LIST
#undef VSIP_IMPL_KIND
#undef VSIP_R
#undef VSIP_D

#define VSIP_IMPL_KIND 5
#define VSIP_R(name) vsip_##name##_d
#define VSIP_D(name) vsip_c##name##_d
#include VSIP_IMPL_LIST
#undef VSIP_IMPL_KIND
#undef VSIP_R
#undef VSIP_D

#undef VSIP_IMPL_LIST
