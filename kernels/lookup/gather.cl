INLINE T look_up(PARAMETERS, Values0 number) { return source[number.feed]; }
