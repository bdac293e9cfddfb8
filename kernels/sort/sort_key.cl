// Unsigned keys of KEY_BITS that have the order of the values of type T. Every NaN gets the
// greatest.

#if KEY_BITS == 64
typedef ulong Key;
#define bits_of as_ulong
#define real_of as_double
#else
typedef uint Key;
#define bits_of as_uint
#define real_of as_float
#endif

#define SIGN_BIT ((Key)1 << (KEY_BITS - 1))
#define LAST_KEY (SIGN_BIT - 1 + SIGN_BIT)

#ifdef R
INLINE Key key_of(T value)
{
  Key const bits = bits_of(value);
  return isnan(value) ? LAST_KEY : bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

INLINE T value_of(Key key) { return real_of(key & SIGN_BIT ? key ^ SIGN_BIT : ~key); }
#else
#define BIAS ((T) - 1 < 0 ? SIGN_BIT : 0)

INLINE Key key_of(T value) { return ((Key)value + BIAS) & LAST_KEY; }
INLINE T value_of(Key key) { return (T)(key - BIAS); }
#endif
