#include "link/LinkInputs.h"

#include "index/Index.h"
#include "store/Fingerprint.h"
#include "support/Descriptors.h"
#include "support/Path.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace llvm;

namespace kerf {
namespace {

using Kind = LinkInputs::Kind;
using ArgumentKind = LinkCommand::Argument::Kind;

/// Matches a word such as `.text.helper`, but not `.text.*`.
bool namesSectionOfSymbol(StringRef word) {
  return (word.consume_front(".text.") || word.consume_front(".data.") ||
          word.consume_front(".rodata.") || word.consume_front(".bss.")) &&
         !word.starts_with("*") && !word.starts_with("rel.ro");
}

/// Matches a word such as `*libm.a:*` or `start.o`.
bool namesInputFile(StringRef word) {
  return word.ends_with(".o") || word.ends_with(".a") || word.contains(".a:") ||
         word.ends_with(".o*") || word.ends_with(".a*");
}

bool hasConstructors(StringRef bytes) {
  auto object = expectedToOptional(object::ObjectFile::createObjectFile({bytes, ""}));
  return object && any_of((*object)->sections(), [](const object::SectionRef &section) {
           StringRef name = expectedToOptional(section.getName()).value_or("");
           return name.starts_with(".init_array") || name.starts_with(".fini_array");
         });
}

bool isDeviceObject(StringRef bytes) {
  constexpr size_t machineOffset = 18;
  return bytes.size() >= machineOffset + 2 &&
         support::endian::read16le(bytes.data() + machineOffset) == ELF::EM_AMDGPU;
}

/// Returns why kerf cannot serve a link that takes `bitcode`, or an empty string. Unreadable
/// bitcode is no obstacle, because kerf's link reports it by name and lld may not.
std::string obstacleInBitcode(MemoryBufferRef bitcode) {
  std::string name = bitcode.getBufferIdentifier().str();
  if (auto modules = expectedToOptional(getBitcodeModuleList(bitcode));
      modules && modules->size() > 1)
    return name + " has several modules";
  if (auto info = expectedToOptional(getBitcodeLTOInfo(bitcode)); info && info->IsThinLTO)
    return name + " is for ThinLTO";
  return "";
}

class Surveyor {
public:
  explicit Surveyor(const LinkCommand &command) : command(command) {}
  LinkInputs run();

private:
  void refuse(const Twine &reason);
  std::optional<std::string> findInSearchPath(ArrayRef<std::string> names) const;
  std::optional<std::string> findLibrary(StringRef name) const;
  std::optional<StringRef> read(const std::string &path);

  void addNamedFile(const std::string &path);
  void addBitcode(MemoryBufferRef bitcode);
  void addMember(const std::string &name, StringRef bytes);
  Error addArchive(const std::string &path, StringRef bytes);
  void addListedFiles(StringRef script, ArrayRef<StringRef> words);
  void addScript(StringRef path, StringRef text);
  void addFile(const std::string &path);
  void addArgument(const LinkCommand::Argument &argument);

  const LinkCommand &command;
  LinkInputs inputs;
  /// Collects the files of the argument that is being surveyed.
  LinkInputs::Source source;
};

void Surveyor::refuse(const Twine &reason) {
  if (inputs.obstacle.empty())
    inputs.obstacle = reason.str();
}

std::optional<std::string> Surveyor::findInSearchPath(ArrayRef<std::string> names) const {
  for (const LinkCommand::Argument &argument : command.arguments)
    if (argument.kind == ArgumentKind::SearchPath)
      for (const std::string &name : names)
        if (std::string path = pathIn(argument.value, name); sys::fs::exists(path))
          return path;
  return std::nullopt;
}

std::optional<std::string> Surveyor::findLibrary(StringRef name) const {
  if (name.consume_front(":"))
    return findInSearchPath(name.str());
  return findInSearchPath({"lib" + name.str() + ".so", "lib" + name.str() + ".a"});
}

std::optional<StringRef> Surveyor::read(const std::string &path) {
  if (hasContents(path) && !canBeReadTwice(path)) {
    refuse("'" + path + "' is a pipe, a device or a standard stream, which only lld may read");
    inputs.hasDeviceCode |= command.namesDevice();
    return std::nullopt;
  }
  std::string identity = fileIdentity(path);
  auto buffer = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!buffer) {
    refuse("'" + path + "' is not a file that can be read");
    return std::nullopt;
  }
  StringRef contents = inputs.buffers.emplace_back(std::move(*buffer))->getBuffer();
  source.files.push_back({path, std::move(identity), contents});
  return contents;
}

void Surveyor::addBitcode(MemoryBufferRef bitcode) {
  std::string text = expectedToOptional(getBitcodeTargetTriple(bitcode)).value_or("");
  Triple triple = readTriple(text);
  if (triple.isAMDGCN() || (triple.getArch() == Triple::UnknownArch && command.namesDevice()))
    inputs.hasDeviceCode = inputs.hasDeviceBitcode = true;
  if (triple.isAMDGCN() && inputs.triple.empty())
    inputs.triple = text;
}

void Surveyor::addMember(const std::string &name, StringRef bytes) {
  file_magic magic = identify_magic(bytes);
  Kind kind = Kind::Bitcode;
  if (magic == file_magic::bitcode) {
    addBitcode({bytes, name});
  } else if (magic == file_magic::elf_relocatable || magic == file_magic::elf_shared_object) {
    kind = magic == file_magic::elf_relocatable ? Kind::Object : Kind::SharedObject;
    inputs.namesMatter |= kind == Kind::SharedObject;
    inputs.hasDeviceCode |= isDeviceObject(bytes);
  } else {
    return;
  }

  auto [known, isNew] = inputs.members.try_emplace(name, LinkInputs::Member{kind, {bytes}});
  if (!isNew && !is_contained(known->second.contents, bytes))
    known->second.contents.push_back(bytes);
}

Error Surveyor::addArchive(const std::string &path, StringRef bytes) {
  Expected<std::unique_ptr<object::Archive>> archive = object::Archive::create({bytes, path});
  if (!archive)
    return archive.takeError();
  Error error = Error::success();
  for (const object::Archive::Child &child : (*archive)->children(error)) {
    std::optional<StringRef> name = expectedToOptional(child.getName());
    std::optional<StringRef> contents =
        (*archive)->isThin() ? read(expectedToOptional(child.getFullName()).value_or(""))
                             : expectedToOptional(child.getBuffer());
    if (name && contents)
      addMember(path + "(" + name->str() + ")", *contents);
    else
      refuse(path + " has a member that cannot be read");
  }
  return error;
}

/// Adds every file that a word of the script could mean. If lld finds yet another, its trace will
/// show that.
void Surveyor::addListedFiles(StringRef script, ArrayRef<StringRef> words) {
  for (StringRef word : words) {
    std::optional<std::string> candidates[] = {
        word.str(), pathIn(sys::path::parent_path(script), word),
        word.starts_with("-l") ? findLibrary(word.drop_front(2)) : findInSearchPath(word.str())};
    for (const std::optional<std::string> &path : candidates)
      if (path && hasContents(*path) &&
          none_of(source.files, [&](const LinkInputs::File &file) { return file.path == *path; }))
        addFile(*path);
  }
}

void Surveyor::addScript(StringRef path, StringRef text) {
  inputs.namesMatter = true;
  SmallVector<StringRef> words;
  SplitString(text, words, " \t\r\n(),;\"");
  // A quoted name may contain any of those separators, so it is added whole as well.
  for (StringRef rest = text.split('"').second; !rest.empty();) {
    auto [quoted, after] = rest.split('"');
    words.push_back(quoted);
    rest = after.split('"').second;
  }
  auto has = [&](StringRef command) { return is_contained(words, command); };
  bool listsFiles = has("INPUT") || has("GROUP");
  // The second run of lld can take a script whole or do without it, but cannot take half of it.
  if (has("INCLUDE") || has("SEARCH_DIR") || has("STARTUP") || has("OUTPUT") ||
      (listsFiles && (text.find_first_of("={") != StringRef::npos || has("EXTERN") ||
                      has("ENTRY") || has("AS_NEEDED"))))
    refuse("the script " + path + " both names files and does more");
  else if (any_of(words, namesSectionOfSymbol))
    refuse("the script " + path + " places the sections of single symbols");
  else if (!listsFiles && any_of(words, namesInputFile))
    refuse("the script " + path + " places the sections of single files");
  if (listsFiles) {
    addListedFiles(path, words);
    source.isKept = false;
  }
}

void Surveyor::addFile(const std::string &path) {
  std::optional<StringRef> bytes = read(path);
  if (!bytes)
    return;
  file_magic magic = identify_magic(*bytes);
  // Native objects are not kept in place either. The first weak definition wins, so they must stay
  // in order with the members of archives.
  if (is_contained({file_magic::archive, file_magic::bitcode, file_magic::elf_relocatable}, magic))
    source.isKept = false;
  if (magic == file_magic::unknown)
    addScript(path, *bytes);
  else if (magic != file_magic::archive)
    addMember(path, *bytes);
  else if (Error error = addArchive(path, *bytes))
    refuse(path + ": " + toString(std::move(error)));
}

void Surveyor::addNamedFile(const std::string &path) {
  addFile(path);
  if (auto member = inputs.members.find(path); member != inputs.members.end()) {
    member->second.isNamed = true;
    refuse(member->second.obstacle(path));
  }
}

void Surveyor::addArgument(const LinkCommand::Argument &argument) {
  if (argument.kind == ArgumentKind::Input) {
    addNamedFile(argument.value);
  } else if (argument.kind == ArgumentKind::Library) {
    if (std::optional<std::string> path = findLibrary(argument.value))
      addNamedFile(*path);
    else
      refuse("the library '" + argument.value + "' cannot be found");
  } else if (argument.kind == ArgumentKind::Script) {
    std::string path = argument.value;
    if (!sys::fs::exists(path))
      path = findInSearchPath(path).value_or(path);
    if (std::optional<StringRef> text = read(path))
      addScript(path, *text);
  }
}

LinkInputs Surveyor::run() {
  inputs.hasDeviceCode = command.hasUnreadArguments && command.namesDevice();
  for (const LinkCommand::Argument &argument : command.arguments) {
    addArgument(argument);
    inputs.sources.push_back(std::exchange(source, {}));
  }
  return std::move(inputs);
}

} // namespace

std::string LinkInputs::Member::obstacle(StringRef name) const {
  for (StringRef bytes : contents) {
    if (identify_magic(bytes) == file_magic::bitcode) {
      if (std::string found = obstacleInBitcode({bytes, name}); !found.empty())
        return found;
    } else if (contents.size() > 1) {
      return "two members are called " + name.str();
    } else if (kind == Kind::Object && isDeviceObject(bytes) && hasConstructors(bytes)) {
      // Constructors run in the order of the objects, and the second run of lld has another order.
      return name.str() + " is machine code with constructors or destructors";
    }
  }
  return "";
}

uint64_t LinkInputs::totalBytes() const {
  uint64_t bytes = 0;
  for (const std::unique_ptr<MemoryBuffer> &buffer : buffers)
    bytes += buffer->getBufferSize();
  return bytes;
}

bool LinkInputs::areUntouched() const {
  return all_of(sources, [](const Source &source) {
    return all_of(source.files,
                  [](const File &file) { return file.identity == fileIdentity(file.path); });
  });
}

LinkInputs LinkInputs::survey(const LinkCommand &command) { return Surveyor(command).run(); }

std::string LinkInputs::nameOfModule(const LinkCommand &command) const {
  constexpr size_t mostShown = 3;
  SmallVector<StringRef> names;
  for (const auto &member : members)
    if (member.second.kind == Kind::Bitcode)
      names.push_back(member.first());
  llvm::sort(names);
  return command.output + " (from " + join(ArrayRef(names).take_front(mostShown), ", ") +
         (names.size() > mostShown ? ", ...)" : ")");
}

} // namespace kerf
