#include "link/InputCheck.h"

#include "ir/NativeProgram.h"
#include "link/DeviceLink.h"
#include "support/Limits.h"
#include "support/Scratch.h"
#include "support/Threads.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Object/IRSymtab.h"
#include "llvm/Support/FileSystem.h"

#include <chrono>
#include <sys/resource.h>
#include <thread>

using namespace llvm;
using namespace std::chrono_literals;

namespace kerf {
namespace {

/// A linker reads this table instead of the module, and follows its offsets unchecked.
bool hasSoundSymbolTable(const BitcodeFileContents &file) {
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

Error damaged(MemoryBufferRef bitcode, Error cause) {
  return make_error<DamagedInput>(bitcode.getBufferIdentifier() +
                                  ": damaged or truncated bitcode: " + toString(std::move(cause)));
}

Error checkSymbolTable(MemoryBufferRef bitcode) {
  Expected<BitcodeFileContents> file = getBitcodeFileContents(bitcode);
  if (!file)
    return damaged(bitcode, file.takeError());
  if (!hasSoundSymbolTable(*file))
    return damaged(bitcode, makeError("its symbol table points outside the file"));
  return Error::success();
}

/// Checks what lld reads of every member of an archive, to learn what the member defines: its
/// symbol table, or for want of one its declarations.
Error checkDeclarations(MemoryBufferRef bitcode, const Journal &journal) {
  Journal::Reading reading(journal, {bitcode.getBufferIdentifier().str(), bitcode.getBufferSize()});
  if (Error error = checkSymbolTable(bitcode))
    return error;
  BitcodeFileContents file = cantFail(getBitcodeFileContents(bitcode));
  if (!file.Symtab.empty())
    return Error::success();
  LLVMContext context;
  for (BitcodeModule &module : file.Mods)
    if (Error error =
            module.getLazyModule(context, /*ShouldLazyLoadMetadata=*/true, /*IsImporting=*/false)
                .takeError())
      return damaged(bitcode, std::move(error));
  return Error::success();
}

Error checkWhole(MemoryBufferRef bitcode, unsigned threads, const Journal &journal) {
  if (bitcode.getBufferSize() > maxInputBytes)
    return make_error<NotServed>(bitcode.getBufferIdentifier() + " is larger than kerf's limit");
  // lld repeats the warnings.
  Expected<Source> source = Source::fromBuffer(bitcode, {}, nullptr, journal);
  if (!source)
    return make_error<DamagedInput>(toString(source.takeError()));
  if (Error error = checkSymbolTable(bitcode))
    return error;
  if (Error error = getBitcodeLTOInfo(bitcode).takeError())
    return damaged(bitcode, std::move(error));
  unsigned besideLld = std::max(threadCount(threads) - 1, 1U);
  Error error = NativeProgram::load(std::move(*source), besideLld, {}).takeError();
  if (!error || error.isA<LimitError>())
    return error;
  return make_error<DamagedInput>(toString(std::move(error)));
}

/// Lowers a limit of `process` to `value`, or with RLIM_INFINITY gives it this process's own.
void setSoftLimit(pid_t process, decltype(RLIMIT_DATA) resource, rlim_t value) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, value);
  ::prlimit(process, resource, &limit, nullptr);
}

/// Follows lld's trace, and checks each input that shows up in it.
class InputChecker {
public:
  InputChecker(const LinkInputs &inputs, unsigned threads, Services &services)
      : inputs(inputs), threads(threads), journal(services.journal), cache(services.cache),
        names(inputs.members.keys()) {
    llvm::sort(names);
    soundKey.add(buildIdentity());
  }

  Error follow(const RunningProgram &lld);
  Error checkTraced(StringRef trace);
  /// For when lld fails or is stuck, which a member can cause without being taken.
  Error checkUntaken();

private:
  Error checkTaken(StringRef name);

  const LinkInputs &inputs;
  unsigned threads;
  const Journal &journal;
  Cache &cache;
  SmallVector<StringRef> names;
  Key soundKey{"sound"};
  StringSet<> taken;
  bool hasCheckedUntaken = false;
};

Error InputChecker::checkTaken(StringRef name) {
  auto found = inputs.members.find(name);
  if (found == inputs.members.end() || !taken.insert(name).second)
    return Error::success();
  const LinkInputs::Member &member = found->second;
  if (std::string obstacle = member.obstacle(name); !obstacle.empty())
    return make_error<NotServed>(obstacle);
  if (member.kind != LinkInputs::Kind::Bitcode)
    return Error::success();
  for (StringRef bytes : member.contents) {
    Key key = Key(soundKey).add(bytes);
    if (cache.load(key))
      continue;
    if (Error error = checkWhole({bytes, name}, threads, journal))
      return error;
    cache.store(key, {""});
  }
  return Error::success();
}

Error InputChecker::checkTraced(StringRef trace) {
  // lld may be in the middle of the last line.
  for (StringRef name : split(trace.take_front(trace.rfind('\n') + 1), '\n'))
    if (Error error = checkTaken(name))
      return error;
  return Error::success();
}

Error InputChecker::checkUntaken() {
  if (std::exchange(hasCheckedUntaken, true))
    return Error::success();
  for (StringRef name : names)
    for (StringRef bytes : inputs.members.at(name).contents)
      if (!taken.contains(name) && identify_magic(bytes) == file_magic::bitcode)
        if (Error error = checkDeclarations({bytes, name}, journal))
          return error;
  return Error::success();
}

Error InputChecker::follow(const RunningProgram &lld) {
  using Clock = std::chrono::steady_clock;
  // lld opens every member before its trace begins, and it optimizes once the trace has ended.
  constexpr auto stuckAfter = 2s;
  constexpr auto optimizesAfter = 250ms;
  uint64_t cap = maxReadingMemory(inputs.totalBytes(), visibleCores());
  setSoftLimit(lld.process, RLIMIT_DATA, cap);
  for (StringRef name : names)
    if (inputs.members.at(name).isNamed)
      if (Error error = checkTaken(name))
        return error;

  uint64_t traced = 0;
  for (Clock::time_point news = Clock::now(); taken.size() < names.size() && !lld.hasEnded();) {
    Clock::duration quiet = Clock::now() - news;
    if (uint64_t size = 0; !sys::fs::file_size(lld.outputPath, size) && size > traced) {
      traced = size;
      setSoftLimit(lld.process, RLIMIT_DATA, cap);
      Expected<std::string> trace = readFile(lld.outputPath);
      if (Error error = trace ? checkTraced(*trace) : trace.takeError())
        return error;
      news = Clock::now();
      continue;
    }
    if (traced > 0 && quiet > optimizesAfter)
      setSoftLimit(lld.process, RLIMIT_DATA, RLIM_INFINITY);
    else if (traced == 0 && quiet > stuckAfter)
      if (Error error = checkUntaken())
        return error;
    std::this_thread::sleep_for(std::clamp<Clock::duration>(quiet / 50, 1ms, 20ms));
  }
  setSoftLimit(lld.process, RLIMIT_DATA, RLIM_INFINITY);
  return Error::success();
}

} // namespace

Expected<ProcessResult> runOnCheckedInputs(ArrayRef<std::string> lld, const LinkInputs &inputs,
                                           const CompileOptions &options, Services &services) {
  InputChecker checker(inputs, options.threads, services);
  Expected<ProcessResult> run =
      runProgram(lld, "", [&](const RunningProgram &program) { return checker.follow(program); });
  if (!run)
    return run;
  if (Error error = checker.checkTraced(run->out))
    return error;
  if (run->status == 0)
    return run;
  if (Error error = checker.checkUntaken())
    return error;

  // The cap may be to blame: it counts threads' stacks, and a script's children keep it.
  if (Error error = runProgram(lld).moveInto(*run))
    return error;
  if (Error error = checker.checkTraced(run->out))
    return error;
  return run;
}

bool lldCanRead(std::vector<std::string> lld, const LinkCommand &command,
                const LinkInputs &inputs) {
  std::vector<std::string> arguments;
  for (const LinkCommand::Argument &argument : command.arguments)
    if (argument.kind != LinkCommand::Argument::Kind::Neutral)
      append_range(arguments, argument.words);
  std::unique_ptr<Scratch> scratch = expectedToOptional(Scratch::create()).value_or(nullptr);
  if (!scratch)
    return false;
  arguments.insert(arguments.end(),
                   {"--threads=1", "--lto-emit-llvm", "--lto-newpm-passes=no-op-module", "-o",
                    scratch->path("read")});
  if (errorToBool(appendArguments(lld, arguments, *scratch)))
    return false;

  uint64_t bytes = inputs.totalBytes();
  std::optional<ProcessResult> run =
      expectedToOptional(runProgram(lld, "", [&](const RunningProgram &program) {
        setSoftLimit(program.process, RLIMIT_DATA, maxTrialMemory(bytes));
        // A hard limit too, since lld catches the signal that a soft one sends.
        auto seconds = static_cast<rlim_t>(maxTrialSeconds(bytes));
        rlimit time{seconds, seconds};
        ::prlimit(program.process, RLIMIT_CPU, &time, nullptr);
        return Error::success();
      }));
  return run && run->status == 0;
}

} // namespace kerf
