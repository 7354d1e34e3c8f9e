#include "pause/Sharing.h"

#include "driver/DeviceFlags.h"
#include "split/Splitter.h"
#include "support/Masks.h"
#include "support/Words.h"
#include "text/Edits.h"
#include "text/Tokens.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral standInName = "kerf.shared.source", standInId = "kerf.shared",
                        standInTarget = "kerf.target", markStart = "/kerf.mark.";
constexpr unsigned linesPerInclude = 3;

/// These flags record nothing of the source but what `renameModule` replaces. Any value may follow.
constexpr StringLiteral harmlessStarts =
    "-D -U -I -O -W -std= -triple -target- -tune-cpu -aux- -isystem -iquote -idirafter -isysroot "
    "-internal-isystem -internal-externc-isystem -cxx-isystem -c-isystem -include -resource-dir "
    "-main-file-name -cuid= -dumpdir -dependency-file -MT -mlink-builtin-bitcode -mllvm "
    "-mrelocation-model -pic- -mframe-pointer= -mcode-object-version= -mprintf-kind= -mcmodel= "
    "-fvisibility -funwind-tables= -fdenormal-fp-math -ffp-contract= -ffp-exception-behavior= "
    "-fcomplex-range= -complex-range= -fgnuc-version= -ferror-limit -ftemplate- -fconstexpr- "
    "-fbracket-depth -fmessage-length= -fmacro-prefix-map= -fdebug-compilation-dir "
    "-debugger-tuning= "
    "-fcoverage-compilation-dir -fcuda-include-gpubinary -foffload-include-binary -stack-protector "
    "-fembed-offload-object= --gpu-max-threads-per-block= -fgpu-default-stream= -fcf-protection "
    "-fno-builtin -fatomic- -fno-atomic- -source-date-epoch -flto -menable-no- -cl- -vectorize-";
constexpr StringLiteral harmlessFlags =
    "-x -o -w -emit-llvm -emit-llvm-uselists -disable-llvm-passes -disable-free "
    "-disable-llvm-verifier "
    "-discard-value-names -sys-header-deps -MP -pthread -pedantic "
    "-nogpulib --no-offloadlib "
    "-nostdsysteminc -nostdinc++ -fcuda-is-device -fcuda-allow-variadic-functions -fgpu-rdc "
    "-fhip-new-launch-api -fhip-kernel-arg-name -fgpu-allow-device-init -fgpu-defer-diag "
    "-fgpu-approx-transcendentals -fgpu-exclude-wrong-side-overloads --offload-new-driver "
    "-fno-hip-fp32-correctly-rounded-divide-sqrt -fhalf-no-semantic-interposition "
    "-fapply-global-visibility-to-externs -mconstructor-aliases -fno-autolink -faddrsig "
    "-fdeprecated-macro -fskip-odr-check-in-gmf -fcxx-exceptions -fexceptions -fno-rtti "
    "-fno-threadsafe-statics -fdwarf2-cfi-asm -fcolor-diagnostics -ffunction-sections "
    "-fdata-sections "
    "-fno-rounding-math -fmath-errno -ffast-math -ffinite-math-only -funsafe-math-optimizations "
    "-fapprox-func -fno-signed-zeros -mreassociate -freciprocal-math -munsafe-fp-atomics "
    "-funroll-loops -fno-unroll-loops -relaxed-aliasing -fwrapv -fno-plt -fsized-deallocation "
    "-fno-sized-deallocation -fno-implicit-modules -fstack-clash-protection -fno-signed-char "
    "-fno-use-cxa-atexit -mrelax-all -fno-loop-interchange -floop-interchange -fnative-half-type "
    "-fnative-half-arguments-and-returns -fconvergent-functions -no-integrated-as "
    "-fno-dwarf-directory-asm";

std::string standInFor(StringRef source) {
  return (source.drop_back(sys::path::filename(source).size()) + standInName).str();
}

std::string writeMark(size_t number) {
  return ("#if __has_include(\"" + markStart + Twine(number) + "\")\n#endif\n").str();
}

size_t placeOfMark(ArrayRef<Lookup> lookups, size_t number) {
  return std::ranges::find(lookups, Lookup::ofFile(markStart + Twine(number)), &Lookup::question) -
         lookups.begin();
}

/// This is how clang makes a part of a function's name from a file's.
std::string asIdentifier(StringRef name) {
  std::string identifier = name.str();
  std::ranges::replace_if(
      identifier, [](char letter) { return !isAlnum(letter) && letter != '.'; }, '_');
  return identifier;
}

std::string hashOfId(StringRef id) { return utohexstr(MD5Hash(id), /*LowerCase=*/true); }

Error leavesTrace(StringRef text, StringRef where) {
  if (text.contains(standInName) || text.contains(hashOfId(standInId)))
    return makeError("the shared front end shows in " + where);
  return Error::success();
}

/// A string that has the hash has its length in its type.
void resizeStrings(std::string &module, StringRef hash, int64_t growth) {
  std::vector<Edit> edits;
  for (StringRef line : split(module, '\n')) {
    auto [start, contents] = line.split(" x i8] c\"");
    StringRef digits = start.rsplit('[').second;
    if (int64_t length = 0;
        line.starts_with("@") && contents.contains(hash) && to_integer(digits, length))
      edits.push_back({digits, itostr(length + growth * contents.count(hash))});
  }
  module = applyEdits(module, std::move(edits));
}

/// Returns whether a message is about one of the file's first `lines`. An include stack has no
/// columns.
bool pointsInto(StringRef messages, const std::string &path, unsigned lines) {
  std::string start = path + ":";
  for (StringRef rest : drop_begin(split(messages, start)))
    if (unsigned line = 0; !rest.consumeInteger(10, line) && line <= lines &&
                           rest.consume_front(":") && !rest.empty() && isDigit(rest.front()))
      return true;
  return false;
}

/// A shared header could tell by these that the source has not included it itself.
struct Telltales {
  /// No header may mention any of `words`, nor take back any of `guards`.
  std::vector<StringRef> words = {"__BASE_FILE__", "__INCLUDE_LEVEL__"}, guards;

  std::string findIn(StringRef text, StringRef where) const {
    for (StringRef word : words)
      if (mentions(text, word))
        return (where + " has '" + word + "'").str();
    for (StringRef guard : guards)
      if (mentions(text, guard, "undef pop_macro"))
        return (where + " takes back '" + guard + "'").str();
    return "";
  }
};

/// A note in the cache has the hashes of the headers that have passed, which are not read again.
std::string searchHeaders(ArrayRef<Lookup> lookups, const Telltales &telltales, StringRef triple,
                          Cache &cache) {
  Key key = Key("searched headers").add(buildIdentity()).add(triple);
  key.add(join(telltales.words, " ")).add(join(telltales.guards, " "));
  Record earlier = cache.loadNote(key), passed;
  StringSet<> known(from_range, earlier);
  for (const Lookup &lookup : lookups) {
    if (!lookup.isFile() || lookup.path().ends_with(".bc") ||
        known.contains(passed.emplace_back(lookup.answer)))
      continue;
    std::string text = contentsOf(lookup.path());
    if (std::string found = telltales.findIn(text, lookup.path()); !found.empty())
      return found;
    // The file may have been saved since the compiler read it.
    passed.back() = answerForFile(text);
  }
  if (passed != earlier)
    cache.storeNote(key, passed);
  return "";
}

/// A rule of a dependency file, as clang lays it out.
std::string writeRule(ArrayRef<std::string> targets, ArrayRef<std::string> files, bool hasPhonies) {
  constexpr size_t widest = 75;
  std::string rule;
  size_t column = 0;
  for (StringRef target : targets) {
    bool wraps = column > 0 && column + target.size() + 2 > widest;
    rule += (Twine(wraps ? " \\\n  " : column > 0 ? " " : "") + target).str();
    column = target.size() + (wraps ? 2 : column + (column > 0));
  }
  rule += ':';
  ++column;
  for (StringRef file : files) {
    bool wraps = column + file.size() + 3 > widest;
    rule += (Twine(wraps ? " \\\n  " : " ") + file).str();
    column = (wraps ? 2 : column) + file.size() + 1;
  }
  rule += '\n';
  for (StringRef file : hasPhonies ? files.drop_front() : ArrayRef<std::string>())
    rule += (file + ":\n").str();
  return rule;
}

} // namespace

std::string findObstacleToSharing(ArrayRef<Flag> flags) {
  if (lastValue(flags, "-x").starts_with("cuda") &&
      !lastValue(flags, "-fcuda-include-gpubinary").empty() &&
      std::ranges::count(flags, "-fgpu-rdc", &Flag::spelling))
    return "the id of relocatable CUDA is a hash of the source's name";
  for (const Flag &flag : flags) {
    StringRef word = flag.spelling();
    bool isSource = &flag == &flags.back() && flag.role == Role::Input;
    if (!isSource && !hasWord(harmlessFlags, word) &&
        none_of(split(harmlessStarts, ' '),
                [&](StringRef start) { return word.starts_with(start); }))
      return "'" + word.str() + "' may record the source's name";
    // These would need escapes, in a directive or in a rule.
    if (isSource && word.find_first_of("\\\"\n\r?") != StringRef::npos)
      return "its source has an unusual name";
  }
  return "";
}

Job asSharedJob(const Job &job) {
  Job shared{{job.words[0], job.words[1]}};
  for (const Flag &flag : readFlags(job.words)) {
    StringRef word = flag.spelling();
    if (word == "-main-file-name")
      shared.words.insert(shared.words.end(), {word.str(), standInName.str()});
    else if (word.starts_with("-cuid="))
      shared.words.push_back("-cuid=" + standInId.str());
    else if (word == "-MT" && !shared.has("-MT"))
      shared.words.insert(shared.words.end(), {word.str(), standInTarget.str()});
    else if (flag.role == Role::Input)
      shared.words.push_back(standInFor(word));
    else if (word != "-MT" && word != "-dumpdir")
      append_range(shared.words, flag.words);
  }
  return shared;
}

std::string writeIncludes(ArrayRef<std::string> names, size_t first) {
  std::string text;
  for (size_t number : seq(first, names.size()))
    text += writeMark(number) + "#include " + names[number] + "\n";
  return text;
}

std::string writeHandOver(size_t includes, StringRef source) {
  return writeMark(includes) + "#line 1 \"" + source.str() + "\"\n";
}

std::string findDifference(const Opening &opening, ArrayRef<Flag> flags, ArrayRef<Lookup> lookups,
                           Cache &cache) {
  size_t end = placeOfMark(lookups, opening.taken.size());
  if (end == lookups.size())
    return "the shared headers do not end";
  ArrayRef<Lookup> before = lookups.take_front(end), after = lookups.drop_front(end);
  auto inodeAt = [&](ArrayRef<Lookup> some, StringRef path) {
    const Lookup *found = std::ranges::find(some, Lookup::ofFile(path), &Lookup::question);
    return found == some.end() ? "" : found->inode;
  };
  auto has = [](ArrayRef<Lookup> some, StringRef inode) {
    return std::ranges::count(some, inode, &Lookup::inode) > 0;
  };

  // The files must be found where kerf has found them, and a wrapper only after the shared headers.
  Telltales telltales;
  for (const Opening::File &wrapper : drop_begin(opening.files)) {
    if (std::string inode = inodeAt(after, wrapper.path); inode.empty() || has(before, inode))
      return wrapper.path + " is not included where kerf expects";
    if (!wrapper.start.guard.empty())
      telltales.words.push_back(wrapper.start.guard);
  }
  for (const Opening::Taken &header : opening.taken) {
    if (std::string inode = inodeAt(before, header.path);
        inode.empty() || (header.file > 0 && has(after, inode)))
      return header.path + " is not included as kerf expects";
    if (!header.guard.empty())
      telltales.guards.push_back(header.guard);
  }

  for (const Flag &flag : flags) {
    StringRef word = flag.words.back();
    word.consume_front("-D");
    if (std::string found = telltales.findIn(word, "a flag"); !found.empty())
      return found;
  }
  return searchHeaders(before, telltales, lastValue(flags, "-triple"), cache);
}

Error renameModule(std::string &module, const Job &job) {
  std::vector<Flag> flags = readFlags(job.words);
  StringRef source = sourceOf(job);
  std::string standIn = standInFor(source), hash = hashOfId(lastValue(flags, "-cuid"));
  std::string oldHash = hashOfId(standInId);
  if (hash.size() != oldHash.size())
    resizeStrings(module, oldHash, std::ssize(hash) - std::ssize(oldHash));
  Masks names;
  names.add("ModuleID = '" + standIn + "'", "ModuleID = '" + source.str() + "'");
  names.add("source_filename = " + spellString(standIn),
            "source_filename = " + spellString(source));
  names.add(("@_GLOBAL__sub_I_" + standInName).str(),
            "@_GLOBAL__sub_I_" + asIdentifier(sys::path::filename(source)));
  names.add(oldHash, hash);
  names.restore(module);
  return leavesTrace(module, "its IR");
}

Error renameMessages(std::string &messages, const Job &job, const Opening &opening) {
  // Such a message would come too late, or quote a line whose include is gone.
  for (const Opening::File &file : opening.files)
    if (file.taken > 0 && pointsInto(messages, file.path, file.start.includes[file.taken - 1].line))
      return makeError("it has a message before the shared headers");
  auto step = [](StringRef path, unsigned line) {
    return ("In file included from " + path + ":" + Twine(line) + ":\n").str();
  };
  for (auto [number, header] : enumerate(opening.taken)) {
    std::string steps;
    for (const Opening::File &file : ArrayRef(opening.files).take_front(header.file))
      steps += step(file.path, file.start.includes[file.taken - 1].line);
    // The text's first line is a comment.
    messages =
        replaced(messages, step(standInFor(sourceOf(job)), 1 + linesPerInclude * (number + 1)),
                 steps + step(opening.files[header.file].path, header.line));
  }
  return leavesTrace(messages, "its messages");
}

Error renameDependencies(const Job &job, const Opening &opening, ArrayRef<Lookup> lookups) {
  StringRef path = job.valueOf("-dependency-file");
  if (path.empty())
    return Error::success();
  std::string rule = contentsOf(path);
  SmallVector<StringRef> words;
  SplitString(StringRef(rule).split(':').second.split(":\n").first, words, " \\\n");
  std::vector<std::string> files(words.begin(), words.end() - (job.has("-MP") && words.size() > 1));
  // Only names that need no escapes come back as they went in.
  if (files.empty() || rule != writeRule({standInTarget.str()}, files, job.has("-MP")))
    return makeError("kerf cannot rewrite its dependency file");

  StringMap<size_t> places;
  auto listed = [](StringRef name) { return sys::path::remove_leading_dotslash(name).str(); };
  for (auto [place, lookup] : enumerate(lookups))
    places.try_emplace(listed(lookup.path()), place);
  // A wrapper comes before all that was first read within it.
  for (const Opening::File &wrapper : drop_begin(opening.files)) {
    auto own = find(files, listed(wrapper.path));
    if (own == files.end())
      return makeError("its dependency file lacks " + wrapper.path);
    size_t mark = placeOfMark(lookups, wrapper.includesBefore);
    std::rotate(std::find_if(files.begin() + 1, own,
                             [&](StringRef file) { return places.lookup(file) > mark; }),
                own, own + 1);
    places[listed(wrapper.path)] = mark;
  }
  files.front() = listed(sourceOf(job));
  if (files.front().find_first_of(" #$") != std::string::npos)
    return makeError("kerf cannot rewrite its dependency file");
  std::vector<std::string> targets;
  for (const Flag &flag : readFlags(job.words))
    if (flag.spelling() == "-MT")
      targets.push_back(flag.value().str());
  return writeFile(path, writeRule(targets, files, job.has("-MP")));
}

} // namespace kerf
