/* Blocks and views. See functions.h. */

/* Blocks. */

VSIP_D(block)* VSIP_D(blockcreate)(vsip_length, vsip_memory_hint);
void VSIP_D(blockdestroy)(VSIP_D(block)*);
int VSIP_D(blockadmit)(VSIP_D(block)*, vsip_scalar_bl update);
#if VSIP_IMPL_COMPLEX
/* The data is interleaved if its second pointer is NULL, and else split. */
VSIP_D(block)* VSIP_D(blockbind)(VSIP_R(scalar)*, VSIP_R(scalar)*, vsip_length, vsip_memory_hint);
void VSIP_D(blockrebind)(VSIP_D(block)*, VSIP_R(scalar)*, VSIP_R(scalar)*,
                         VSIP_R(scalar)** previous1, VSIP_R(scalar)** previous2);
void VSIP_D(blockrelease)(VSIP_D(block)*, vsip_scalar_bl update, VSIP_R(scalar)**,
                          VSIP_R(scalar)**);
void VSIP_D(blockfind)(VSIP_D(block) const*, VSIP_R(scalar)**, VSIP_R(scalar)**);
vsip_cmplx_mem VSIP_D(storage)(void);
#elif VSIP_IMPL_MATRIX_INDEX
/* The data is a row and then a column for each index. */
vsip_block_mi* vsip_blockbind_mi(vsip_scalar_vi*, vsip_length, vsip_memory_hint);
vsip_scalar_vi* vsip_blockrebind_mi(vsip_block_mi*, vsip_scalar_vi*);
vsip_scalar_vi* vsip_blockrelease_mi(vsip_block_mi*, vsip_scalar_bl update);
vsip_scalar_vi* vsip_blockfind_mi(vsip_block_mi const*);
#else
VSIP_D(block)* VSIP_D(blockbind)(VSIP_D(scalar)*, vsip_length, vsip_memory_hint);
VSIP_D(scalar)* VSIP_D(blockrebind)(VSIP_D(block)*, VSIP_D(scalar)*);
VSIP_D(scalar)* VSIP_D(blockrelease)(VSIP_D(block)*, vsip_scalar_bl update);
VSIP_D(scalar)* VSIP_D(blockfind)(VSIP_D(block) const*);
#endif

/* Vector views. */

VSIP_D(vview)* VSIP_D(vcreate)(vsip_length, vsip_memory_hint);
VSIP_D(vview)* VSIP_D(vbind)(VSIP_D(block) const*, vsip_offset, vsip_stride, vsip_length);
VSIP_D(vview)* VSIP_D(vcloneview)(VSIP_D(vview) const*);
VSIP_D(vview)* VSIP_D(vsubview)(VSIP_D(vview) const*, vsip_index, vsip_length);
VSIP_D(block)* VSIP_D(vdestroy)(VSIP_D(vview)*);
void VSIP_D(valldestroy)(VSIP_D(vview)*);

void VSIP_D(vgetattrib)(VSIP_D(vview) const*, VSIP_D(vattr)*);
VSIP_D(block)* VSIP_D(vgetblock)(VSIP_D(vview) const*);
vsip_offset VSIP_D(vgetoffset)(VSIP_D(vview) const*);
vsip_stride VSIP_D(vgetstride)(VSIP_D(vview) const*);
vsip_length VSIP_D(vgetlength)(VSIP_D(vview) const*);
/* A view need lie within its block only when its elements are used. */
VSIP_D(vview)* VSIP_D(vputattrib)(VSIP_D(vview)*, VSIP_D(vattr) const*);
VSIP_D(vview)* VSIP_D(vputoffset)(VSIP_D(vview)*, vsip_offset);
VSIP_D(vview)* VSIP_D(vputstride)(VSIP_D(vview)*, vsip_stride);
VSIP_D(vview)* VSIP_D(vputlength)(VSIP_D(vview)*, vsip_length);

VSIP_D(scalar) VSIP_D(vget)(VSIP_D(vview) const*, vsip_index);
void VSIP_D(vput)(VSIP_D(vview) const*, vsip_index, VSIP_D(scalar));

#if VSIP_IMPL_NUMBER

/* Matrix views. A column's length is the number of rows, and its stride steps from row to row. */

VSIP_D(mview)* VSIP_D(mcreate)(vsip_length rows, vsip_length columns, vsip_major, vsip_memory_hint);
VSIP_D(mview)* VSIP_D(mbind)(VSIP_D(block) const*, vsip_offset, vsip_stride col_stride,
                             vsip_length col_length, vsip_stride row_stride,
                             vsip_length row_length);
VSIP_D(mview)* VSIP_D(mcloneview)(VSIP_D(mview) const*);
VSIP_D(mview)* VSIP_D(msubview)(VSIP_D(mview) const*, vsip_index row, vsip_index column,
                                vsip_length rows, vsip_length columns);
VSIP_D(mview)* VSIP_D(mtransview)(VSIP_D(mview) const*);
VSIP_D(vview)* VSIP_D(mrowview)(VSIP_D(mview) const*, vsip_index);
VSIP_D(vview)* VSIP_D(mcolview)(VSIP_D(mview) const*, vsip_index);
VSIP_D(vview)* VSIP_D(mdiagview)(VSIP_D(mview) const*, vsip_stride above);
VSIP_D(block)* VSIP_D(mdestroy)(VSIP_D(mview)*);
void VSIP_D(malldestroy)(VSIP_D(mview)*);

void VSIP_D(mgetattrib)(VSIP_D(mview) const*, VSIP_D(mattr)*);
VSIP_D(block)* VSIP_D(mgetblock)(VSIP_D(mview) const*);
vsip_offset VSIP_D(mgetoffset)(VSIP_D(mview) const*);
vsip_stride VSIP_D(mgetrowstride)(VSIP_D(mview) const*);
vsip_length VSIP_D(mgetrowlength)(VSIP_D(mview) const*);
vsip_stride VSIP_D(mgetcolstride)(VSIP_D(mview) const*);
vsip_length VSIP_D(mgetcollength)(VSIP_D(mview) const*);
VSIP_D(mview)* VSIP_D(mputattrib)(VSIP_D(mview)*, VSIP_D(mattr) const*);
VSIP_D(mview)* VSIP_D(mputoffset)(VSIP_D(mview)*, vsip_offset);
VSIP_D(mview)* VSIP_D(mputrowstride)(VSIP_D(mview)*, vsip_stride);
VSIP_D(mview)* VSIP_D(mputrowlength)(VSIP_D(mview)*, vsip_length);
VSIP_D(mview)* VSIP_D(mputcolstride)(VSIP_D(mview)*, vsip_stride);
VSIP_D(mview)* VSIP_D(mputcollength)(VSIP_D(mview)*, vsip_length);

VSIP_D(scalar) VSIP_D(mget)(VSIP_D(mview) const*, vsip_index row, vsip_index column);
void VSIP_D(mput)(VSIP_D(mview) const*, vsip_index row, vsip_index column, VSIP_D(scalar));

#endif
#if VSIP_IMPL_COMPLEX

/* These share the complex view's values, through a derived block that ends with the complex one. */
VSIP_R(vview)* VSIP_R(vrealview)(VSIP_D(vview) const*);
VSIP_R(vview)* VSIP_R(vimagview)(VSIP_D(vview) const*);
VSIP_R(mview)* VSIP_R(mrealview)(VSIP_D(mview) const*);
VSIP_R(mview)* VSIP_R(mimagview)(VSIP_D(mview) const*);

#endif
