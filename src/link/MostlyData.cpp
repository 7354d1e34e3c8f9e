#include "link/MostlyData.h"

#include "ir/Readers.h"
#include "settings/Counters.h"

using namespace llvm;

namespace kerf {

static Error refuseOver(uint64_t limit, uint64_t bytes) {
  if (bytes <= limit)
    return Error::success();
  return decline(Counter::MostlyData,
                 "it has " + Twine(bytes >> 20) + " MiB of initialized data and little code");
}

Error refuseMostlyData(const LinkInputs &inputs, const Journal &journal) {
  constexpr uint64_t freeBytes = 2 << 20, bytesPerByteOfCode = 100;
  uint64_t data = 0;
  if (inputs.totalBytes() <= freeBytes)
    return Error::success();
  for (const auto &member : inputs.members) {
    if (!member.second.isNamed || member.second.kind != LinkInputs::Kind::Bitcode)
      continue;
    for (StringRef bytes : member.second.contents) {
      Journal::Reading reading(journal, {member.first().str(), bytes.size()});
      data += initializerBytes(bytes);
    }
  }
  uint64_t code = inputs.totalBytes() - std::min(inputs.totalBytes(), data);
  return refuseOver(freeBytes + bytesPerByteOfCode * code, data);
}

Error refuseMostlyData(const Index &index) {
  constexpr uint64_t freeBytes = 8 << 20, bytesPerInstruction = 4000;
  uint64_t data = 0, instructions = 0;
  for (const Symbol &symbol : index.symbols) {
    instructions += symbol.instructions;
    if (symbol.isVariable() && symbol.isDefinition && !symbol.hasBlankValue)
      data = SaturatingAdd(data, symbol.bytes);
  }
  return refuseOver(freeBytes + bytesPerInstruction * instructions, data);
}

} // namespace kerf
