INLINE T look_up(PARAMETERS, long number) { return source[number]; }
