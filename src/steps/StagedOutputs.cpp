// An output keeps its file name, which a linker may record, and goes to a hidden folder beside its
// place:
//
//   -o lib/libx.so   ->   -o lib/.kerf-3f09a1c27b44/libx.so
//
// However a message or a report spells that path, deleting the hidden part gives the user's.

#include "steps/StagedOutputs.h"

#include "support/Descriptors.h"
#include "support/OutputFiles.h"
#include "support/Path.h"
#include "support/ResponseFiles.h"
#include "support/Words.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {
namespace {

/// clang and linkers make a new file. Other tools write into the old one, through any link.
bool makesNewFile(const Job &job) { return job.isClang() || job.isLinker(); }

/// Some linkers refuse to write over an input, and could not tell if the output were elsewhere.
bool linksOwnOutput(const Job &job) {
  return job.isLinker() && any_of(zip(job.words, drop_begin(job.words)), [&](const auto &pair) {
           auto [previous, word] = pair;
           return word == job.output() && !hasWord("-o -h -soname --soname", previous);
         });
}

bool canBeRenamedOver(const Job &job) {
  StringRef path = job.output();
  fs::file_status status;
  bool exists = !fs::status(path, status);
  if (exists && (!fs::is_regular_file(status) || !fs::can_write(path) || linksOwnOutput(job)))
    return false;
  return makesNewFile(job) ||
         (!fs::is_symlink_file(path) && (!exists || status.getLinkCount() == 1));
}

/// Returns the paths that a linker's map and its dependency file may have.
std::vector<std::string> reportsOf(const Job &job) {
  std::vector<std::string> words = expandResponseFiles(job.words).words, reports;
  words.emplace_back();
  for (auto [word, next] : zip(words, drop_begin(words))) {
    auto [flag, value] = StringRef(word).split('=');
    if (!flag.starts_with("-") || !hasWord("Map dependency-file", flag.ltrim('-')))
      continue;
    StringRef path = value.empty() ? StringRef(next) : value;
    reports.push_back(fs::is_directory(path)
                          ? pathIn(path, sys::path::filename(job.output()) + ".map")
                          : path.str());
  }
  return reports;
}

Error removeMark(StringRef path, StringRef mark) {
  if (!fs::is_regular_file(path))
    return Error::success();
  auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    return fileError(path, "cannot read: " + file.getError().message());
  StringRef bytes = (*file)->getBuffer();
  if (!bytes.contains(mark))
    return Error::success();
  if (bytes.contains('\0'))
    return decline(Counter::Output, "its output records its own path");
  return OutputFiles().write(path, replaced(bytes, mark, ""), OutputFiles::Existing::Overwrite);
}

} // namespace

StagedOutputs::~StagedOutputs() {
  for (const Output &output : outputs)
    std::ignore = fs::remove_directories(output.home + output.mark);
}

Error StagedOutputs::redirect(Job &job) {
  std::string path = job.output().str();
  if (descriptorNamedBy(path))
    return decline(Counter::Stream, "it writes to a stream");
  if (fs::get_file_type(path) == fs::file_type::character_file)
    return Error::success();
  if (!canBeRenamedOver(job))
    return decline(Counter::Output, "a new file cannot take the place of its output");

  StringRef name = sys::path::filename(path);
  SmallString<32> mark;
  fs::createUniquePath(".kerf-%%%%%%%%%%%%/", mark, /*MakeAbsolute=*/false);
  Output output{StringRef(path).drop_back(name.size()).str(), mark.str().str(), name.str()};
  if (job.isLinker())
    output.reports = reportsOf(job);
  std::string folder = output.home + output.mark, staged = folder + name.str();
  journal.addTemporary(folder);
  if (fs::create_directory(folder, /*IgnoreExisting=*/false, fs::all_all))
    return decline(Counter::Output, "the folder of its output cannot be written");
  outputs.push_back(std::move(output));

  // A tool that writes into the old file leaves its mode as it is.
  if (ErrorOr<fs::perms> mode = fs::getPermissions(path); mode && !makesNewFile(job)) {
    std::ignore = fs::copy_file("/dev/null", staged);
    if (std::error_code code = fs::setPermissions(staged, *mode))
      return make_error<WriteError>(staged, code);
  }
  job.setOutput(staged);
  return Error::success();
}

Error StagedOutputs::redirect(StepGraph &graph, const Scratch &scratch) {
  const Regex temporaryName("-[0-9a-f]{6}\\.[a-z]+$");
  for (auto [number, step] : enumerate(graph)) {
    Job &job = step.job;
    if (job.words.empty())
      continue;
    if (size_t place = job.isClang() ? job.placeOfValue("-dependency-file") : 0) {
      std::string own = scratch.path("dependencies." + Twine(number));
      dependencyFiles[std::exchange(job.words[place], own)] = own;
    }
    StringRef path = job.output();
    // The output of a loop is only a pattern for those of its turns.
    if (path.empty() || path.contains(scratch.folder()) || job.name() == "llvm-foreach")
      continue;
    auto namesIt = [&](const Step &later) {
      return any_of(later.job.words, [&](StringRef word) { return word.contains(path); });
    };
    if (temporaryName.match(path) && any_of(drop_begin(graph, number + 1), namesIt))
      return decline(Counter::DriverFiles, "its wrapper chooses the folder for temporary files");
    if (Error error = redirect(job))
      return error;
  }
  return Error::success();
}

std::vector<std::string> StagedOutputs::files() const {
  std::vector<std::string> paths;
  for (const Output &output : outputs)
    paths.push_back(output.home + output.mark + output.name);
  append_range(paths, make_second_range(dependencyFiles));
  return paths;
}

Masks StagedOutputs::marks() const {
  Masks masks;
  for (auto [number, output] : enumerate(outputs))
    masks.add(".kerf-output-" + utostr(number) + "/", output.mark);
  return masks;
}

Error StagedOutputs::commit(Entry &printed, OutputFiles &files) {
  for (const auto &[path, own] : dependencyFiles)
    if (std::optional<std::string> contents = expectedToOptional(readFile(own)))
      if (Error error = files.write(path, *contents, OutputFiles::Existing::Overwrite))
        return error;

  std::vector<std::pair<std::string, std::string>> moves;
  for (const Output &output : outputs) {
    for (std::string *text : {&printed.out, &printed.err})
      *text = replaced(*text, output.mark, "");
    // A linker may have written more files, which it names after its output.
    std::vector<std::string> written = output.reports;
    for (const std::string &path : listFolder(output.home + output.mark)) {
      written.push_back(path);
      moves.emplace_back(path, output.home + sys::path::filename(path).str());
    }
    for (const std::string &path : written)
      if (Error error = removeMark(path, output.mark))
        return error;
  }
  for (const auto &[staged, path] : moves)
    if (std::error_code code = fs::rename(staged, path))
      return make_error<WriteError>(path, code);
  return Error::success();
}

} // namespace kerf
