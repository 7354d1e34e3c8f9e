#include "sycl/cache/ImageTool.h"

#include "support/Path.h"
#include "support/Scratch.h"
#include "sycl/CompileIds.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Host.h"

#include <unistd.h>

using namespace llvm;

namespace kerf::sycl {
namespace {

std::string variable(StringRef name) { return sys::Process::GetEnv(name).value_or(""); }

/// Returns `path` and, if it is a folder, the paths of its entries.
std::vector<std::string> withContents(StringRef path) {
  std::vector<std::string> paths = {path.str()};
  std::error_code code;
  for (sys::fs::directory_iterator entry(path, code), end; entry != end && !code;
       entry.increment(code))
    paths.push_back(entry->path());
  llvm::sort(paths);
  return paths;
}

/// Adds the folders through which the OpenCL loader finds its compiler, and this machine's CPU,
/// which that compiler targets.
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

constexpr StringRef cpuVariables[] = {"CL_",      "OCL_",      "OPENCL_", "VOLCANO_",
                                      "SYCL_CPU", "DPCPP_CPU", "INTEL_"};
constexpr StringRef gpuVariables[] = {"IGC_", "NEO", "OCL", "CL_", "VISA", "CM_", "VC_"};

constinit const ImageTool imageTools[] = {
    {"llvm-spirv", "KERF_LLVM_SPIRV", llvmSpirvSyntax, /*translates=*/true},
    {"opencl-aot", "KERF_OPENCL_AOT", openClAotSyntax, false, cpuVariables, addOpenClSetup},
    {"ocloc", "KERF_OCLOC", oclocSyntax, false, gpuVariables, hasNoOptionFiles},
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

/// Such a variable means something else in another working folder.
bool namesRelativePath(ArrayRef<StringRef> prefixes) {
  auto isRelative = [](StringRef path) { return !path.starts_with("/") && sys::fs::exists(path); };
  for (char **entry = environ; *entry; ++entry)
    if (StringRef text = *entry;
        any_of(prefixes, [&](StringRef prefix) { return text.starts_with(prefix); }) &&
        any_of(split(text.split('=').second, ':'), isRelative))
      return true;
  return false;
}

} // namespace

const ImageTool *imageToolNamed(StringRef fileName) {
  for (const ImageTool &tool : imageTools)
    if (fileName.starts_with(tool.name))
      return &tool;
  return nullptr;
}

std::optional<Key> keyOf(const ImageTool &tool, StringRef program, const ImageCall &call,
                         HiddenIds &hidden) {
  if (environmentAsksForMore(tool.steering))
    return std::nullopt;
  Key key(tool.name);
  key.add(buildIdentity()).addTool(program).addEnvironment(tool.steering);
  if (namesRelativePath(tool.steering) || namesRelativePath({"LD_LIBRARY_PATH=", "LD_PRELOAD="}))
    key.add(absolutePath("."));
  key.addList(call.options);
  key.add(sys::path::extension(call.input)).add(sys::path::extension(call.output));
  auto hideIds = [&](std::string &image) {
    if (tool.translates)
      hidden = {hideCompileIds(image), countHiddenIds(image)};
  };
  if (errorToBool(key.addFile(call.input, hideIds)) ||
      (tool.addSetup && !tool.addSetup(key, program, call)))
    return std::nullopt;
  return key;
}

// The OpenCL CPU compiler reads cl.cfg and its built-in functions from its own folder.
std::optional<std::vector<std::string>> dependenciesOf(ArrayRef<std::string> libraries) {
  std::vector<std::string> files = libraries;
  for (StringRef library : libraries) {
    if (!sys::path::filename(library).starts_with("libintelocl"))
      continue;
    StringRef folder = sys::path::parent_path(library);
    std::string settings = expectedToOptional(readFile((folder + "/cl.cfg").str())).value_or("");
    for (StringRef line : split(settings, '\n')) {
      auto [name, value] = line.trim().split('=');
      bool isOff = value.trim().empty() || value.trim().equals_insensitive("false");
      // A profiler's settings bear on running programs. Some releases ship with these on.
      if (name.starts_with("CL_") && !name.starts_with("CL_GPA_") && asksForMore(name) && !isOff)
        return std::nullopt;
    }
    append_range(files, withContents(folder));
  }
  return files;
}

} // namespace kerf::sycl
