// Reading IR is mostly allocating it, from several threads, which mimalloc does faster than libc.

#include <mimalloc-new-delete.h>
