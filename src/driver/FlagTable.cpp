// A pattern is a flag's spelling. A final `*` stands for any rest of the word, and a `:` after that
// says that the next word is the flag's value, which is then never taken for a flag. The longest
// pattern that fits decides.
//
// tests/driver/Inputs/flag_table.py reads the table, and holds it against a clang's own options.

#include "driver/FlagTable.h"

#include "split/Splitter.h"
#include "steps/Step.h"

#include "llvm/ADT/StringExtras.h"

#include <array>

using namespace llvm;

namespace kerf {
namespace {

struct Row {
  Role role;
  StringLiteral patterns;
};

constexpr Row table[] = {
    {Role::Action, "-emit-obj -emit-llvm-bc"},
    {Role::OtherAction,
     "-E -Eonly -S -analyze -ast-dump* -ast-dump-filter: -ast-list -ast-print -ast-view "
     "-compiler-options-dump -dump-raw-tokens -dump-tokens -emit-cir* -emit-codegen-only "
     "-emit-header-unit -emit-html -emit-interface-stubs -emit-llvm -emit-llvm-only -emit-module* "
     "-emit-merged-ifs -emit-pch -emit-reduced-module-interface -extract-api -fixit -fixit=* "
     "-fsyntax-only "
     "-init-only -migrate -module-file-info -plugin: -print-dependency-directives-* "
     "-print-preamble -rewrite-* -templight-dump -verify-pch"},
    // These print something, and compile nothing.
    {Role::OtherAction,
     "-help --help -version --version -print-enabled-extensions -print-supported-* "
     "--print-enabled-extensions --print-supported-* -analyzer-checker-help* -analyzer-config-help "
     "-analyzer-checker-option-help* -analyzer-list-enabled-checkers"},

    {Role::SideOutput,
     "-v -split-dwarf-*: -ftime-* -opt-record-*: -stack-usage-file: -fstack-usage -stats-file* "
     "-print-stats -serialize-diagnostic-file: -diagnostic-log-file: -header-include-file: "
     "-as-secure-log-file: -coverage-* -coverage-data-file: -coverage-notes-file: "
     "-fcoverage-mapping -mdebug-pass: -fdebug-pass-* -fthin-link-bitcode* -save-temps* -Rpass* "
     "-Reverything --ssaf-* -verify* -fverify-debuginfo-preserve*"},
    {Role::WholeModule,
     "-fprofile-instrument* -fprofile-sample* -fprofile-remapping* -fmemory-profile* -fsanitize=* "
     "-fsanitize-coverage* --hipstdpar* -fpass-plugin* -load: -add-plugin: -plugin-arg-*: "
     "-mlink-builtin-bitcode-postopt -fembed-* -flto=thin -fthinlto-* -ffat-lto-* "
     "--compress-debug-sections* -compress-debug-sections* -disable-llvm-passes "
     "-disable-llvm-optzns -fbasic-block-sections* -working-directory* -working-directory:"},

    // These name the job's own files, and where it runs.
    {Role::FrontEnd,
     "-o: -x: -main-file-name: -dumpdir: -object-file-name* -cuid=* -resource-dir: "
     "-dependency-file: -dependency-dot: -MT: -MQ: -MP -H -sys-header-deps -fdepfile-entry=* "
     "-fdebug-compilation-dir: -fdebug-compilation-dir=* -fcoverage-compilation-dir=* "
     "-fdebug-prefix-map=* -fmacro-prefix-map=* -fcoverage-prefix-map=* -dwarf-debug-flags: "
     "-record-command-line: -fdx-record-command-line: -source-date-epoch:"},
    // These say what the front end reads.
    {Role::FrontEnd,
     "-D: -D* -U: -U* -I: -I* -F: -F* -include: -include* -include-pch: -imacros: -imacros* "
     "-isystem: -isystem* -iquote: -iquote* -idirafter: -idirafter* -isysroot: -iprefix: "
     "-iwithprefix: -iwithprefixbefore: -iwithsysroot: -iframework: -iframeworkwithsysroot: "
     "-iapinotes-modules: -internal-isystem: -internal-externc-isystem: -internal-iframework: "
     "-c-isystem: -cxx-isystem: -objc-isystem: -objcxx-isystem: -ivfsoverlay: -vfsoverlay: "
     "--vfsoverlay: --include: --include=* --imacros: --imacros=* -chain-include: -remap-file: "
     "-ast-merge: --embed-dir=* --system-header-prefix=* "
     "--no-system-header-prefix=* -pch-through-header=* -mlink-builtin-bitcode: "
     "-mlink-bitcode-file: -fcuda-include-gpubinary: -foffload-include-binary: "
     "-fembed-offload-object=* -fmodule* "
     "-fmodule-feature: -fmodules-user-build-path: -module-dependency-dir: "
     "-fprebuilt-module-path=* "
     "-foverride-record-layout=* -frandomize-layout-seed* -fprofile-list=* -fsanitize-ignorelist=* "
     "-fsanitize-system-ignorelist=* -fxray-attr-list=* -fxray-always-instrument=* "
     "-fxray-never-instrument=* --warning-suppression-mappings=*"},
    // These shape the language. Given IR, clang objects to some of them.
    {Role::FrontEnd,
     "-std=* --gpu-max-threads-per-block=* -fgpu-allow-device-init -fopenmp* "
     "-fopenmp-host-ir-file-path: -fexperimental-openacc-macro-override: -debug-info-kind=* "
     "-aux-triple: -aux-target-cpu: -aux-target-feature: -default-function-attr: -fbracket-depth: "
     "-fconstant-string-class: -fexec-charset: -ftrapv-handler: -hlsl-entry: -validator-version: "
     "-fdx-* -fgnu89-inline -mno-amdgpu-ieee -mmlir: "
     "-code-completion-at: -error-on-deserialized-decl: -analyze-function: -analyzer-checker: "
     "-analyzer-config: -analyzer-config-compatibility-mode: -analyzer-constraints: "
     "-analyzer-disable-checker: -analyzer-dump-egraph: -analyzer-inline-max-stack-depth: "
     "-analyzer-inlining-mode: -analyzer-max-loop: -analyzer-output: -analyzer-purge: "
     "-arcmt-migrate-report-output: -mt-migrate-directory:"},
    // kerf's reader of text does not take the order of uses.
    {Role::FrontEnd, "-emit-llvm-uselists"},

    {Role::Messages,
     "-W* -pedantic* --pedantic* -ferror-limit: -fcolor-diagnostics -fansi-escape-codes "
     "-fmessage-length=* -ftabstop: -fdiagnostics-* -fdiagnostics-format: "
     "-fdiagnostics-show-category: -fno-diagnostics-* -fno-show-* -fno-caret-diagnostics "
     "-fcaret-diagnostics*"},

    {Role::Shared,
     "-triple: -target-cpu: -target-feature: -target-abi: -tune-cpu: -target-linker-version: "
     "-darwin-target-variant-triple: -mrelocation-model: -pic-level: -function-alignment: "
     "-stack-protector: -stack-protector-buffer-size: -meabi: -mfloat-abi: -mfpmath: -mregparm: "
     "-mtp: -msmall-data-limit: -mlimit-float-precision: -mframe-pointer=* -mcode-object-version=* "
     "-mprintf-kind=* -O* -flto=* -fvisibility=* -funwind-tables=* -fdenormal-fp-math* "
     "-dwarf-version=* -debugger-tuning=* -fgnuc-version=* -fwarn-stack-size=* -w "
     "-fdiagnostics-show-hotness -fdiagnostics-hotness-threshold=* "
     "-Rpass-analysis=kernel-resource-usage"},
    // Of the ways to contract, only `fast` gives the back end a say.
    {Role::Shared, "-ffp-contract=*"},
    {Role::Language,
     "-ffp-contract=fast -ffast-math -ffinite-math-only -funsafe-math-optimizations -fapprox-func "
     "-menable-no-infs -menable-no-nans -cl-fast-relaxed-math -cl-finite-math-only "
     "-cl-unsafe-math-optimizations -mthread-model: -exception-model: -exception-model=* "
     "-falloc-token-*"},
    {Role::Llvm, "-mllvm:"},
};

struct Meaning {
  Role role;
  bool hasValue = false;
};

/// The first table has the whole words, and the second the starts.
std::array<StringMap<Meaning>, 2> readTable() {
  std::array<StringMap<Meaning>, 2> meanings;
  for (const Row &row : table) {
    for (StringRef pattern : split(row.patterns, ' ')) {
      bool hasValue = pattern.consume_back(":"), isStart = pattern.consume_back("*");
      meanings[isStart].try_emplace(pattern, row.role, hasValue);
    }
  }
  return meanings;
}

/// Returns the meaning of a word that stands where a flag does.
Meaning lookUp(StringRef word) {
  constexpr size_t longestStart = 64;
  static const auto meanings = readTable();
  if (auto found = meanings[0].find(word); found != meanings[0].end())
    return found->second;
  for (StringRef start = word.take_front(longestStart); !start.empty(); start = start.drop_back())
    if (auto found = meanings[1].find(start); found != meanings[1].end())
      return found->second;
  return {word.starts_with("-") ? Role::Unknown : Role::Input};
}

} // namespace

std::vector<Flag> readFlags(ArrayRef<std::string> words) {
  // NVPTX has no objects, so a device job ends in assembly.
  auto triple = find(words, "-triple");
  bool endsInPtx = words.end() - triple > 1 && triple[1].starts_with("nvptx");
  std::vector<Flag> flags;
  for (words = words.drop_front(std::min<size_t>(2, words.size())); !words.empty();) {
    auto [role, hasValue] = lookUp(words.front());
    flags.push_back(
        {endsInPtx && words.front() == "-S" ? Role::Action : role, words.take_front(1 + hasValue)});
    words = words.drop_front(flags.back().words.size());
  }
  return flags;
}

StringRef lastValue(ArrayRef<Flag> flags, StringRef name) {
  for (const Flag &flag : reverse(flags))
    if (flag.spelling().split('=').first == name)
      return flag.value();
  return "";
}

} // namespace kerf
