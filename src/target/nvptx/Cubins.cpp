// LLVM writes only PTX. ptxas turns each piece's into a relocatable cubin, and nvlink links those.

#include "target/nvptx/Cubins.h"

#include "process/Process.h"
#include "support/Scratch.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

std::vector<std::string> debugFlags(StringRef ptx) {
  // ptxas takes full debug info only for code that it does not optimize.
  if (ptx.split("\n.target").second.split('\n').first.contains("debug"))
    return {"-g", "-O0", "--dont-merge-basicblocks", "--return-at-end"};
  if (ptx.contains("\t.loc\t"))
    return {"-lineinfo"};
  return {};
}

class NVPTXBackEnd final : public BackEnd {
public:
  using BackEnd::BackEnd;

  bool accepts(const Triple &triple) const override { return triple.isNVPTX(); }

  // LLVM takes the PTX version from its options, and not from the functions that ask for one.
  void completeOptions(const Index &index, CodegenOptions &options) const override {
    unsigned newest = 0;
    for (SymbolId id : index.ids())
      if (index[id].hasBody())
        for (StringRef feature : split(index.attribute(id, "target-features").value_or(""), ','))
          if (unsigned version = 0; feature.consume_front("+ptx") && to_integer(feature, version))
            newest = std::max(newest, version);
    if (newest && !StringRef(options.features).contains("+ptx"))
      options.features += (options.features.empty() ? "+ptx" : ",+ptx") + utostr(newest);
  }

  Error assemble(const CodegenOptions &options, TaskResult &result) const override {
    std::unique_ptr<Scratch> scratch;
    if (Error error = Scratch::create().moveInto(scratch))
      return error;
    if (Error error = scratch->write("unit.ptx", result.code).takeError())
      return error;
    std::vector<std::string> command = {ptxas(),    "-c", "-arch=" + options.cpu,
                                        "unit.ptx", "-o", "unit.cubin"};
    std::vector<std::string> flags = debugFlags(result.code);
    if (options.level == 0 && !is_contained(flags, "-O0"))
      flags.emplace_back("-O0");
    append_range(command, flags);

    // ptxas writes its arguments into the object, so it runs inside the folder.
    Expected<ProcessResult> run = runProgramOrFail(command, scratch->folder());
    if (!run)
      return run.takeError();
    if (StringRef said = StringRef(run->err).rtrim(); !said.empty())
      result.warnings.push_back(said.str());
    return readFile(scratch->path("unit.cubin")).moveInto(result.code);
  }

  // ptxas loads only the system's libraries, so any copy of it on any machine will do.
  Key assemblerKey() const override {
    Key key = BackEnd::assemblerKey();
    key.addProgram(ptxas()).addEnvironment({"PTXAS_"});
    return key;
  }

  Expected<std::vector<std::string>> join(ArrayRef<PieceObject> objects,
                                          const JoinOptions &) const override {
    std::vector<std::string> cubins;
    for (const PieceObject &object : objects)
      cubins.push_back(object.bytes.str());
    return cubins;
  }

  std::vector<std::string> linkCommand(const CodegenOptions &options) const override {
    return {tools.back(), "-arch=" + options.cpu};
  }
  StringRef objectExtension() const override { return ".cubin"; }

private:
  const std::string &ptxas() const { return tools.front(); }
};

} // namespace

std::unique_ptr<BackEnd> createNVPTXBackEnd(std::vector<std::string> tools) {
  return std::make_unique<NVPTXBackEnd>(std::move(tools));
}

} // namespace kerf
