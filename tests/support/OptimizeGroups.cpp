// Optimizes an x86-64 module by groups, as a device link does an AMDGPU one, so that a test can run
// the result. Its kernels are the `spir_kernel` functions. Writes a module for each group. It
// runs the clang and ld.lld of PATH.
//
//   kerf-optimize-groups MODULE FOLDER BUCKET-SIZE summaries|copies

#include "compile/GroupCalls.h"
#include "plan/GroupLayout.h"
#include "plan/LinkGroups.h"
#include "toolchain/PieceCompiler.h"
#include "toolchain/ReadModule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace kerf;

namespace {

template <typename T> T orExit(Expected<T> value) { return ExitOnError()(std::move(value)); }

std::string findOnPath(StringRef name) {
  return orExit(errorOrToExpected(sys::findProgramByName(name)));
}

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
std::vector<Summary> optimizePiece(const Toolchain &toolchain, const ExtractedPiece &piece,
                                   TaskRequest request, const Twine &path) {
  request.module = piece.module;
  request.work = Work::Optimize;
  TaskResult result = orExit(compilePiece(toolchain, {.optimizerLevel = 3}, request));
  LLVMContext context;
  SMDiagnostic problem;
  std::unique_ptr<Module> module = parseAssemblyString(result.code, problem, context);
  if (!result.error.empty() || !module || verifyModule(*module, &errs())) {
    errs() << path << ": " << result.error << problem.getMessage() << '\n';
    std::exit(1);
  }

  restoreNames(*module, piece.renaming);
  for (Function &function : *module)
    if (function.getCallingConv() == CallingConv::SPIR_KERNEL)
      function.setCallingConv(CallingConv::C);
  cantFail(writeToOutput(path.str(), [&](raw_ostream &stream) {
    stream << *module;
    return Error::success();
  }));
  return result.summaries;
}

} // namespace

int main(int count, char **arguments) {
  GroupRules rules;
  if (count != 5 || !to_integer(arguments[3], rules.largeWeight))
    return 2;
  StringRef folder = arguments[2];
  rules.untying = StringRef(arguments[4]) == "copies" ? Untying::ByCopying : Untying::BySummaries;

  Toolchain toolchain{
      .clang = findOnPath("clang"), .lld = {findOnPath("ld.lld")}, .emitsOptimizedModule = true};
  Target target;
  target.copiesCallees = target.countsCallees = target.seesVariables = target.mergesObjects = true;
  std::string text = orExit(readFile(arguments[1]));
  std::unique_ptr<Program> program = orExit(readModule(
      {text, arguments[1]}, {.threads = 1, .clang = toolchain.clang, .index = {.isLinked = true}}));
  const Index &index = program->index();
  Grouping grouping = formLinkGroups(*program, target, rules);
  Layout layout = orExit(layOutGroups(index, target, grouping));
  std::vector<ExtractedPiece> pieces = orExit(extractForKeys(*program, layout, true));
  GroupCalls calls(index, target, grouping, layout, pieces);

  SmallVector<uint32_t> order = to_vector(seq<uint32_t>(pieces.size()));
  std::ranges::stable_sort(order, {}, [&](uint32_t each) { return grouping.groups[each].stage; });
  for (uint32_t each : order)
    calls.record(each,
                 optimizePiece(toolchain, pieces[each], calls.describe(each),
                               folder + "/group-" + Twine(each) + ".ll"),
                 {});

  StringSet<> constants;
  for (const Symbol &symbol : index.symbols)
    constants.insert(symbol.unescapedName());
  pieces =
      orExit(extractForKeys(*program, layOutVariables(index, target, grouping, constants), true));
  optimizePiece(toolchain, pieces.front(), {}, folder + "/variables.ll");
  outs() << order.size() << " groups, " << count_if(grouping.sharing, isSharedCallee)
         << " shared callees\n";
  return 0;
}
