#include "compile/Circumstances.h"

#include "driver/FlagTable.h"
#include "support/Demangle.h"
#include "support/Environment.h"
#include "support/ResponseFiles.h"
#include "support/Words.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr size_t fieldCount = 8;
constexpr StringRef keyedVariables[] = {"LD_PRELOAD=",       "LLD_",          "PTXAS_",
                                        "OFFLOAD_",          "CCC_",          "CLANG_",
                                        "KERF_BUCKET_SIZE=", "KERF_OPTIMIZE="};

/// Returns a command's flags, each with its value. Its inputs and its outputs are left out.
Record flagsIn(ArrayRef<std::string> words) {
  constexpr StringLiteral outputs = "-o -MF -MT -MQ",
                          withValue = "-D -U -I -L -l -B -T -e -m -x -z -mllvm -flavor -target "
                                      "--param --sysroot -include -imacros -isystem -iquote "
                                      "-idirafter -isysroot";
  Record flags;
  while (!words.empty()) {
    StringRef word = words.consume_front();
    bool isOutput = hasWord(outputs, word);
    bool hasValue =
        isOutput || hasWord(withValue, word) || (word.starts_with("-X") && !word.contains('='));
    std::string flag = word.str() + (hasValue && !words.empty() ? " " + words.consume_front() : "");
    if (word.starts_with("-") && !isOutput)
      flags.push_back(std::move(flag));
  }
  return flags;
}

/// Flags of one family set the same thing.
std::string familyOf(StringRef flag) {
  if (flag.starts_with("-O"))
    return "-O";
  return replaced(flag.contains('=') ? flag.rsplit('=').first : flag.rtrim("0123456789"), "no-",
                  "");
}

/// Returns the flags that are more often in `flags` than in `others`.
Record without(ArrayRef<std::string> flags, ArrayRef<std::string> others) {
  StringMap<int> counts;
  for (const std::string &flag : others)
    ++counts[flag];
  Record rest;
  copy_if(flags, std::back_inserter(rest), [&](StringRef flag) { return --counts[flag] < 0; });
  return rest;
}

std::string compareFlags(ArrayRef<std::string> before, ArrayRef<std::string> now) {
  Record gone = without(before, now), changes;
  for (const std::string &flag : without(now, before)) {
    auto old = std::ranges::find(gone, familyOf(flag), familyOf);
    changes.push_back(old == gone.end() ? "'" + flag + "' was added"
                                        : "'" + *old + "' became '" + flag + "'");
    if (old != gone.end())
      gone.erase(old);
  }
  for (const std::string &flag : gone)
    changes.push_back("'" + flag + "' was removed");
  if (changes.empty() && before != now)
    return "the order of the flags changed";
  constexpr size_t mostFlags = 6;
  return join(ArrayRef(changes).take_front(mostFlags), ", ") +
         (changes.size() > mostFlags ? ", and " + utostr(changes.size() - mostFlags) + " more"
                                     : "");
}

/// Returns the names of the pairs whose hash `before` lacks. Those that it had by name come first.
std::pair<Record, Record> findChangedAndNew(ArrayRef<std::string> before,
                                            ArrayRef<std::string> now) {
  Record changed, added;
  for (; now.size() >= 2; now = now.drop_front(2))
    if (!is_contained(before, now[1]))
      (is_contained(before, now[0]) ? changed : added).push_back(now[0]);
  return {changed, added};
}

std::string compareTools(const Circumstances &before, const Circumstances &now, bool listsNew) {
  Record changes;
  for (size_t at = 0; at + 1 < std::min(before.programs.size(), now.programs.size()); at += 2)
    if (const std::string &path = now.programs[at]; before.programs[at + 1] != now.programs[at + 1])
      changes.push_back("the tool " + before.programs[at] +
                        (before.programs[at] == path ? " changed" : " became " + path));
  if (!changes.empty())
    return join(changes, "; ");
  auto [changed, added] = findChangedAndNew(before.otherFiles, now.otherFiles);
  if (!changed.empty())
    return "the toolchain's " + listSome(changed, changed.size()) + " changed";
  return listsNew && !added.empty() ? "the toolchain now uses " + listSome(added, added.size())
                                    : "";
}

} // namespace

Circumstances::Circumstances(History &history, const Toolchain &toolchain, StringRef options,
                             StringRef tools, Record ownFlags)
    : build(brief(buildIdentity())), options(brief(options)),
      userFlags(flagsIn(expandResponseFiles(history.arguments).words)),
      ownFlags(std::move(ownFlags)) {
  auto add = [&](Record &list, const std::string &path) {
    list.insert(list.end(), {path, history.fingerprint(path, /*isProgram=*/&list == &programs)});
  };
  if (!toolchain.isOwn())
    add(programs, toolchain.clang);
  if (!toolchain.isOwn() && !toolchain.job)
    add(programs, toolchain.lld.front());
  for (const std::string &library : toolchain.libraries)
    add(otherFiles, library);
  // Only the files' hashes count, and not their paths.
  std::string hashes = tools.str();
  for (const Record *list : {&programs, &otherFiles})
    for (size_t at = 1; at < list->size(); at += 2)
      hashes += (*list)[at];
  this->tools = brief(hashes);
  Record entries = variablesStartingWith(keyedVariables);
  llvm::sort(entries);
  for (StringRef entry : entries)
    variables.insert(variables.end(), {entry.split('=').first.str(), brief(entry)});
}

Circumstances::Circumstances(Record record) {
  record.resize(std::max(record.size(), fieldCount));
  std::tie(build, options, tools) = std::tie(record[0], record[1], record[2]);
  ArrayRef<std::string> fields = ArrayRef(record).drop_front(3);
  for (Record *list : {&userFlags, &ownFlags, &programs, &otherFiles, &variables})
    *list = unpack(fields.consume_front()).value_or(Record());
  rest = fields;
}

void Circumstances::addProgram(History &history, const std::string &path) {
  if (is_contained(programs, path) || is_contained(otherFiles, path))
    return;
  otherFiles.insert(otherFiles.end(), {path, history.fingerprint(path, /*isProgram=*/true)});
  tools = brief(tools + otherFiles.back());
}

Record Circumstances::toRecord(ArrayRef<std::string> more) const {
  Record record = {
      build,          options,          tools,          pack(userFlags), pack(ownFlags),
      pack(programs), pack(otherFiles), pack(variables)};
  append_range(record, more);
  return record;
}

std::string Circumstances::changesSince(const Circumstances &before, bool isForBackEnd) const {
  if (build != before.build)
    return otherBuild.str();
  bool hasSameOptions = options == before.options;
  std::string ofTools = tools == before.tools ? "" : compareTools(before, *this, hasSameOptions);
  // What a probe finds out is in the tools' key, and may follow from the flags.
  if (tools != before.tools && ofTools.empty() && hasSameOptions) {
    ofTools = variablesSince(before);
    if (ofTools.empty())
      ofTools = "the same tools are now at other paths, or load their libraries otherwise";
  }
  if (hasSameOptions)
    return ofTools;

  std::string ofFlags =
      isForBackEnd ? compareFlags(flagsForBackEnd(before.userFlags), flagsForBackEnd(userFlags))
                   : compareFlags(before.userFlags, userFlags);
  // Another driver has flags of its own, which are not the user's doing.
  if (ofFlags.empty() && ofTools.empty())
    ofFlags = compareFlags(before.ownFlags, ownFlags);
  if (ofFlags.empty())
    return ofTools.empty() ? "the options changed" : ofTools;
  return ofTools.empty() ? ofFlags : ofTools + "; " + ofFlags;
}

std::string Circumstances::variablesSince(const Circumstances &before) const {
  auto [changed, added] = findChangedAndNew(before.variables, variables);
  append_range(changed, added);
  append_range(changed, findChangedAndNew(variables, before.variables).second);
  return changed.empty() ? "" : "the value of " + listSome(changed, changed.size()) + " changed";
}

Record flagsForBackEnd(Record flags) {
  erase_if(flags, [](StringRef flag) {
    return !flag.starts_with("-Wl,") &&
           any_of(split("-D -U -I -i -W -M -L -l --offload-arch", ' '),
                  [&](StringRef start) { return flag.starts_with(start); });
  });
  return flags;
}

Record flagsOf(const CompileOptions &options) {
  const CodegenOptions &codegen = options.codegen;
  Record flags = options.toolchain.optimizerOptions;
  if (options.toolchain.job) {
    Record words = {"clang", "-cc1"};
    append_range(words, options.toolchain.job->flags);
    for (const Flag &flag : readFlags(words))
      flags.push_back(join(flag.words, " "));
    return flags;
  }
  flags.push_back("-O" + utostr(codegen.optimizerLevel));
  if (codegen.level != codegen.optimizerLevel)
    flags.push_back("--lto-CGO" + utostr(codegen.level));
  if (!codegen.features.empty())
    flags.push_back("--mattr=" + codegen.features);
  for (const std::string &option : codegen.llvmOptions)
    flags.push_back("-mllvm " + option);
  return flags;
}

std::string reasonWithoutNotes(const History::Earlier &earlier) {
  if (!earlier.exists)
    return "it is new to this cache, for this processor";
  return earlier.fields.empty()
             ? "kerf cannot tell what changed, since this cache has no notes of the last build"
             : "";
}

std::string withComparison(std::string reason, const History::Earlier &earlier) {
  if (!earlier.otherOutput.empty())
    reason += "; this output is new, and is compared with " + earlier.otherOutput;
  return reason;
}

} // namespace kerf
