#include "text/TextProgram.h"

#include "support/Threads.h"
#include "text/CallArguments.h"

#include <atomic>

using namespace llvm;

namespace kerf {

Expected<std::unique_ptr<TextProgram>> TextProgram::read(StringRef name, std::string text,
                                                         unsigned threads, Assembler assembler,
                                                         TextIndexOptions options) {
  std::unique_ptr<TextProgram> program(
      new TextProgram(name, std::move(text), threads, std::move(assembler)));
  Error error = TextModule::parse(program->text, options.isLinked).moveInto(program->module);
  if (!error)
    error = indexText(program->module, options).moveInto(program->symbolIndex);
  if (error)
    return fileError(name, toString(std::move(error)));
  program->writer.emplace(program->module, program->symbolIndex);
  return program;
}

DenseMap<SymbolId, Parameters> TextProgram::findParameters(const std::vector<bool> &live) {
  return compareCalls(module, symbolIndex, live);
}

Error TextProgram::extract(const Layout &layout, const ExtractOptions &options,
                           PieceVisitor visit) {
  if (options.forMerging)
    writer->findSharedTypes();
  auto extractOne = [&](size_t number) -> Error {
    Renaming renaming;
    Expected<std::string> piece = writer->write(layout, layout.pieces[number], options, renaming);
    if (piece && assembler && !options.asText && !options.forKeys)
      piece = assembler(*piece);
    return piece ? visit(number, *piece, std::move(renaming)) : piece.takeError();
  };

  size_t count = layout.pieces.size();
  std::atomic<size_t> next = 0;
  return runThreads(std::clamp<size_t>(count, 1, threadCount(threads)), [&](unsigned) -> Error {
    for (size_t number = next++; number < count; number = next++) {
      if (Error error = extractOne(number)) {
        next = count;
        return error;
      }
    }
    return Error::success();
  });
}

} // namespace kerf
