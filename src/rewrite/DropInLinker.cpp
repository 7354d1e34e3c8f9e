#include "rewrite/DropInLinker.h"

#include "process/RealTool.h"
#include "support/Environment.h"
#include "support/Path.h"
#include "support/Words.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {

void useDropInLinker(StepGraph &graph) {
  std::optional<std::string> tools = expectedToOptional(findToolsFolder());
  StringSet<> bitcode;
  StringRef compilerFolder;
  for (Step &step : graph) {
    Job &job = step.job;
    if (job.words.empty())
      continue;
    std::string &program = job.words.front();
    if (job.isClang()) {
      compilerFolder = sys::path::parent_path(program);
      if (job.has("-emit-llvm-bc"))
        bitcode.insert_range(step.out);
      continue;
    }
    job.variables = {std::string(slotVariable) + "=1"};
    if (fs::equivalent(program, ownPath())) {
      // kerf's lld looks for the real one beside its caller, which would have been the compiler.
      job.variables.push_back("PATH=" + withFirstFolder("PATH", compilerFolder));
    } else if (tools && hasWord("lld ld.lld", job.name()) &&
               any_of(step.in, [&](StringRef input) { return bitcode.contains(input); })) {
      job.variables.push_back("KERF_LLD=" + program);
      program = pathIn(*tools, job.name());
    } else if (tools) {
      job.variables.push_back("COMPILER_PATH=" + withFirstFolder("COMPILER_PATH", *tools));
    }
  }
}

} // namespace kerf
