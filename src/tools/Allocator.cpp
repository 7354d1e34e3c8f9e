// Reading IR is mostly allocating it, from several threads, which mimalloc does faster than libc.

#include <mimalloc-new-delete.h>

#if MI_MALLOC_VERSION >= 30400
// Clearing huge pages costs a short run more than they save, and two thirds more memory. This comes
// before the first constructor that allocates, which is in `Main.cpp`.
[[gnu::constructor(101)]] static void avoidHugePages() {
  mi_option_set_default(mi_option_allow_thp, 0);
}
#endif
