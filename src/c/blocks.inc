// The block functions for one value type.

VSIP_D(block)* VSIP_D(blockcreate)(vsip_length length, vsip_memory_hint)
{
  OR_NULL(create<VSIP_D(block)>(length));
}

void VSIP_D(blockdestroy)(VSIP_D(block)* block) { OR_ABORT(destroy_block(block)); }

int VSIP_D(blockadmit)(VSIP_D(block)* block, vsip_scalar_bl update)
{
  OR_ABORT(state_of(block).admit(update != 0) ? 0 : 1);
}

#if VSIP_IMPL_COMPLEX

VSIP_D(block)* VSIP_D(blockbind)(REAL* first, REAL* second, vsip_length length, vsip_memory_hint)
{
  OR_NULL(create<VSIP_D(block)>(length, std::pair(first, second)));
}

void VSIP_D(blockrebind)(VSIP_D(block)* block, REAL* first, REAL* second, REAL** previous1,
                         REAL** previous2)
{
  OR_ABORT(hand_over(state_of(block).rebind({first, second}), given(previous1), given(previous2)));
}

void VSIP_D(blockrelease)(VSIP_D(block)* block, vsip_scalar_bl update, REAL** first, REAL** second)
{
  OR_ABORT(hand_over(state_of(block).release(update != 0), given(first), given(second)));
}

void VSIP_D(blockfind)(VSIP_D(block) const* block, REAL** first, REAL** second)
{
  OR_ABORT(hand_over(state_of(block).find(), given(first), given(second)));
}

vsip_cmplx_mem VSIP_D(storage)() { return vsip_cstorage(); }

#else

#define DATA VSIP_D(block)::State::Word*

VSIP_D(block)* VSIP_D(blockbind)(DATA data, vsip_length length, vsip_memory_hint)
{
  OR_NULL(create<VSIP_D(block)>(length, std::pair<DATA, DATA>(data, nullptr)));
}

DATA VSIP_D(blockrebind)(VSIP_D(block)* block, DATA data)
{
  OR_ABORT(state_of(block).rebind({data, nullptr}).first);
}

DATA VSIP_D(blockrelease)(VSIP_D(block)* block, vsip_scalar_bl update)
{
  OR_ABORT(state_of(block).release(update != 0).first);
}

DATA VSIP_D(blockfind)(VSIP_D(block) const* block) { OR_ABORT(state_of(block).find().first); }

#undef DATA

#endif
