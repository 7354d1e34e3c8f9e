#include "driver/Wrappers.h"

#include "support/Environment.h"
#include "support/Words.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {
namespace {

/// These are the files of AMD's and Intel's front programs. `amdclang++` is a link to `amdllvm`.
constexpr StringLiteral vendorBinaries = "hipcc amdllvm amdclang amdclang++ icx icpx icx-cc dpcpp";
constexpr StringLiteral mpiWrappers =
    "mpicc mpicxx mpic++ mpiCC mpiicx mpiicpx mpiamdclang mpiamdclang++ mpihipcc";

/// Drops what follows the name proper, as in `clang++-19`, `hipcc.bin` and `mpicxx.mpich`.
StringRef plainName(StringRef path) {
  return sys::path::filename(path).split('.').first.rtrim("0123456789").rtrim('-');
}

bool isNamedByUser(StringRef path, StringRef wrappers) {
  return any_of(split(wrappers, ':'), [&](StringRef entry) {
    return entry.contains('/') ? fs::equivalent(entry, path) : entry == sys::path::filename(path);
  });
}

/// Spack's wrapper has the compiler's name, in a folder that Spack lists for it.
bool isSpacks(StringRef path) {
  auto holdsIt = [&](StringRef folder) {
    return fs::equivalent(folder, sys::path::parent_path(path));
  };
  return any_of(split(variable("SPACK_COMPILER_WRAPPER_PATH"), ':'), holdsIt) ||
         any_of(split(variable("SPACK_ENV_PATH"), ':'), holdsIt);
}

bool isCrays(StringRef path) {
  StringRef home = variable("CRAYPE_DIR");
  return !home.empty() && hasWord("cc CC", sys::path::filename(path)) &&
         fs::equivalent(home + "/bin/" + sys::path::filename(path), path);
}

ProgramKind classify(StringRef program, StringRef wrappers, unsigned depth);

/// MPI's and Spack's wrappers start whatever a variable names, which may be another wrapper.
ProgramKind classifyByVariables(StringRef path, ArrayRef<StringRef> prefixes, StringRef wrappers,
                                unsigned depth) {
  StringRef name = plainName(path);
  bool isForCxx = name.ends_with("++") || name.ends_with("CC") || name.ends_with("xx") ||
                  name.ends_with("icpx");
  for (StringRef prefix : prefixes)
    if (StringRef next = variable(prefix + (isForCxx ? "CXX" : "CC")).trim().split(' ').first;
        !next.empty() && classify(next, wrappers, depth + 1) == ProgramKind::Unknown)
      return ProgramKind::Unknown;
  return ProgramKind::AddsFlags;
}

ProgramKind classify(StringRef program, StringRef wrappers, unsigned depth) {
  // Variables may make wrappers name each other in a circle.
  constexpr unsigned deepest = 4;
  ErrorOr<std::string> path = sys::findProgramByName(program);
  SmallString<128> real;
  if (depth > deepest || !path || fs::real_path(*path, real))
    return ProgramKind::Unknown;
  if (isNamedByUser(*path, wrappers))
    return ProgramKind::AddsFlags;
  if (isSpacks(*path))
    return classifyByVariables(*path, {"SPACK_"}, wrappers, depth);
  if (isCrays(*path))
    return ProgramKind::AddsFlags;

  StringRef name = plainName(real);
  if (name == "opal_wrapper" || hasWord(mpiWrappers, name))
    return classifyByVariables(*path, {"OMPI_", "MPICH_", "I_MPI_"}, wrappers, depth);
  auto file = MemoryBuffer::getFile(real, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  StringRef bytes = file ? (*file)->getBuffer() : "";
  if (!bytes.starts_with("\177ELF")) {
    bool isAmdsScript = name == "hipcc" && bytes.split('\n').first.contains("perl") &&
                        (bytes.contains("hipvars") || bytes.contains("hipcc.pl"));
    return isAmdsScript ? ProgramKind::AddsFlags : ProgramKind::Unknown;
  }
  if (hasWord(vendorBinaries, name))
    return ProgramKind::AddsFlags;
  // LLVM can be built as one binary for all its tools.
  bool mayBeClang = name.contains("clang") || name == "llvm" ||
                    fs::equivalent(real, sys::path::parent_path(real) + "/clang");
  return mayBeClang ? ProgramKind::Clang : ProgramKind::Unknown;
}

} // namespace

ProgramKind kindOfProgram(StringRef program, StringRef wrappers) {
  return classify(program, wrappers, 0);
}

} // namespace kerf
