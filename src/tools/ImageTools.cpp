// The drop-in llvm-spirv, opencl-aot and ocloc.
//
// A SYCL link runs these once for each image. They are the real tools behind a cache:
//
//   recognize the command line -> hash what the result depends on -> replay it, or run and keep it
//
// Only what is known to turn one image into one file is cached. Anything else, down to one unknown
// option, is left to the real tool.

#include "cache/Cache.h"
#include "process/Process.h"
#include "process/RealTool.h"
#include "support/Scratch.h"
#include "tools/ImageCall.h"
#include "tools/Settings.h"
#include "tools/Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Host.h"

#include <unistd.h>

using namespace llvm;

namespace kerf {
namespace {

std::string variable(StringRef name) { return sys::Process::GetEnv(name).value_or(""); }

/// `path` and, if it is a folder, what is in it.
std::vector<std::string> withContents(StringRef path) {
  std::vector<std::string> paths = {path.str()};
  std::error_code code;
  for (sys::fs::directory_iterator entry(path, code), end; entry != end && !code;
       entry.increment(code))
    paths.push_back(entry->path());
  llvm::sort(paths);
  return paths;
}

/// The OpenCL loader finds the compiler through these folders, and that compiles for this CPU.
bool addOpenClSetup(Key &key, StringRef program, const ImageCall &) {
  SmallString<128> real;
  std::ignore = sys::fs::real_path(program, real);
  std::string prefix = sys::path::parent_path(sys::path::parent_path(real)).str();
  for (const std::string &folder :
       {variable("OCL_ICD_VENDORS"), variable("OPENCL_VENDOR_PATH"), prefix + "/etc/OpenCL/vendors",
        std::string("/etc/OpenCL/vendors"), std::string("/etc/OpenCL/layers")})
    for (const std::string &path : withContents(folder))
      key.add(path).addInstalled(path);

  std::vector<std::string> features;
  for (const auto &feature : sys::getHostCPUFeatures())
    if (feature.second)
      features.push_back(feature.first().str());
  llvm::sort(features);
  key.add(sys::getHostCPUName()).addList(features);
  return true;
}

/// ocloc and its compiler take further options, of any kind, from these files.
bool hasNoOptionFiles(Key &, StringRef, const ImageCall &call) {
  std::string stem = StringRef(call.input).rsplit('.').first.str();
  const std::string files[] = {stem + "_options.txt",
                               stem + "_ocloc_options.txt",
                               stem + "_internal_options.txt",
                               "igdrcl.config",
                               "neo.config",
                               "igc.conf",
                               "/tmp/IntelIGC/debugFlags/Options.txt"};
  return none_of(files, [](const std::string &path) { return sys::fs::exists(path); });
}

struct ImageTool {
  StringLiteral name;
  /// Names the real tool.
  StringLiteral variable;
  const ImageSyntax &syntax;
  /// The prefixes of the variables that steer it.
  ArrayRef<StringRef> steering = {};
  /// Adds what else the result depends on. False if that cannot be known.
  bool (*addSetup)(Key &, StringRef program, const ImageCall &) = nullptr;
};

constexpr StringRef cpuVariables[] = {"CL_",      "OCL_",      "OPENCL_", "VOLCANO_",
                                      "SYCL_CPU", "DPCPP_CPU", "INTEL_"};
constexpr StringRef gpuVariables[] = {"IGC_", "NEO", "OCL", "CL_", "VISA", "CM_", "VC_"};

const ImageTool imageTools[] = {
    {"llvm-spirv", "KERF_LLVM_SPIRV", llvmSpirvSyntax},
    {"opencl-aot", "KERF_OPENCL_AOT", openClAotSyntax, cpuVariables, addOpenClSetup},
    {"ocloc", "KERF_OCLOC", oclocSyntax, gpuVariables, hasNoOptionFiles},
};

bool environmentAsksForMore(ArrayRef<StringRef> prefixes) {
  for (char **entry = environ; *entry; ++entry) {
    StringRef name = StringRef(*entry).split('=').first;
    if (any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); }) &&
        asksForMore(name))
      return true;
  }
  return false;
}

/// Null if the call must not be cached.
std::optional<Key> keyOf(const ImageTool &tool, StringRef program, const ImageCall &call) {
  // Debug info may name the folder, and variables may hold paths that start from it.
  SmallString<128> folder;
  if (environmentAsksForMore(tool.steering) || sys::fs::current_path(folder))
    return std::nullopt;
  Key key(tool.name);
  key.add(buildIdentity()).addTool(program).addEnvironment(tool.steering).add(folder);
  key.addList(call.options);
  key.add(sys::path::extension(call.input)).add(sys::path::extension(call.output));
  if (errorToBool(key.addFile(call.input)) || (tool.addSetup && !tool.addSetup(key, program, call)))
    return std::nullopt;
  return key;
}

/// The OpenCL CPU compiler reads cl.cfg and its built-in functions from its own folder. Null if
/// cl.cfg asks for more than the output.
std::optional<std::vector<std::string>> withCompilerFiles(ArrayRef<std::string> libraries) {
  std::vector<std::string> files = libraries;
  for (StringRef library : libraries) {
    if (!sys::path::filename(library).starts_with("libintelocl"))
      continue;
    StringRef folder = sys::path::parent_path(library);
    std::string settings = expectedToOptional(readFile((folder + "/cl.cfg").str())).value_or("");
    for (StringRef line : split(settings, '\n')) {
      auto [name, value] = line.trim().split('=');
      bool isOff = value.trim().empty() || value.trim().equals_insensitive("false");
      if (name.starts_with("CL_") && asksForMore(name) && !isOff)
        return std::nullopt;
    }
    append_range(files, withContents(folder));
  }
  return files;
}

/// The driver's file names are random, so they are left out of the key unless they show.
bool showsFileNames(const ToolResult &result, const ImageCall &call) {
  for (StringRef text : {StringRef(result.output), StringRef(result.out), StringRef(result.err)})
    if (text.contains(sys::path::stem(call.input)) || text.contains(sys::path::stem(call.output)))
      return true;
  return false;
}

Key withFileNames(Key key, const ImageCall &call) {
  key.add(call.input).add(call.output);
  return key;
}

void keep(Cache &cache, const Key &key, const ImageCall &call, const ProcessResult &run) {
  std::optional<std::string> output = expectedToOptional(readFile(call.output));
  std::optional<std::vector<std::string>> dependencies = withCompilerFiles(run.libraries);
  if (!output || !dependencies)
    return;
  ToolResult result{std::move(*output), run.out, run.err, std::move(*dependencies)};
  storeResult(cache, showsFileNames(result, call) ? withFileNames(key, call) : key, result);
  cache.trim();
}

void print(StringRef out, StringRef err) {
  outs() << out;
  outs().flush();
  errs() << err;
}

Error runCached(Tool &tool, ArrayRef<std::string> command, const ImageCall &call, const Key &key,
                const Settings &settings) {
  tool.beginWork(call.input);
  Cache cache(settings.cacheOptions(tool));
  std::optional<ToolResult> result = loadResult(cache, key);
  if (!result)
    result = loadResult(cache, withFileNames(key, call));
  if (result) {
    print(result->out, result->err);
    if (Error error = tool.output().write(call.output, result->output))
      return error;
    return tool.output().commit();
  }

  // The driver creates the output beforehand, so that it exists says nothing.
  std::string before = fileIdentity(call.output);
  Expected<ProcessResult> run = runProgram(command);
  if (!run) {
    // Such as for want of a temporary folder, which the real tool may not need.
    consumeError(run.takeError());
    return replaceProcess(command);
  }
  print(run->out, run->err);
  if (run->status != 0)
    tool.exit(run->status);
  if (fileIdentity(call.output) != before)
    keep(cache, key, call, *run);
  return Error::success();
}

} // namespace

Error runImageTool(Tool &tool) {
  const ImageTool &real = *find_if(imageTools, [&](const ImageTool &row) {
    return sys::path::filename(tool.invokedAs()).starts_with(row.name);
  });
  Expected<std::string> program = findRealTool({real.name}, real.variable);
  if (!program)
    return program.takeError();
  std::vector<std::string> command = {*program};
  append_range(command, tool.rawArguments());

  Expected<Settings> settings = Settings::fromEnvironment();
  if (!settings)
    return settings.takeError();
  if (!settings->cache.folder.empty())
    if (std::optional<ImageCall> call = recognize(real.syntax, ArrayRef(command).drop_front()))
      if (std::optional<Key> key = keyOf(real, *program, *call))
        return runCached(tool, command, *call, *key, *settings);
  return replaceProcess(command);
}

} // namespace kerf
