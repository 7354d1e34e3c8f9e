#include "link/InputCheck.h"

#include "ir/Program.h"
#include "support/Limits.h"
#include "support/Workers.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Object/IRSymtab.h"

#include <sys/resource.h>

using namespace llvm;

namespace kerf {

/// A linker reads this table instead of the module, and follows its offsets unchecked.
static bool hasSoundSymbolTable(const BitcodeFileContents &file) {
  using namespace irsymtab::storage;
  StringRef table = file.Symtab, strings = file.StrtabForSymtab;
  // Without one of its own version, a linker makes one.
  if (table.size() < sizeof(Header) || strings.empty())
    return true;
  const auto &header = *reinterpret_cast<const Header *>(table.data());
  if (header.Version != Header::kCurrentVersion)
    return true;

  auto isString = [&](Str text) { return uint64_t{text.Offset} + text.Size <= strings.size(); };
  auto holds = [&]<class T>(Range<T> range, auto isSound) {
    return range.Offset + uint64_t{range.Size} * sizeof(T) <= table.size() &&
           all_of(range.get(table), isSound);
  };
  uint32_t uncommons = 0;
  auto isSymbol = [&](const irsymtab::storage::Symbol &symbol) {
    uncommons += symbol.Flags >> irsymtab::storage::Symbol::FB_has_uncommon & 1;
    return isString(symbol.Name) && isString(symbol.IRName) && uncommons <= header.Uncommons.Size &&
           (symbol.ComdatIndex == UINT32_MAX || symbol.ComdatIndex < header.Comdats.Size);
  };
  auto isModule = [&](const irsymtab::storage::Module &module) {
    return module.Begin == 0 && module.End == header.Symbols.Size && module.UncBegin == 0;
  };
  return all_of(ArrayRef{header.Producer, header.TargetTriple, header.SourceFileName,
                         header.COFFLinkerOpts},
                isString) &&
         holds(header.Modules, isModule) && holds(header.Symbols, isSymbol) &&
         holds(header.DependentLibraries, isString) &&
         holds(header.Comdats,
               [&](const irsymtab::storage::Comdat &comdat) { return isString(comdat.Name); }) &&
         holds(header.Uncommons, [&](const Uncommon &uncommon) {
           return isString(uncommon.SectionName) && isString(uncommon.COFFWeakExternFallbackName);
         });
}

static Error check(MemoryBufferRef bitcode, const CompileOptions &options) {
  // lld repeats the warnings.
  Expected<Source> source = Source::fromBuffer(bitcode, {}, nullptr, options.journal);
  if (!source)
    return source.takeError();
  Expected<BitcodeFileContents> file = getBitcodeFileContents(bitcode);
  if (!file)
    return source->readError(file.takeError());
  if (Error error = getBitcodeLTOInfo(bitcode).takeError())
    return source->readError(std::move(error));
  if (!hasSoundSymbolTable(*file))
    return source->readError(makeError("its symbol table points outside the file"));
  unsigned besideLld = std::max(threadCount(options.threads) - 1, 1U);
  return Program::load(std::move(*source), besideLld, {}).takeError();
}

static Error checkAll(const LinkInputs &inputs, const CompileOptions &options, Cache &cache) {
  SmallVector<StringRef> names(inputs.members.keys());
  llvm::sort(names);
  Key common("sound");
  common.add(buildIdentity());
  for (StringRef name : names) {
    const auto &[kind, contents] = inputs.members.at(name);
    if (kind != LinkInputs::Kind::Bitcode)
      continue;
    for (StringRef bytes : contents) {
      Key key = Key(common).add(bytes);
      if (cache.load(key))
        continue;
      if (Error error = check({bytes, name}, options))
        return error;
      cache.store(key, {""});
    }
  }
  return Error::success();
}

Expected<ProcessResult> runOnCheckedInputs(ArrayRef<std::string> lld, const LinkInputs &inputs,
                                           const CompileOptions &options, Cache &cache) {
  uint64_t bytes = 0;
  for (const std::unique_ptr<MemoryBuffer> &buffer : inputs.buffers)
    bytes += buffer->getBufferSize();
  rlimit usual{};
  ::getrlimit(RLIMIT_DATA, &usual);
  rlimit capped{std::min<rlim_t>(usual.rlim_cur, maxReadingMemory(bytes, visibleCores())),
                usual.rlim_max};

  Expected<ProcessResult> run = runProgram(lld, "", [&](pid_t process) {
    ::prlimit(process, RLIMIT_DATA, &capped, nullptr);
    Error error = checkAll(inputs, options, cache);
    if (!error)
      ::prlimit(process, RLIMIT_DATA, &usual, nullptr);
    return error;
  });
  // The cap may be to blame: it counts threads' stacks, and a script's children keep it.
  if (run && run->status != 0)
    return runProgram(lld);
  return run;
}

} // namespace kerf
