#include "compile/Build.h"

using namespace llvm;

namespace kerf {

Timeline::Task BuildContext::describe(const Index &index, const TiedPiece &piece,
                                      StringRef name) const {
  return {.name = name.str(),
          .functions = piece.functions,
          .instructions = piece.instructions,
          .ties = options.recordsTies ? nameTies(index, piece) : std::vector<NamedTie>()};
}

Expected<std::vector<ExtractedPiece>> extractForKeys(Program &program, const Layout &layout) {
  std::vector<ExtractedPiece> pieces(layout.pieces.size());
  auto keep = [&](size_t number, StringRef module, Renaming renaming) {
    pieces[number] = {module.str(), std::move(renaming)};
    return Error::success();
  };
  if (Error error = program.extract(layout, {.forKeys = true}, keep))
    return error;
  return pieces;
}

} // namespace kerf
