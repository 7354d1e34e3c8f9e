#include "support/Version.h"

llvm::StringRef kerf::version() { return KERF_VERSION; }
