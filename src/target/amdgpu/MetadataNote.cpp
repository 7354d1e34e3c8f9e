#include "target/amdgpu/MetadataNote.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace kerf {

// A note holds the size of its name, the size of its text, its type, and then the name and the
// text, each padded to 4 bytes.
constexpr StringLiteral paddedName = StringLiteral::withInnerNUL("AMDGPU\0\0");
constexpr uint32_t nameSize = 7, textStart = 12 + paddedName.size();

static uint32_t word(StringRef section, size_t position) {
  return support::endian::read32le(section.data() + 4 * position);
}

bool MetadataNote::isOne(StringRef section) {
  return section.size() >= textStart && word(section, 2) == ELF::NT_AMDGPU_METADATA &&
         section.substr(12, paddedName.size()) == paddedName &&
         section.size() == textStart + alignTo(word(section, 1), 4);
}

Error MetadataNote::add(StringRef section) {
  // The merger returns the position in an array at which the new elements go.
  auto merge = [](msgpack::DocNode *ours, msgpack::DocNode theirs, msgpack::DocNode key) {
    if (!ours->isArray() && !ours->isMap())
      *ours = theirs;
    bool appends = ours->isArray() && !(key.isString() && key.getString() == "amdhsa.version");
    return appends ? static_cast<int>(ours->getArray().size()) : 0;
  };
  if (!document.readFromBlob(section.substr(textStart, word(section, 1)), /*Multi=*/false, merge))
    return makeError("internal error: an object's metadata note cannot be read");
  return Error::success();
}

std::vector<msgpack::MapDocNode> MetadataNote::takeKernels(StringRef prefix) {
  msgpack::DocNode &kernels = document.getRoot().getMap(/*Convert=*/true)["amdhsa.kernels"];
  msgpack::ArrayDocNode kept = document.getArrayNode();
  std::vector<msgpack::MapDocNode> taken;
  for (msgpack::DocNode &kernel : kernels.getArray(/*Convert=*/true)) {
    if (msgpack::DocNode &name = kernel.getMap(/*Convert=*/true)[".name"];
        name.isString() && name.getString().starts_with(prefix))
      taken.push_back(kernel.getMap());
    else
      kept.push_back(kernel);
  }
  kernels = kept;
  return taken;
}

void MetadataNote::restoreNames(const Masks &masks) {
  msgpack::DocNode &kernels = document.getRoot().getMap(/*Convert=*/true)["amdhsa.kernels"];
  for (msgpack::DocNode &kernel : kernels.getArray(/*Convert=*/true)) {
    for (auto &[key, value] : kernel.getMap(/*Convert=*/true)) {
      if (!value.isString())
        continue;
      std::string text = value.getString().str();
      masks.restore(text);
      value = document.getNode(text, /*Copy=*/true);
    }
  }
}

std::string MetadataNote::encode() {
  std::string text, note;
  if (document.getRoot().isEmpty())
    return note;
  document.writeToBlob(text);
  raw_string_ostream stream(note);
  support::endian::Writer(stream, endianness::little)
      .write<uint32_t>({nameSize, static_cast<uint32_t>(text.size()), ELF::NT_AMDGPU_METADATA});
  stream << paddedName << text;
  note.resize(alignTo(note.size(), 4));
  return note;
}

} // namespace kerf
