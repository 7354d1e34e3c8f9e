#include "compile/Build.h"

#include "toolchain/ReadModule.h"

using namespace llvm;

namespace kerf {

Expected<std::unique_ptr<Program>> BuildContext::read(StringRef text) const {
  return readModule({text, name}, {.threads = options.threads, .isPrinted = true});
}

bool BuildContext::steersModulePasses() const {
  return any_of(options.codegen.llvmOptions, [](StringRef option) {
    return option.contains("amdgpu") && (option.contains("-lds") || option.contains("ctor-dtor") ||
                                         option.contains("function-calls"));
  });
}

bool BuildContext::needsLowering(const Index &index) const {
  return target.needsLowering(index, Cut::Functions) ||
         (target.countsCallees && steersModulePasses() &&
          any_of(index.symbols, std::mem_fn(&Symbol::isCallable)));
}

Timeline::Task BuildContext::describe(const Index &index, const TiedPiece &piece,
                                      StringRef name) const {
  return {.name = name.str(),
          .functions = piece.functions,
          .instructions = piece.instructions,
          .ties = options.recordsTies ? nameTies(index, piece) : std::vector<NamedTie>()};
}

Expected<std::vector<ExtractedPiece>> extractForKeys(Program &program, const Layout &layout,
                                                     bool forMerging) {
  std::vector<ExtractedPiece> pieces(layout.pieces.size());
  auto keep = [&](size_t number, StringRef module, Renaming renaming) {
    pieces[number] = {module.str(), std::move(renaming)};
    return Error::success();
  };
  if (Error error = program.extract(layout, {.forKeys = true, .forMerging = forMerging}, keep))
    return error;
  return pieces;
}

} // namespace kerf
