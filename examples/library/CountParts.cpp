// Splits a module in process, and works on the parts in parallel. A linker would generate code
// where this counts instructions.

#include "kerf/Split.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

int main(int argc, char **argv) {
  ExitOnError check("count-parts: ");
  unsigned parts = 0;
  if (argc != 3 || StringRef(argv[2]).getAsInteger(10, parts))
    check(createStringError("usage: count-parts MODULE PARTS"));
  auto input = MemoryBuffer::getFile(argv[1]);
  check(input ? Error::success() : createFileError(argv[1], input.getError()));

  // The callback runs on several threads, so each part has a slot and a context of its own.
  std::vector<std::optional<unsigned>> counts(parts);
  check(kerf::splitIntoParts(**input, parts, [&](const kerf::Part &part) -> Error {
    LLVMContext context;
    Expected<std::unique_ptr<Module>> module = part.load(context);
    if (!module)
      return module.takeError();
    counts[part.index] = (*module)->getInstructionCount();
    return Error::success();
  }));

  for (auto [index, count] : enumerate(counts))
    if (count)
      outs() << "part " << index << ": " << *count << " instructions\n";
}
