// A flag that is not listed here goes to both halves. That is always right, and at worst costs a
// hit.

#include "driver/DeviceFlags.h"

#include "support/Descriptors.h"
#include "support/Words.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral actions = "-emit-obj -emit-llvm-bc";
constexpr StringLiteral resourceRemarks = "-Rpass-analysis=kernel-resource-usage";

/// These make the optimizer or the back end write or print something about the whole module.
constexpr StringLiteral sideOutputStarts =
    "-split-dwarf- -ftime- -opt-record- -stack-usage-file -fstack-usage -stats-file -print-stats "
    "-serialize-diagnostic-file -diagnostic-log-file -coverage- -fcoverage-mapping -mdebug-pass "
    "-fdebug-pass- -fthin-link-bitcode -Rpass -Reverything -verify";
/// These read files that no key has, or run passes that need the whole module.
constexpr StringLiteral wholeModuleStarts =
    "-fprofile-instrument -fprofile-sample -fprofile-remapping -fsanitize= -fsanitize-coverage "
    "--hipstdpar -fpass-plugin -load -mlink-builtin-bitcode-postopt -fembed- -flto=thin "
    "-fthinlto- -ffat-lto- --compress-debug-sections -disable-llvm-passes -disable-llvm-optzns "
    "-fbasic-block-sections -fmemory-profile";

constexpr StringLiteral frontEndOptions =
    "-o -x -I -D -U -include -imacros -include-pch -isystem -iquote -idirafter -isysroot "
    "-internal-isystem -internal-externc-isystem -c-isystem -cxx-isystem -ivfsoverlay "
    "-resource-dir -dependency-file -MT -main-file-name -dumpdir -ferror-limit "
    "-mlink-builtin-bitcode -mlink-bitcode-file -fdebug-compilation-dir";
constexpr StringLiteral frontEndStarts =
    "-I -D -U -MP -sys-header-deps -cuid= -fdebug-compilation-dir= -fcoverage-compilation-dir= "
    "-fdebug-prefix-map= -fmacro-prefix-map= -fcoverage-prefix-map= -fcolor-diagnostics "
    "-fdiagnostics-color -fmessage-length= -Werror -Wno-error";

bool startsWithAny(StringRef word, StringRef starts) {
  return any_of(split(starts, ' '), [&](StringRef start) { return word.starts_with(start); });
}

/// The driver names the source right after its language.
size_t placeOfSource(const Job &job) { return job.placeOfValue("-x") + 1; }

} // namespace

std::string findObstacle(const Job &job) {
  if (count_if(job.words, [](StringRef word) { return hasWord(actions, word); }) != 1 ||
      job.output().empty() || placeOfSource(job) >= job.words.size())
    return "its device job makes neither an object nor bitcode";
  if (!hasContents(sourceOf(job)) || !canBeReadTwice(sourceOf(job)))
    return "its source is not a file";
  // The jobs run in kerf's own folder.
  if (StringRef folder = job.suffixOf("-fdebug-compilation-dir=");
      sys::fs::is_directory(folder) && !sys::fs::equivalent(folder, "."))
    return "its driver may run in another folder";
  StringRef previous;
  for (StringRef word : job.words) {
    bool isForLlvm = std::exchange(previous, word) == "-mllvm";
    if (isForLlvm ? reportsOnCompilation(word) || word.contains("pass-remarks")
                  : word != resourceRemarks && startsWithAny(word, sideOutputStarts))
      return "kerf cannot keep what '" + word.str() + "' writes";
    if (isForLlvm
            ? word.starts_with("@") || hasContents(word) || hasContents(word.split('=').second) ||
                  word.contains("amdgpu-internalize-symbols=")
            : startsWithAny(word, wholeModuleStarts))
      return "'" + word.str() + "' needs the whole module, or a file that no key has";
  }
  return "";
}

Job withAction(Job job, ArrayRef<std::string> action, StringRef output) {
  job.words[job.placeOfValue("-o")] = output;
  // kerf's reader of text does not take the order of uses.
  erase_if(job.words,
           [](StringRef word) { return hasWord(actions, word) || word == "-emit-llvm-uselists"; });
  append_range(job.words, action);
  return job;
}

ClangJob afterFrontEnd(const Job &job) {
  ClangJob half{.endsInBitcode = job.has("-emit-llvm-bc")};
  std::vector<std::string> words = job.words;
  words.erase(words.begin() + static_cast<ptrdiff_t>(placeOfSource(job)));
  for (ArrayRef<std::string> rest = ArrayRef(words).drop_front(2); !rest.empty();) {
    StringRef word = rest.consume_front();
    if (word == "-mllvm" && !rest.empty())
      half.flags.insert(half.flags.end(), {word.str(), rest.consume_front()});
    else if (hasWord(frontEndOptions, word) && !rest.empty())
      rest = rest.drop_front();
    else if (!hasWord(actions, word) && word != "-emit-llvm-uselists" &&
             !startsWithAny(word, frontEndStarts))
      half.flags.push_back(word.str());
  }
  return half;
}

StringRef sourceOf(const Job &job) { return job.words[placeOfSource(job)]; }

std::string architectureOf(const Job &job) {
  std::string name = job.valueOf("-target-cpu").str();
  for (const char *mode : {"sramecc", "xnack"})
    for (char sign : {'+', '-'})
      if (job.has(sign + std::string(mode)))
        ((name += ':') += mode) += sign;
  return name;
}

unsigned optimizationLevelOf(const Job &job) {
  StringRef level = job.suffixOf("-O");
  return level.empty() || level == "0" ? 0 : level == "1" ? 1 : hasWord("3 fast", level) ? 3 : 2;
}

} // namespace kerf
