/* Extrema, clipping, and moving elements. See functions.h.
 * A function that ends in `val` also stores the place of its value, unless the pointer is NULL. */

#if VSIP_IMPL_BOOLEAN

/* Lists the places of the true values, and returns how many there are. If there are any, that
 * becomes the list's length. */
vsip_length vsip_vindexbool(vsip_vview_bl const*, vsip_vview_vi*);

#endif
#if VSIP_IMPL_NUMBER

void VSIP_D(vgather)(VSIP_D(vview) const*, vsip_vview_vi const*, VSIP_D(vview) const*);
void VSIP_D(vscatter)(VSIP_D(vview) const*, VSIP_D(vview) const* output, vsip_vview_vi const*);

#endif
#if VSIP_IMPL_INTEGER || VSIP_IMPL_REAL

void VSIP_D(vclip)(VSIP_D(vview) const*, VSIP_D(scalar) low, VSIP_D(scalar) high,
                   VSIP_D(scalar) low_value, VSIP_D(scalar) high_value, VSIP_D(vview) const*);
void VSIP_D(vinvclip)(VSIP_D(vview) const*, VSIP_D(scalar) low, VSIP_D(scalar) middle,
                      VSIP_D(scalar) high, VSIP_D(scalar) low_value, VSIP_D(scalar) high_value,
                      VSIP_D(vview) const*);

#endif
#if VSIP_IMPL_FLOATING

void VSIP_D(vswap)(VSIP_D(vview) const*, VSIP_D(vview) const*);

#endif
#if VSIP_IMPL_REAL

void VSIP_D(vmax)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vmin)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vmaxmg)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(vminmg)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
VSIP_D(scalar) VSIP_D(vmaxval)(VSIP_D(vview) const*, vsip_scalar_vi*);
VSIP_D(scalar) VSIP_D(vminval)(VSIP_D(vview) const*, vsip_scalar_vi*);
VSIP_D(scalar) VSIP_D(vmaxmgval)(VSIP_D(vview) const*, vsip_scalar_vi*);
VSIP_D(scalar) VSIP_D(vminmgval)(VSIP_D(vview) const*, vsip_scalar_vi*);

#endif
#if VSIP_IMPL_COMPLEX

void VSIP_R(vcmaxmgsq)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_R(vview) const*);
void VSIP_R(vcminmgsq)(VSIP_D(vview) const*, VSIP_D(vview) const*, VSIP_R(vview) const*);
VSIP_R(scalar) VSIP_R(vcmaxmgsqval)(VSIP_D(vview) const*, vsip_scalar_vi*);
VSIP_R(scalar) VSIP_R(vcminmgsqval)(VSIP_D(vview) const*, vsip_scalar_vi*);

#endif
