/* Undoes implicit_costs.h, for our own code. */
#undef for
#undef while
#undef memcpy
#undef memmove
#undef memset
#undef strlen
#undef memchr
#undef memcmp
#undef fmod
#undef gettimeofday
#undef clock_gettime
#undef localtime_r
