#include "sycl/cache/ImageTool.h"

#include "support/Environment.h"
#include "support/Files.h"
#include "support/Path.h"
#include "sycl/StableBytes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"

#include <unistd.h>

using namespace llvm;

namespace kerf::sycl {
namespace {

/// Returns `path` and, if it is a folder, the paths of its entries.
std::vector<std::string> withContents(StringRef path) {
  std::vector<std::string> paths = listFolder(path);
  paths.insert(paths.begin(), path.str());
  return paths;
}

/// Adds the folders through which the OpenCL loader finds its compiler, and this machine's CPU,
/// which that compiler targets.
bool addOpenClSetup(Key &key, StringRef program, const ImageCall &) {
  std::string prefix = sys::path::parent_path(sys::path::parent_path(realPath(program))).str();
  for (const std::string &folder :
       {variable("OCL_ICD_VENDORS").str(), variable("OPENCL_VENDOR_PATH").str(),
        prefix + "/etc/OpenCL/vendors", std::string("/etc/OpenCL/vendors"),
        std::string("/etc/OpenCL/layers")})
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
  return any_of(variablesStartingWith(prefixes),
                [](StringRef entry) { return asksForMore(entry.split('=').first); });
}

/// Such a variable means something else in another working folder.
bool namesRelativePath(ArrayRef<StringRef> prefixes) {
  auto isRelative = [](StringRef path) { return !path.starts_with("/") && sys::fs::exists(path); };
  return any_of(variablesStartingWith(prefixes), [&](StringRef entry) {
    return any_of(split(entry.split('=').second, ':'), isRelative);
  });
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
  if (namesRelativePath(tool.steering) || namesRelativePath({"LD_PRELOAD="}))
    key.add(absolutePath("."));
  key.addList(call.options);
  key.add(sys::path::extension(call.input)).add(sys::path::extension(call.output));
  auto hideIds = [&](std::string &image) {
    if (tool.translates)
      findCompileIds(image, hidden.ids);
    maskCompileIds(hidden.ids, hiddenIdStart).hide(image);
    hidden.count = hidden.ids.empty() ? 0 : StringRef(image).count(hiddenIdStart);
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
    if (!library.rsplit('/').second.starts_with("libintelocl"))
      continue;
    StringRef folder = sys::path::parent_path(library);
    std::string settings = contentsOf((folder + "/cl.cfg").str());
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
