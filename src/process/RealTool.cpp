#include "process/RealTool.h"

#include "support/Environment.h"
#include "support/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

using namespace llvm;

namespace kerf {

std::string ownPath() { return realPath("/proc/self/exe"); }

Expected<std::string> findToolsFolder() {
  SmallString<128> folder(ownPath());
  sys::path::remove_filename(folder);
  sys::path::append(folder, "..", "libexec", "kerf");
  sys::path::remove_dots(folder, /*remove_dot_dot=*/true);
  if (!sys::fs::is_directory(folder))
    return fileError(folder, "the drop-in programs are not there; was kerf copied without them?");
  return folder.str().str();
}

bool isKerf(StringRef path) {
  return sys::fs::equivalent(path, "/proc/self/exe") ||
         sys::path::filename(realPath(path)) == "kerf";
}

/// Lists the tools that kerf has found, one on each line. If one of them starts kerf again, that
/// kerf passes over it, or the two would call each other forever.
constexpr char foundVariable[] = "KERF_FOUND_TOOLS";

/// Returns the variable as this process inherited it. `findRealTool` adds to it with setenv, which
/// leaves /proc/self/environ as it was.
static std::string foundByCallers() {
  std::optional<std::string> inherited = expectedToOptional(readFile("/proc/self/environ"));
  // Without /proc, the current value still keeps kerf and a wrapper from calling each other
  // forever.
  if (!inherited)
    return variable(foundVariable).str();
  for (StringRef entry : split(*inherited, '\0'))
    if (auto [name, value] = entry.split('='); name == foundVariable)
      return value.str();
  return "";
}

bool isCalledByRealTool() { return !foundByCallers().empty(); }

static std::string callerPath() { return realPath("/proc/" + Twine(::getppid()) + "/exe"); }

bool isCalledByCompiler() {
  std::string caller = callerPath();
  StringRef name = sys::path::filename(caller);
  return name.contains("clang") || name.starts_with("llvm-") || name.starts_with("ic");
}

Expected<std::string> locateRealTool(ArrayRef<StringRef> names, const NamedTool &tool,
                                     StringRef lastResort, StringRef compilers) {
  std::string found = foundByCallers();
  auto leadsBackHere = [&](StringRef path) { return is_contained(split(found, '\n'), path); };
  // A wrapper may run in another folder, where a relative name of its own leads nowhere.
  if (const std::string &named = tool.program; !named.empty() && !leadsBackHere(named)) {
    ErrorOr<std::string> path = sys::findProgramByName(named);
    if (!path || !sys::fs::can_execute(*path))
      return makeError(tool.variable + " is '" + named + "', which is not a program");
    if (isKerf(*path))
      return makeError(tool.variable + " must name the real " + names.front() + ", not kerf");
    if (!leadsBackHere(*path))
      return *path;
  }

  std::string caller = callerPath();
  SmallVector<StringRef> folders;
  // A shell or make in /usr/bin says nothing about the toolchain, and must not outrank PATH.
  StringRef beside = sys::path::parent_path(caller);
  if (isCalledByCompiler())
    folders = {beside, sys::path::parent_path(beside)};
  // The caller may be a copy of the linker wrapper, in a folder of links to DPC++'s tools. The link
  // to llvm-foreach then shows where DPC++ is installed.
  std::string linked = folders.empty() ? "" : realPath(beside + "/llvm-foreach");
  if (StringRef home = sys::path::parent_path(linked); !home.empty() && home != beside)
    folders = {beside, home, sys::path::parent_path(home)};
  // A driver would have looked in these folders before its own.
  SmallVector<StringRef> first;
  SplitString(variable("COMPILER_PATH"), first, ":");
  SplitString(compilers, first, ":");
  folders.insert(folders.begin(), first.begin(), first.end());
  SplitString(variable("PATH"), folders, ":");
  if (!lastResort.empty())
    folders.push_back(lastResort);
  for (StringRef folder : folders)
    for (StringRef name : names)
      if (std::string path = (folder + "/" + name).str();
          sys::fs::can_execute(path) && !isKerf(path) && !leadsBackHere(path))
        return path;
  return makeError("cannot find the real " + names.front() +
                   " beside the compiler or on PATH; set " + tool.variable);
}

Expected<std::string> findRealTool(ArrayRef<StringRef> names, const NamedTool &tool,
                                   StringRef lastResort) {
  Expected<std::string> path = locateRealTool(names, tool, lastResort);
  if (path)
    setVariable(foundVariable, variable(foundVariable) + *path + "\n");
  return path;
}

} // namespace kerf
