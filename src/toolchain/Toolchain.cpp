#include "toolchain/Toolchain.h"

#include "process/Process.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"

using namespace llvm;

namespace kerf {

Key Toolchain::key() const {
  Key key("toolchain");
  key.addTool(clang);
  if (!job)
    key.addTool(lld.front()).addEnvironment({"LLD_"});
  for (const std::string &library : libraries)
    key.addInstalled(library);
  // The keys of the programs stand for their paths, and a job counts among the options.
  return key.addList(ArrayRef(toRecord()).drop_front(3).drop_back(2));
}

Record Toolchain::toRecord() const {
  return {clang,
          pack(lld),
          pack(libraries),
          pack(optimizerOptions),
          emitsOptimizedModule ? "1" : "",
          figures.localPrefix,
          figures.externalPrefix,
          pack(figures.suffixes),
          pack(figures.maxima),
          obstacleToStandIns,
          job ? pack(job->flags) : "",
          job && job->endsInBitcode ? "1" : ""};
}

std::optional<Toolchain> Toolchain::fromRecord(Record record) {
  auto list = [&](size_t field) { return unpack(record[field]).value_or(Record()); };
  if (record.size() != 12 || list(1).empty() == list(10).empty())
    return std::nullopt;
  return Toolchain{.clang = record[0],
                   .lld = list(1),
                   .optimizerOptions = list(3),
                   .job = list(10).empty() ? std::nullopt
                                           : std::optional(ClangJob{list(10), !record[11].empty()}),
                   .libraries = list(2),
                   .emitsOptimizedModule = !record[4].empty(),
                   .figures = {record[5], record[6], list(7), list(8)},
                   .obstacleToStandIns = record[9]};
}

/// clang replaces a module's triple by its own, so it is given the module's.
static std::string tripleOf(StringRef module) {
  if (identify_magic(module) == file_magic::bitcode)
    return expectedToOptional(getBitcodeTargetTriple({module, ""})).value_or("");
  for (StringRef line : split(module, '\n'))
    if (line = line.ltrim(); line.consume_front("target") && line.ltrim().starts_with("triple"))
      return line.split('"').second.split('"').first.str();
  return "";
}

static Expected<std::string> convert(const std::string &clang, StringRef module,
                                     std::vector<std::string> words) {
  std::string triple = tripleOf(module);
  if (triple.empty())
    return makeError("it is not a module with a target triple");
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  if (Error error = scratch->write("module", module).takeError())
    return error;
  words.insert(words.begin(), {clang, "-cc1", "-triple", triple});
  words.insert(words.end(), {"-disable-llvm-passes", "-disable-free", "-Wno-override-module",
                             "-fno-caret-diagnostics", "-x", "ir", "module", "-o", "converted"});
  Expected<ProcessResult> run =
      runProgram(words, RunOptions{.folder = scratch->folder(), .listsLibraries = false});
  if (!run)
    return run.takeError();
  if (run->status != 0 || !run->err.empty())
    return makeError(clang +
                     " cannot read it: " + StringRef(run->err).split('\n').first.take_front(200));
  return readFile(scratch->path("converted"));
}

Expected<std::string> printModule(const std::string &clang, StringRef module, bool isVerified) {
  if (isVerified)
    return convert(clang, module, {"-emit-llvm", "-disable-llvm-verifier"});
  return convert(clang, module, {"-emit-llvm"});
}

Expected<std::string> assembleModule(const std::string &clang, StringRef text) {
  return convert(clang, text, {"-emit-llvm-bc", "-disable-llvm-verifier"});
}

/// Returns the options that make lld write `output`, and the name of the file that it goes to.
static std::pair<std::vector<std::string>, std::string>
askFor(LldOutput output, const Toolchain &toolchain, const Scratch &scratch) {
  // What lld itself would write is the result of linking the object, and lacks some of its symbols.
  if (output == LldOutput::Object)
    return {{"--plugin-opt=obj-path=" + scratch.path("object")}, "object"};
  if (output == LldOutput::Assembly)
    return {{"--lto-emit-asm"}, "out.lto.s"};
  if (toolchain.emitsOptimizedModule)
    return {{"--plugin-opt=emit-llvm"}, "out"};
  // The code generator is stopped before its first pass.
  return {{"--save-temps=precodegen", "--lto-emit-asm", "-mllvm",
           "-stop-before=pre-isel-intrinsic-lowering"},
          "out.0.5.precodegen.bc"};
}

Expected<LldRun> compileWithLld(const Toolchain &toolchain, const CodegenOptions &codegen,
                                StringRef bitcode, LldOutput output,
                                ArrayRef<std::string> options) {
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  Expected<std::string> input = scratch->write("piece.bc", bitcode);
  if (!input)
    return input.takeError();

  std::vector<std::string> words = toolchain.lld;
  words.insert(words.end(),
               {"-r", *input, "-o", scratch->path("out"), "--threads=1",
                "--lto-O" + utostr(codegen.optimizerLevel), "--lto-CGO" + utostr(codegen.level)});
  if (!codegen.cpu.empty())
    words.push_back("-plugin-opt=mcpu=" + codegen.cpu);
  for (const std::string &option : codegen.llvmOptions)
    words.insert(words.end(), {"-mllvm", option});
  auto [request, file] = askFor(output, toolchain, *scratch);
  for (ArrayRef<std::string> more :
       {ArrayRef(toolchain.optimizerOptions), options, ArrayRef(request)})
    append_range(words, more);

  Expected<ProcessResult> run = runProgram(words, RunOptions{.listsLibraries = false});
  if (!run)
    return run.takeError();
  LldRun result{.hasFailed = run->status != 0, .messages = run->err + run->out};
  if (Error error = result.hasFailed ? Error::success()
                                     : readFile(scratch->path(file)).moveInto(result.output))
    return error;
  return result;
}

} // namespace kerf
