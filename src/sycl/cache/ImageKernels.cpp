#include "sycl/cache/ImageKernels.h"

#include "support/Files.h"

#include "llvm/Support/Endian.h"

using namespace llvm;

namespace kerf::sycl {

/// SPIR-V has a header of five words. Each instruction then starts with its length and its opcode,
/// and an entry point's name starts at its fourth word.
static std::vector<std::string> entryPointsOf(StringRef spirv) {
  constexpr size_t word = 4;
  constexpr uint16_t opEntryPoint = 15, opFunction = 54;
  std::vector<std::string> names;
  for (StringRef rest = spirv.substr(5 * word); rest.size() >= word;) {
    uint16_t opcode = support::endian::read16le(rest.data());
    size_t length = word * support::endian::read16le(rest.data() + 2);
    if (length == 0 || opcode == opFunction)
      break;
    if (opcode == opEntryPoint)
      names.emplace_back(rest.slice(3 * word, length).split('\0').first);
    rest = rest.substr(length);
  }
  return names;
}

std::vector<std::string> kernelsOfImage(StringRef path) {
  // The post-link step lists the kernels of each image beside its bitcode.
  if (StringRef stem = path; stem.consume_back(".bc"))
    return linesOf(stem + ".sym");
  std::string bytes = contentsOf(path);
  return bytes.starts_with("\x03\x02\x23\x07") ? entryPointsOf(bytes) : std::vector<std::string>();
}

} // namespace kerf::sycl
