#include "ir/Source.h"

#include "support/Limits.h"

#include "llvm/AsmParser/LLParser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace kerf {
namespace {

/// Shortens the verifier's report to its first complaint and the start of the IR that it quotes.
StringRef firstLines(StringRef report) {
  constexpr unsigned lines = 3, columns = 600;
  size_t end = 0;
  for (unsigned line = 0; line < lines && end != StringRef::npos; ++line)
    end = report.find('\n', end + 1);
  return report.take_front(std::min<size_t>(end, columns)).rtrim();
}

/// Fails on invalid IR, and otherwise returns whether the debug info is invalid. LLVM forgives
/// invalid debug info by dropping it (llvm::UpgradeDebugInfo), and so do the callers.
Expected<bool> verify(const Module &module, StringRef name, const WarningHandler &warnings) {
  std::string report;
  raw_string_ostream stream(report);
  bool brokenDebugInfo = false;
  if (verifyModule(module, &stream, &brokenDebugInfo))
    return fileError(name, "invalid IR: " + firstLines(report));
  if (brokenDebugInfo)
    warn(warnings, name + ": ignoring invalid debug info: " + StringRef(report).split('\n').first);
  return brokenDebugInfo;
}

Error verifyAndMend(Module &module, StringRef name, const WarningHandler &warnings) {
  Expected<bool> brokenDebugInfo = verify(module, name, warnings);
  if (!brokenDebugInfo)
    return brokenDebugInfo.takeError();
  if (*brokenDebugInfo)
    StripDebugInfo(module);
  return Error::success();
}

Error parseText(MemoryBufferRef buffer, Module &module, Source::DataLayoutOf defaultLayout) {
  StringRef name = buffer.getBufferIdentifier(), text = buffer.getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  SourceMgr sources;
  // The lexer needs a NUL at the end, which a caller's buffer may lack.
  unsigned copy = sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(text, name), SMLoc());
  auto layoutOf = [&](StringRef triple, StringRef layout) {
    return layout.empty() && defaultLayout ? defaultLayout(triple) : std::nullopt;
  };
  SMDiagnostic problem;
  LLParser parser(sources.getMemoryBuffer(copy)->getBuffer(), sources, problem, &module, nullptr,
                  module.getContext());
  // The parser must not call llvm::UpgradeDebugInfo, which would abort on invalid IR.
  if (!parser.Run(/*UpgradeDebugInfo=*/false, layoutOf))
    return Error::success();
  return fileError(name + ":" + Twine(problem.getLineNo()) + ":" + Twine(problem.getColumnNo() + 1),
                   problem.getMessage());
}

Error tooLarge(StringRef name) {
  return fileError(name, "larger than the limit of " + Twine(maxInputBytes >> 30) + " GiB");
}

/// Reads a pipe or a device. It stops at `maxInputBytes`, because such a stream may never end.
Expected<std::unique_ptr<MemoryBuffer>> readStream(sys::fs::file_t file, StringRef name) {
  std::vector<std::string> chunks;
  uint64_t size = 0;
  for (char chunk[1 << 16]; size <= maxInputBytes;) {
    Expected<size_t> count = sys::fs::readNativeFile(file, chunk);
    if (!count)
      return fileError(name, "cannot read: " + toString(count.takeError()));
    if (*count == 0) {
      auto buffer = WritableMemoryBuffer::getNewUninitMemBuffer(size, name);
      char *end = buffer->getBufferStart();
      for (const std::string &piece : chunks)
        end = llvm::copy(piece, end);
      return buffer;
    }
    size += chunks.emplace_back(chunk, *count).size();
  }
  return tooLarge(name);
}

} // namespace

std::optional<unsigned> llvmVersionOf(StringRef producer) {
  unsigned major = 0;
  if (producer.consume_front("LLVM") && !producer.consumeInteger(10, major))
    return major;
  return std::nullopt;
}

Expected<Source> Source::fromBuffer(MemoryBufferRef buffer, const WarningHandler &warnings,
                                    DataLayoutOf defaultLayout, const Journal &journal) {
  StringRef name = buffer.getBufferIdentifier(), bytes = buffer.getBuffer();
  if (bytes.size() > maxInputBytes)
    return tooLarge(name);
  Journal::Reading reading(journal, {name.str(), bytes.size()});
  if (bytes.empty())
    return fileError(name, "the input is empty");

  if (identify_magic(bytes) != file_magic::bitcode) {
    if (bytes.take_front(64).contains('\0'))
      return fileError(name, "neither LLVM bitcode nor LLVM text in UTF-8");
    LLVMContext context;
    Module module("", context);
    if (Error error = parseText(buffer, module, defaultLayout))
      return error;
    if (Error error = verifyAndMend(module, name, warnings))
      return error;
    return serialize(module, name);
  }

  Source source(name, bytes);
  source.readers = journal;
  Expected<std::string> producer = getBitcodeProducerString(buffer);
  if (!producer)
    return source.readError(producer.takeError());
  source.producedBy = *producer;
  unsigned version = llvmVersionOf(*producer).value_or(LLVM_VERSION_MAJOR);
  if (version > LLVM_VERSION_MAJOR)
    return fileError(name, "bitcode from a newer LLVM (" + *producer +
                               "); this kerf is built on LLVM " LLVM_VERSION_STRING);
  // Older bitcode is upgraded once, here. An upgrade adds declarations as bodies are read, so each
  // thread would otherwise see a different module.
  if (version < LLVM_VERSION_MAJOR)
    return source.rewrite(warnings);
  return source;
}

Expected<Source> Source::fromModule(const Module &module, const WarningHandler &warnings) {
  StringRef name = module.getModuleIdentifier();
  if (!module.isMaterialized())
    return fileError(name, "the module is loaded lazily: materialize it, or pass its bitcode");
  Expected<bool> brokenDebugInfo = verify(module, name, {});
  if (!brokenDebugInfo)
    return brokenDebugInfo.takeError();
  Source source = serialize(module, name);
  if (*brokenDebugInfo)
    return source.rewrite(warnings);
  return source;
}

Source Source::serialize(const Module &module, StringRef name) {
  SmallVector<char, 0> bytes;
  writeBitcode(module, bytes);
  auto buffer = std::make_unique<SmallVectorMemoryBuffer>(std::move(bytes), false);
  Source source(name, buffer->getBuffer());
  source.owned = std::move(buffer);
  return source;
}

Error Source::readError(Error error) const {
  return fileError(name(), "damaged or truncated bitcode: " + toString(std::move(error)));
}

Expected<std::unique_ptr<Module>> Source::open(LLVMContext &context) const {
  Expected<std::unique_ptr<Module>> module = getLazyBitcodeModule({bitcode, name()}, context);
  if (!module)
    return readError(module.takeError());
  if (Error error = (*module)->materializeMetadata())
    return readError(std::move(error));
  // LLVM's reader puts off this upgrade until every body is read, but it is needed now because it
  // decides which functions are kernels.
  UpgradeNVVMAnnotations(**module);
  return module;
}

Expected<Source> Source::rewrite(const WarningHandler &warnings,
                                 function_ref<Error(Module &)> edit) const {
  LLVMContext context;
  Expected<std::unique_ptr<Module>> opened = open(context);
  if (!opened)
    return opened.takeError();
  Module &module = **opened;
  // The functions are read one by one and verified first, because Module::materializeAll aborts on
  // invalid IR.
  for (Function &function : module)
    if (Error error = function.materialize())
      return readError(std::move(error));
  if (Error error = verifyAndMend(module, name(), warnings))
    return error;
  if (Error error = module.materializeAll())
    return readError(std::move(error));
  if (edit)
    if (Error error = edit(module))
      return fileError(name(), toString(std::move(error)));
  Source result = serialize(module, name());
  result.producedBy = producedBy;
  return result;
}

Expected<std::unique_ptr<MemoryBuffer>> readInput(StringRef path) {
  if (path == "-")
    return readStream(sys::fs::getStdinHandle(), "<stdin>");
  if (bool isOther = false; !sys::fs::is_other(path, isOther) && isOther) {
    Expected<sys::fs::file_t> file = sys::fs::openNativeFileForRead(path);
    if (!file)
      return fileError(path, "cannot read: " + toString(file.takeError()));
    auto buffer = readStream(*file, path);
    std::ignore = sys::fs::closeFile(*file);
    return buffer;
  }
  if (uint64_t size = 0; !sys::fs::file_size(path, size) && size > maxInputBytes)
    return tooLarge(path);
  auto buffer = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!buffer)
    return fileError(path, "cannot read: " + buffer.getError().message());
  return std::move(*buffer);
}

void writeBitcode(const Module &module, SmallVectorImpl<char> &buffer) {
  // The optional symbol table (BitcodeWriter::writeSymtab) is left out. Linkers rebuild it, and it
  // costs more to write than a small piece does.
  BitcodeWriter writer(buffer);
  writer.writeModule(module);
  writer.writeStrtab();
}

void writeModule(const Module &module, bool asText, raw_ostream &stream) {
  SmallVector<char, 0> buffer;
  if (asText) {
    module.print(stream, nullptr);
  } else {
    writeBitcode(module, buffer);
    stream.write(buffer.data(), buffer.size());
  }
}

} // namespace kerf
