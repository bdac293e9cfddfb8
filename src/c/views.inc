// The view functions for one value type.

/// `kind` is v or m.
#define ATTRIBUTE(kind, name, Type, member)                                                        \
  Type VSIP_D(kind##get##name)(VSIP_D(kind##view) const* view)                                     \
  {                                                                                                \
    OR_ABORT(static_cast<Type>(state_of(view).member));                                            \
  }                                                                                                \
  VSIP_D(kind##view)* VSIP_D(kind##put##name)(VSIP_D(kind##view)* view, Type value)                \
  {                                                                                                \
    OR_ABORT(changed(view, [&](auto& state) { state.member = value; }));                           \
  }

#define LIFETIME(kind)                                                                             \
  VSIP_D(kind##view)* VSIP_D(kind##cloneview)(VSIP_D(kind##view) const* view)                      \
  {                                                                                                \
    OR_NULL(state_of(view).clone());                                                               \
  }                                                                                                \
  VSIP_D(block)* VSIP_D(kind##getblock)(VSIP_D(kind##view) const* view)                            \
  {                                                                                                \
    OR_ABORT(state_of(view).block());                                                              \
  }                                                                                                \
  VSIP_D(block)* VSIP_D(kind##destroy)(VSIP_D(kind##view)* view) { OR_ABORT(destroy_view(view)); } \
  void VSIP_D(kind##alldestroy)(VSIP_D(kind##view)* view) { OR_ABORT(destroy_with_block(view)); }

// Vectors.

LIFETIME(v)
ATTRIBUTE(v, offset, vsip_offset, layout.offset)
ATTRIBUTE(v, stride, vsip_stride, layout.stride[0])
ATTRIBUTE(v, length, vsip_length, sizes[0])

VSIP_D(vview)* VSIP_D(vcreate)(vsip_length length, vsip_memory_hint)
{
  OR_NULL(create_with_block<VSIP_D(vview), VSIP_D(block), 1>({length}, {0, {1}}));
}

VSIP_D(vview)* VSIP_D(vbind)(VSIP_D(block) const* block, vsip_offset offset, vsip_stride stride,
                             vsip_length length)
{
  OR_NULL(create<VSIP_D(vview)>(block, Sizes<1>{length}, Linear<1>{as_signed(offset), {stride}}));
}

VSIP_D(vview)* VSIP_D(vsubview)(VECTOR view, vsip_index first, vsip_length length)
{
  OR_NULL(sliced(view, Domain<1>(first, 1, length)));
}

void VSIP_D(vgetattrib)(VECTOR view, VSIP_D(vattr)* attributes)
{
  or_abort(__func__, [&] {
    auto const& state = state_of(view);
    auto const [offset, strides] = state.layout;
    given(attributes) = {static_cast<vsip_offset>(offset), strides[0], state.sizes[0],
                         state.block()};
  });
}

VSIP_D(vview)* VSIP_D(vputattrib)(VSIP_D(vview)* view, VSIP_D(vattr) const* attributes)
{
  OR_ABORT(changed(view, [wanted = given(attributes)](auto& state) {
    state.layout = {as_signed(wanted.offset), {wanted.stride}};
    state.sizes = {wanted.length};
  }));
}

SCALAR VSIP_D(vget)(VECTOR view, vsip_index i) { OR_ABORT(to_c<SCALAR>(state_of(view).get({i}))); }

void VSIP_D(vput)(VECTOR view, vsip_index i, SCALAR value)
{
  OR_ABORT(state_of(view).put({i}, from_c(value)));
}

#if VSIP_IMPL_NUMBER

// Matrices.

LIFETIME(m)
ATTRIBUTE(m, offset, vsip_offset, layout.offset)
ATTRIBUTE(m, colstride, vsip_stride, layout.stride[0])
ATTRIBUTE(m, collength, vsip_length, sizes[0])
ATTRIBUTE(m, rowstride, vsip_stride, layout.stride[1])
ATTRIBUTE(m, rowlength, vsip_length, sizes[1])

VSIP_D(mview)* VSIP_D(mcreate)(vsip_length rows, vsip_length columns, vsip_major major,
                               vsip_memory_hint)
{
  Sizes<2> const sizes{rows, columns};
  OR_NULL(create_with_block<VSIP_D(mview), VSIP_D(block), 2>(sizes, packed_in(major, sizes)));
}

VSIP_D(mview)* VSIP_D(mbind)(VSIP_D(block) const* block, vsip_offset offset, vsip_stride col_stride,
                             vsip_length col_length, vsip_stride row_stride, vsip_length row_length)
{
  OR_NULL(create<VSIP_D(mview)>(block, Sizes<2>{col_length, row_length},
                                Linear<2>{as_signed(offset), {col_stride, row_stride}}));
}

VSIP_D(mview)* VSIP_D(msubview)(MATRIX view, vsip_index top, vsip_index left, vsip_length rows,
                                vsip_length columns)
{
  OR_NULL(sliced(view, Domain<1>(top, 1, rows), Domain<1>(left, 1, columns)));
}

VSIP_D(mview)* VSIP_D(mtransview)(MATRIX view)
{
  OR_NULL(state_of(view).subview(permutation<2>(state_of(view).sizes, {1, 0})));
}

VSIP_D(vview)* VSIP_D(mrowview)(MATRIX view, vsip_index i)
{
  OR_NULL(sliced(view, i, whole_domain));
}
VSIP_D(vview)* VSIP_D(mcolview)(MATRIX view, vsip_index j)
{
  OR_NULL(sliced(view, whole_domain, j));
}

VSIP_D(vview)* VSIP_D(mdiagview)(MATRIX view, vsip_stride above)
{
  OR_NULL(state_of(view).subview(diagonal(state_of(view).sizes, above)));
}

void VSIP_D(mgetattrib)(MATRIX view, VSIP_D(mattr)* attributes)
{
  or_abort(__func__, [&] {
    auto const& state = state_of(view);
    auto const [offset, strides] = state.layout;
    given(attributes) = {static_cast<vsip_offset>(offset),
                         strides[1],
                         state.sizes[1],
                         strides[0],
                         state.sizes[0],
                         state.block()};
  });
}

VSIP_D(mview)* VSIP_D(mputattrib)(VSIP_D(mview)* view, VSIP_D(mattr) const* attributes)
{
  OR_ABORT(changed(view, [wanted = given(attributes)](auto& state) {
    state.layout = {as_signed(wanted.offset), {wanted.col_stride, wanted.row_stride}};
    state.sizes = {wanted.col_length, wanted.row_length};
  }));
}

SCALAR VSIP_D(mget)(MATRIX view, vsip_index i, vsip_index j)
{
  OR_ABORT(to_c<SCALAR>(state_of(view).get({i, j})));
}

void VSIP_D(mput)(MATRIX view, vsip_index i, vsip_index j, SCALAR value)
{
  OR_ABORT(state_of(view).put({i, j}, from_c(value)));
}

#endif
#if VSIP_IMPL_COMPLEX
VSIP_R(vview)* VSIP_R(vrealview)(VECTOR view) { OR_NULL(state_of(view).part(Part::real)); }
VSIP_R(vview)* VSIP_R(vimagview)(VECTOR view) { OR_NULL(state_of(view).part(Part::imag)); }
VSIP_R(mview)* VSIP_R(mrealview)(MATRIX view) { OR_NULL(state_of(view).part(Part::real)); }
VSIP_R(mview)* VSIP_R(mimagview)(MATRIX view) { OR_NULL(state_of(view).part(Part::imag)); }
#endif

#undef ATTRIBUTE
#undef LIFETIME
