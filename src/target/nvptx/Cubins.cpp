#include "target/nvptx/Cubins.h"

#include "process/Process.h"
#include "support/Scratch.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

std::string ptxFeatureOf(const Index &index) {
  unsigned newest = 0;
  for (const Symbol &symbol : index.symbols)
    if (const Function *function = symbol.definedFunction())
      for (StringRef feature :
           split(function->getFnAttribute("target-features").getValueAsString(), ','))
        if (unsigned version = 0; feature.consume_front("+ptx") && to_integer(feature, version))
          newest = std::max(newest, version);
  return newest ? "+ptx" + utostr(newest) : "";
}

static std::vector<std::string> debugFlags(StringRef ptx) {
  // ptxas takes full debug info only for code that it does not optimize.
  if (ptx.split("\n.target").second.split('\n').first.contains("debug"))
    return {"-g", "-O0", "--dont-merge-basicblocks", "--return-at-end"};
  if (ptx.contains("\t.loc\t"))
    return {"-lineinfo"};
  return {};
}

Error assemble(const std::string &ptxas, const CodegenOptions &options, TaskResult &unit) {
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  if (Error error = scratch->write("unit.ptx", unit.code).takeError())
    return error;
  std::vector<std::string> command = {ptxas,      "-c", "-arch=" + options.cpu,
                                      "unit.ptx", "-o", "unit.cubin"};
  std::vector<std::string> flags = debugFlags(unit.code);
  if (options.level == 0 && !is_contained(flags, "-O0"))
    flags.emplace_back("-O0");
  append_range(command, flags);

  // From inside the folder: ptxas writes its arguments into the object.
  Expected<ProcessResult> run = runProgramOrFail(command, scratch->folder());
  if (!run)
    return run.takeError();
  if (StringRef said = StringRef(run->err).rtrim(); !said.empty())
    unit.warnings.push_back(said.str());
  return readFile(scratch->path("unit.cubin")).moveInto(unit.code);
}

Key assemblerKey(const Assembler &assembler) {
  Key key("assembler");
  // ptxas loads only the system's libraries, so any copy of it on any machine will do.
  if (!assembler.ptxas.empty())
    key.addProgram(assembler.ptxas).addEnvironment({"PTXAS_"});
  return key;
}

} // namespace kerf
