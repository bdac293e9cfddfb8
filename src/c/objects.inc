// Completes the block and view types of <vsip.h>.

#define VALUE std::conditional_t<VSIP_IMPL_BOOLEAN, bool, vsip::impl::c::Value_of<SCALAR>>

template <>
struct vsip::impl::c::Objects<VALUE>
{
  using Block = VSIP_D(block);
  using Vector = VSIP_D(vview);
#if VSIP_IMPL_NUMBER
  using Matrix = VSIP_D(mview);
#else
  using Matrix = void;
#endif
};

struct VSIP_D(blockobject) : vsip::impl::c::Handle_of_block<VALUE>
{};

struct VSIP_D(vviewobject) : vsip::impl::c::Handle_of_view<1, VALUE>
{};

#if VSIP_IMPL_NUMBER
struct VSIP_D(mviewobject) : vsip::impl::c::Handle_of_view<2, VALUE>
{};
#endif

#undef VALUE
