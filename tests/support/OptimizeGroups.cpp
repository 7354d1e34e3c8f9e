// Optimizes an x86-64 module by groups, as a device link does an AMDGPU one, so that a test can run
// the result. Its kernels are the `spir_kernel` functions. Writes a module for each group.
//
//   kerf-optimize-groups MODULE FOLDER BUCKET-SIZE summaries|copies

#include "compile/GroupCalls.h"
#include "ir/NativeProgram.h"
#include "plan/GroupLayout.h"
#include "plan/LinkGroups.h"
#include "worker/Optimizer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace kerf;

namespace {

constexpr unsigned level = 3;

/// The names are given in two steps, since one symbol may need the name that another still has.
void restoreNames(Module &module, const Renaming &renaming) {
  std::vector<std::pair<GlobalValue *, std::string>> names;
  for (GlobalValue &global : module.global_values())
    if (renaming.programNames.contains(global.getName()))
      names.emplace_back(&global, renaming.programName(global.getName()));
  for (auto &[global, name] : names)
    global->setName("");
  for (auto &[global, name] : names) {
    if (GlobalValue *other = module.getNamedValue(name))
      other->setName(name + ".other");
    global->setName(name);
  }
}

/// Returns the attributes of the piece's shared callees.
std::vector<Summary> optimizePiece(const ExtractedPiece &piece, TaskRequest request, bool isLarge,
                                   const Twine &path) {
  LLVMContext context;
  std::unique_ptr<Module> module = cantFail(parseBitcodeFile({piece.module, "piece"}, context));
  request.work = isLarge ? Work::StartOptimizing : Work::Optimize;
  std::vector<Summary> attributes = optimize(*module, request, nullptr, level);
  if (isLarge)
    optimize(*module, {.work = Work::FinishAndGenerate}, nullptr, level);
  if (verifyModule(*module, &errs()))
    std::exit(1);

  restoreNames(*module, piece.renaming);
  for (Function &function : *module)
    if (function.getCallingConv() == CallingConv::SPIR_KERNEL)
      function.setCallingConv(CallingConv::C);
  cantFail(writeToOutput(path.str(), [&](raw_ostream &stream) {
    stream << *module;
    return Error::success();
  }));
  return attributes;
}

} // namespace

int main(int count, char **arguments) {
  LinkGroupOptions options;
  if (count != 5 || !to_integer(arguments[3], options.bucketSize))
    return 2;
  StringRef folder = arguments[2];
  options.isPortable = StringRef(arguments[4]) == "copies";

  Target target;
  target.copiesCallees = target.countsCallees = target.seesVariables = target.mergesObjects = true;
  std::unique_ptr<MemoryBuffer> file = cantFail(readInput(arguments[1]));
  std::unique_ptr<NativeProgram> program =
      cantFail(NativeProgram::load(cantFail(Source::fromBuffer(*file, {})), 1, {}));
  const Index &index = program->index();
  Grouping grouping = formLinkGroups(*program, target, options);
  Layout layout = cantFail(layOutGroups(index, target, grouping));
  std::vector<ExtractedPiece> pieces = cantFail(extractForKeys(*program, layout, true));
  GroupCalls calls(index, target, grouping, layout, pieces);

  SmallVector<uint32_t> order = to_vector(seq<uint32_t>(pieces.size()));
  std::ranges::stable_sort(order, {}, [&](uint32_t each) { return grouping.groups[each].stage; });
  for (uint32_t each : order) {
    bool isLarge = grouping.groups[each].instructions >= 2 * options.bucketSize;
    calls.recordAttributes(each, optimizePiece(pieces[each], calls.describe(each), isLarge,
                                               folder + "/group-" + Twine(each) + ".ll"));
  }

  StringSet<> constants;
  for (const Symbol &symbol : index.symbols)
    constants.insert(symbol.unescapedName());
  pieces =
      cantFail(extractForKeys(*program, layOutVariables(index, target, grouping, constants), true));
  optimizePiece(pieces.front(), {}, /*isLarge=*/false, folder + "/variables.ll");
  outs() << order.size() << " groups, " << count_if(grouping.sharing, isSharedCallee)
         << " shared callees\n";
  return 0;
}
