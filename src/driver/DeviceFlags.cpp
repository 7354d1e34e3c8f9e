#include "driver/DeviceFlags.h"

#include "driver/FlagTable.h"
#include "split/Splitter.h"
#include "steps/Step.h"
#include "support/Descriptors.h"
#include "support/Words.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace kerf {
namespace {

/// The driver names the source right after its language.
const Flag *findSource(ArrayRef<Flag> flags) {
  const Flag *source = nullptr;
  for (size_t place = 1; place < flags.size(); ++place)
    if (flags[place - 1].spelling() == "-x")
      source = flags[place].role == Role::Input ? &flags[place] : nullptr;
  return source;
}

/// A value may be a list, or a pair such as `name=file`.
bool namesPath(StringRef value) {
  SmallVector<StringRef> parts = {value};
  SplitString(value, parts, ",=");
  return any_of(parts, [](StringRef part) { return sys::fs::exists(part); });
}

Refusal findObstacle(const Flag &flag) {
  StringRef word = flag.role == Role::Llvm ? flag.value() : flag.spelling();
  std::string quoted = "'" + word.str() + "'";
  bool isForLlvm = flag.role == Role::Llvm;
  if (flag.role == Role::OtherAction)
    return {Counter::NoObject, quoted + " makes neither an object nor bitcode"};
  if (flag.role == Role::SideOutput ||
      (isForLlvm && (reportsOnCompilation(word) || word.contains("pass-remarks"))))
    return {Counter::SideOutput, "kerf cannot keep what " + quoted + " writes"};
  if (flag.role == Role::WholeModule || word.starts_with("@") ||
      (isForLlvm && (hasContents(word) || hasContents(word.split('=').second) ||
                     word.contains("amdgpu-internalize-symbols="))))
    return {Counter::WholeModule, quoted + " needs the whole module, or a file that no key has"};
  if ((flag.role == Role::Unknown && namesPath(flag.value())) ||
      (flag.role == Role::Input && namesPath(word)))
    return {Counter::WholeModule,
            "kerf does not know who reads " + quoted + ", which names a file that no key has"};
  return {};
}

/// Turns the start of a triple, such as `amdgpu9.0a` or `amdgpu11`, into a processor's usual name.
std::string processorIn(StringRef triple) {
  StringRef version = triple.split('-').first;
  version.consume_front("amdgpu");
  auto [major, minor] = version.split('.');
  if (minor.size() > 1)
    return ("gfx" + major + minor).str();
  return ("gfx" + major + (minor.empty() ? "" : "-") + minor + "-generic").str();
}

} // namespace

Model modelOf(const Job &job) {
  if (!job.isClang())
    return Model::None;
  StringRef language = job.valueOf("-x");
  if (language.starts_with("hip") || language.starts_with("cuda"))
    return language.starts_with("hip") ? Model::Hip : Model::Cuda;
  bool hasTargets =
      !job.suffixOf("-fopenmp-targets=").empty() || !job.suffixOf("--offload-targets=").empty();
  return job.has("-fopenmp") && (hasTargets || job.has("-fopenmp-is-target-device")) ? Model::OpenMp
                                                                                     : Model::None;
}

bool isForHost(const Job &job) {
  return modelOf(job) != Model::None && !job.has("-fcuda-is-device") &&
         !job.has("-fopenmp-is-target-device");
}

Refusal findObstacle(const Job &job) {
  std::vector<Flag> flags = readFlags(job.words);
  const Flag *source = findSource(flags);
  for (const Flag &flag : flags)
    if (Refusal obstacle = &flag == source ? Refusal() : findObstacle(flag))
      return obstacle;
  if (std::ranges::count(flags, Role::Action, &Flag::role) != 1 || lastValue(flags, "-o").empty())
    return {Counter::NoObject, "its device job makes neither an object nor bitcode"};
  // A module is what an earlier job has yet to write.
  if (!source || (lastValue(flags, "-x") != "ir" &&
                  (!hasContents(source->spelling()) || !canBeReadTwice(source->spelling()))))
    return {Counter::Stream, "its source is not a file"};
  // The jobs run in kerf's own folder.
  if (StringRef folder = lastValue(flags, "-fdebug-compilation-dir");
      sys::fs::is_directory(folder) && !sys::fs::equivalent(folder, "."))
    return {Counter::DriverFiles, "its driver may run in another folder"};
  return {};
}

/// An action that the table lacks stands later than the job's own. It then wins, as it would have,
/// and kerf fails to read the output.
Job withAction(const Job &job, ArrayRef<std::string> action, StringRef output) {
  Job changed{{job.words[0], job.words[1]}};
  for (const Flag &flag : readFlags(job.words)) {
    if (flag.spelling() == "-o")
      changed.words.insert(changed.words.end(), {"-o", output.str()});
    else if (flag.spelling() != "-emit-llvm-uselists")
      append_range(changed.words, flag.role == Role::Action ? action : flag.words);
  }
  return changed;
}

ClangJob afterFrontEnd(const Job &job) {
  std::vector<Flag> flags = readFlags(job.words);
  const Flag *source = findSource(flags);
  ClangJob half;
  for (const Flag &flag : flags) {
    if (flag.role == Role::Action)
      half.endsInBitcode = flag.spelling() == "-emit-llvm-bc";
    else if (flag.role != Role::FrontEnd && flag.role != Role::Messages && &flag != source)
      append_range(half.flags, flag.words);
  }
  // C++ stands in for HIP and CUDA, and differs from them in how it contracts by default. CUDA's
  // way gives the back end a say.
  bool hasDefault = lastValue(flags, "-ffp-contract").empty() &&
                    !is_contained(half.flags, "-cl-fast-relaxed-math");
  bool isCuda = modelOf(job) == Model::Cuda && job.isForDevice();
  bool needsLanguage =
      std::ranges::count(flags, Role::Language, &Flag::role) > 0 || (isCuda && hasDefault);
  if (needsLanguage && hasDefault)
    half.flags.emplace_back(isCuda ? "-ffp-contract=fast" : "-ffp-contract=fast-honor-pragmas");
  half.flags.insert(half.flags.end(), {"-x", needsLanguage ? "c++" : "ir"});
  return half;
}

StringRef sourceOf(const Job &job) {
  std::vector<Flag> flags = readFlags(job.words);
  const Flag *source = findSource(flags);
  return source ? source->spelling() : "";
}

StringRef embeddedFileOf(const Job &job) {
  for (StringRef flag : {"-fcuda-include-gpubinary", "-foffload-include-binary"})
    if (job.has(flag))
      return job.valueOf(flag);
  return job.suffixOf("-fembed-offload-object=");
}

std::string processorOf(const Job &job) {
  std::vector<Flag> flags = readFlags(job.words);
  StringRef named = lastValue(flags, "-target-cpu");
  return named.empty() ? processorIn(lastValue(flags, "-triple")) : named.str();
}

std::string architectureOf(const Job &job) {
  std::string name = processorOf(job);
  // LLVM 24 has flags for the modes, which were features before.
  for (std::string mode : {"sramecc", "xnack"}) {
    if (job.has("+" + mode) || job.has("-m" + mode))
      name += ":" + mode + "+";
    else if (job.has("-" + mode) || job.has("-mno-" + mode))
      name += ":" + mode + "-";
  }
  return name;
}

unsigned optimizationLevelOf(const Job &job) {
  StringRef level = "0";
  for (const Flag &flag : readFlags(job.words))
    if (StringRef word = flag.spelling(); word.consume_front("-O"))
      level = word;
  return level == "0" ? 0 : level == "1" ? 1 : hasWord("3 fast", level) ? 3 : 2;
}

} // namespace kerf
