#include "toolchain/Toolchain.h"

#include "process/Process.h"
#include "process/RealTool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {

Toolchain Toolchain::own() { return {.lld = {ownPath(), "worker"}}; }

Key Toolchain::key() const {
  Key key("toolchain");
  // Every key has kerf's own build.
  if (isOwn())
    return key;
  key.addProgram(clang);
  if (!job)
    key.addProgram(lld.front()).addEnvironment({"LLD_"});
  // Only the contents count, so a toolchain is the same wherever it is installed.
  SmallVector<StringRef> byName(libraries.begin(), libraries.end());
  std::ranges::stable_sort(byName, {}, [](StringRef path) { return sys::path::filename(path); });
  for (StringRef library : byName)
    if (library.contains('/'))
      key.addInstalled(library);
  // The keys of the programs stand for their paths, and a job counts among the options.
  return key.addList(ArrayRef(toRecord()).drop_front(3).drop_back(2));
}

Record Toolchain::toRecord() const {
  return {clang,
          pack(lld),
          pack(libraries),
          pack(optimizerOptions),
          dumpsText ? "1" : "",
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
  if (record.size() != 13 || list(1).empty() == list(11).empty())
    return std::nullopt;
  return Toolchain{.clang = record[0],
                   .lld = list(1),
                   .optimizerOptions = list(3),
                   .job = list(11).empty() ? std::nullopt
                                           : std::optional(ClangJob{list(11), !record[12].empty()}),
                   .libraries = list(2),
                   .dumpsText = !record[4].empty(),
                   .emitsOptimizedModule = !record[5].empty(),
                   .figures = {record[6], record[7], list(8), list(9)},
                   .obstacleToStandIns = record[10]};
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
  Expected<ProcessResult> run = runProgram(words, RunOptions{.folder = scratch->folder()});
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

constexpr StringLiteral dumpFolder = "dump";

std::vector<std::string> optionsToDump(const Scratch &scratch) {
  return {"-mllvm", "-print-after=" + noPasses.str(),
          "-mllvm", "-print-module-scope",
          "-mllvm", "-ir-dump-directory=" + scratch.path(dumpFolder)};
}

Expected<std::string> readDump(const Scratch &scratch) {
  std::vector<std::string> files = listFolder(scratch.path(dumpFolder));
  if (files.empty())
    return "";
  if (files.size() > 1)
    return makeError("lld was asked for the text of one module, and wrote " + Twine(files.size()));
  return readFile(files.front());
}

/// Returns the options that make lld do the job, and the names of the files that its code and its
/// bitcode go to.
static std::tuple<std::vector<std::string>, StringRef, StringRef> askLld(const BackEndJob &job,
                                                                         bool savesBitcode,
                                                                         const Toolchain &toolchain,
                                                                         const Scratch &scratch) {
  constexpr StringLiteral savedBitcode = "out.0.5.precodegen.bc";
  std::vector<std::string> options;
  if (job.code == BackEndJob::Code::None && toolchain.emitsOptimizedModule)
    return {{"--plugin-opt=emit-llvm"}, "", "out"};
  if (savesBitcode)
    options.emplace_back("--save-temps=precodegen");
  // What lld itself would write is the result of linking the object, and lacks some of its symbols.
  if (job.code == BackEndJob::Code::Object) {
    options.push_back("--plugin-opt=obj-path=" + scratch.path("object"));
    return {options, "object", savedBitcode};
  }
  options.emplace_back("--lto-emit-asm");
  if (job.code == BackEndJob::Code::Assembly)
    return {options, "out.lto.s", savedBitcode};
  // The code generator is stopped before its first pass.
  options.insert(options.end(), {"-mllvm", "-stop-before=pre-isel-intrinsic-lowering"});
  return {options, "", savedBitcode};
}

/// The program runs in this process's folder, since assembly may include a file from there.
static Expected<BackEndRun> collect(ArrayRef<std::string> words, const Scratch &scratch,
                                    StringRef codeName, StringRef textName) {
  Expected<ProcessResult> run = runProgram(words);
  if (!run)
    return run.takeError();
  BackEndRun result{.hasFailed = run->status != 0, .messages = run->err + run->out};
  for (auto [name, contents] : {std::pair(codeName, &result.code), {textName, &result.text}})
    if (!result.hasFailed && !name.empty())
      if (Error error = scratch.read(name).moveInto(*contents))
        return error;
  return result;
}

static Expected<BackEndRun> runOwn(const Toolchain &toolchain, CodegenOptions codegen,
                                   StringRef text, const BackEndJob &job, const Scratch &scratch) {
  append_range(codegen.llvmOptions, job.llvmOptions);
  Record fields = {pack(codegen.toRecord()), job.passes, utostr(to_underlying(job.code)),
                   job.printsModule ? "1" : ""};
  if (Error error = joinErrors(scratch.write(jobFile, pack(fields)).takeError(),
                               scratch.write(moduleFile, text).takeError()))
    return error;
  std::vector<std::string> words = toolchain.lld;
  words.insert(words.end(), {"--piece", scratch.folder()});
  return collect(words, scratch, job.code == BackEndJob::Code::None ? "" : codeFile.data(),
                 job.printsModule ? textFile.data() : "");
}

Expected<BackEndRun> runBackEnd(const Toolchain &toolchain, const CodegenOptions &codegen,
                                StringRef module, BackEndJob job) {
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  if (job.publicNames) {
    if (Error error = scratch->write("public", *job.publicNames).takeError())
      return error;
    job.llvmOptions.push_back("-internalize-public-api-file=" + scratch->path("public"));
  }
  if (toolchain.isOwn())
    return runOwn(toolchain, codegen, module, job, *scratch);

  Expected<std::string> bitcode = identify_magic(module) == file_magic::bitcode
                                      ? module.str()
                                      : assembleModule(toolchain.clang, module);
  if (!bitcode)
    return makeError("kerf has made a bucket, and " + toString(bitcode.takeError()));
  Expected<std::string> piece = scratch->write("piece.bc", *bitcode);
  if (!piece)
    return piece.takeError();

  std::vector<std::string> words = toolchain.lld;
  words.insert(words.end(),
               {"-r", *piece, "-o", scratch->path("out"), "--threads=1",
                "--lto-O" + utostr(codegen.optimizerLevel), "--lto-CGO" + utostr(codegen.level)});
  if (!codegen.cpu.empty())
    words.push_back("-plugin-opt=mcpu=" + codegen.cpu);
  for (const std::string &option : concat<const std::string>(codegen.llvmOptions, job.llvmOptions))
    words.insert(words.end(), {"-mllvm", option});
  append_range(words, toolchain.optimizerOptions);
  // Only a list of passes that kerf spells out can end with the one that is dumped.
  bool dumps = job.printsModule && toolchain.dumpsText && !job.passes.empty(),
       savesBitcode = job.printsModule && !dumps;
  if (!job.passes.empty())
    words.push_back("--lto-newpm-passes=" + job.passes + (dumps ? "," + noPasses.str() : ""));
  if (dumps)
    append_range(words, optionsToDump(*scratch));
  auto [request, codeName, bitcodeName] = askLld(job, savesBitcode, toolchain, *scratch);
  append_range(words, request);

  Expected<BackEndRun> run = collect(words, *scratch, codeName, savesBitcode ? bitcodeName : "");
  if (!run || run->hasFailed || !job.printsModule)
    return run;
  Expected<std::string> text =
      dumps ? readDump(*scratch) : printModule(toolchain.clang, run->text, /*isVerified=*/true);
  if (!text || text->empty())
    return text ? makeError("lld has not written the text of a bucket") : text.takeError();
  run->text = std::move(*text);
  return run;
}

} // namespace kerf
