// The bundle of chosen kernels has the whole images of those kernels, and a program may count on
// finding the rest of their source there. Any host code may ask for one, so this follows the
// linker's arguments as the linker would, and knows a file by its contents.

#include "driver/BundleUsers.h"

#include "support/Error.h"
#include "support/Path.h"
#include "support/ResponseFiles.h"
#include "support/Words.h"

#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/MemoryBuffer.h"

#include <set>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {
namespace {

constexpr StringLiteral flagsBeforeOtherFiles =
    "-o -h -soname --soname -Map --Map --dependency-file -plugin -dynamic-linker";

/// Returns whether the bytes name the function for some kernels' ids, or for a selector.
bool namesChosenBundle(StringRef bytes) {
  return any_of(drop_begin(split(bytes, "6detail22get_kernel_bundle_impl")), [](StringRef rest) {
    StringRef parameters = rest.split('\0').first;
    return parameters.contains("9kernel_id") || parameters.contains("St8function");
  });
}

/// The SYCL runtime is an input too, and defines the function.
bool importsChosenBundle(MemoryBufferRef library) {
  auto file = expectedToOptional(object::ObjectFile::createELFObjectFile(library));
  if (!file)
    return namesChosenBundle(library.getBuffer());
  return any_of(cast<object::ELFObjectFileBase>(**file).getDynamicSymbolIterators(),
                [](const object::ELFSymbolRef &symbol) {
                  return (expectedToOptional(symbol.getFlags()).value_or(0) &
                          object::SymbolRef::SF_Undefined) &&
                         namesChosenBundle(expectedToOptional(symbol.getName()).value_or(""));
                });
}

/// Returns the value of a flag such as `-L`, which is joined to it or is the next word.
StringRef valueOfFlag(StringRef previous, StringRef word, StringRef brief, StringRef full) {
  if (previous == brief || previous == full)
    return word;
  return word.consume_front((full + "=").str()) || word.consume_front(brief) ? word : "";
}

class Search {
public:
  void readArguments(ArrayRef<std::string> words);
  void readFile(StringRef path);
  /// Returns false if the file is missing, or was claimed before under any name.
  bool claim(StringRef path);

  std::string user;

private:
  void readLibrary(StringRef name);
  void readThinArchive(MemoryBufferRef file);
  void readScript(MemoryBufferRef file);

  std::vector<std::string> folders;
  bool isStatic = false;
  std::set<fs::UniqueID> seen;
};

bool Search::claim(StringRef path) {
  fs::file_status status;
  return !fs::status(path, status) && fs::is_regular_file(status) &&
         seen.insert(status.getUniqueID()).second;
}

void Search::readLibrary(StringRef name) {
  std::vector<std::string> files = {("lib" + name + ".a").str()};
  if (name.starts_with(":"))
    files = {name.drop_front().str()};
  else if (!isStatic)
    files.insert(files.begin(), ("lib" + name + ".so").str());
  for (const std::string &folder : folders)
    for (const std::string &file : files)
      if (std::string path = pathIn(folder, file); fs::exists(path))
        return readFile(path);
}

void Search::readThinArchive(MemoryBufferRef file) {
  auto archive = expectedToOptional(object::Archive::create(file));
  if (!archive)
    return;
  // The linker reports a damaged archive.
  Error error = Error::success();
  for (const object::Archive::Child &member : (*archive)->children(error))
    readFile(expectedToOptional(member.getFullName()).value_or(""));
  consumeError(std::move(error));
}

/// Any word of a linker script is tried as an input, which can only find too much.
void Search::readScript(MemoryBufferRef file) {
  SmallVector<StringRef> words;
  SplitString(file.getBuffer(), words, " \t\r\n(),\"");
  if (!is_contained(words, "INPUT") && !is_contained(words, "GROUP"))
    return;
  for (StringRef word : words) {
    if (word.consume_front("-l")) {
      readLibrary(word);
    } else {
      readFile(word);
      readFile(pathIn(sys::path::parent_path(file.getBufferIdentifier()), word));
      readLibrary((":" + word).str());
    }
  }
}

void Search::readFile(StringRef path) {
  if (!user.empty() || !claim(path))
    return;
  auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    return;
  StringRef bytes = (*file)->getBuffer();
  if (bytes.starts_with(object::ThinArchiveMagic))
    readThinArchive(**file);
  else if (!bytes.contains('\0'))
    readScript(**file);
  else if (identify_magic(bytes) == file_magic::elf_shared_object ? importsChosenBundle(**file)
                                                                  : namesChosenBundle(bytes))
    user = sys::path::filename(path);
}

void Search::readArguments(ArrayRef<std::string> words) {
  for (auto [previous, word] : zip(words, words.drop_front()))
    if (StringRef folder = valueOfFlag(previous, word, "-L", "--library-path"); !folder.empty())
      folders.push_back(folder.str());
  // GNU ld also looks in these, which no driver names.
  folders.insert(folders.end(), {"/usr/local/lib64", "/usr/local/lib"});

  for (auto [previous, word] : zip(words, words.drop_front())) {
    if (hasWord("-Bstatic -static --static -dn -non_shared", word))
      isStatic = true;
    else if (hasWord("-Bdynamic -dy -call_shared --pop-state", word))
      isStatic = false;
    else if (StringRef name = valueOfFlag(previous, word, "-l", "--library"); !name.empty())
      readLibrary(name);
    else if (StringRef script = valueOfFlag(previous, word, "-T", "--script"); !script.empty())
      readFile(script);
    else if (!hasWord(flagsBeforeOtherFiles, previous))
      readFile(word);
  }
}

} // namespace

std::string findUserOfBundles(ArrayRef<Job> jobs) {
  Search search;
  // The old driver gives the linker a copy of each object's host code, under a random name.
  for (const Job &job : jobs)
    for (StringRef word : job.has("-unbundle") ? ArrayRef(job.words) : ArrayRef<std::string>())
      if (word.consume_front("-input="))
        search.readFile(word);
      else if (word.consume_front("-output="))
        search.claim(word);
  search.readArguments(expandResponseFiles(jobs.back().words).words);
  return search.user;
}

} // namespace kerf
