// Bitcode packs a string's letters into 6, 7, 8 or 12 bits each, at any position. All ids have
// letters of one kind and number, so one takes the place of another and nothing moves.

#include "sycl/CompileId.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamReader.h"

#include <climits>

using namespace llvm;

namespace kerf::sycl {
namespace {

/// The widest form is two chunks of a variable width, each with five bits of the letter.
uint64_t encode(char letter, unsigned width) {
  uint64_t plain = static_cast<unsigned char>(letter);
  return width == 6    ? BitCodeAbbrevOp::EncodeChar6(letter)
         : width == 12 ? plain % 32 | 32 | plain / 32 << 6
                       : plain;
}

class Replacer {
public:
  Replacer(std::string &bitcode, StringRef standIn, StringRef id)
      : bitcode(bitcode), original(bitcode), cursor(original), standIn(standIn), id(id) {}

  Expected<Traces> run();

private:
  Error enterBlock(unsigned block);
  Error readRecord(unsigned abbreviation);
  size_t replaceBetween(uint64_t begin, uint64_t end);

  std::string &bitcode;
  const std::string original;
  BitstreamCursor cursor;
  StringRef standIn, id;
  std::optional<BitstreamBlockInfo> blockInfo;
  std::vector<unsigned> blocks;
  SmallVector<uint64_t, 64> operands;
  /// The kinds of metadata are listed before anything is attached.
  std::optional<uint64_t> sourceOffsetKind;
  Traces traces;
};

size_t Replacer::replaceBetween(uint64_t begin, uint64_t end) {
  auto bitAt = [&](uint64_t at) { return (original[at / CHAR_BIT] >> at % CHAR_BIT & 1) != 0; };
  size_t count = 0;
  for (unsigned width : {6, 7, 8, 12}) {
    auto spell = [&](StringRef text) {
      std::vector<bool> bits;
      for (char letter : text)
        for (unsigned place : seq(width))
          bits.push_back(encode(letter, width) >> place & 1);
      return bits;
    };
    std::vector<bool> old = spell(standIn), fresh = spell(id);
    for (uint64_t start = begin; start + old.size() <= end; ++start) {
      if (!all_of(seq(old.size()), [&](size_t bit) { return bitAt(start + bit) == old[bit]; }))
        continue;
      ++count;
      for (uint64_t at : seq(start, start + old.size()))
        if (char &byte = bitcode[at / CHAR_BIT]; bitAt(at) != fresh[at - start])
          byte = static_cast<char>(byte ^ 1 << at % CHAR_BIT);
    }
  }
  return count;
}

Error Replacer::readRecord(unsigned abbreviation) {
  uint64_t begin = cursor.GetCurrentBitNo();
  StringRef blob;
  operands.clear();
  Expected<unsigned> code = cursor.readRecord(abbreviation, operands, &blob);
  if (!code)
    return code.takeError();
  std::string text;
  for (uint64_t operand : operands)
    text += operand <= CHAR_MAX ? static_cast<char>(operand) : '\0';

  auto isOf = [&](unsigned block, unsigned kind) {
    return !blocks.empty() && blocks.back() == block && *code == kind;
  };
  if (isOf(bitc::METADATA_KIND_BLOCK_ID, bitc::METADATA_KIND) &&
      StringRef(text).substr(1) == "srcloc")
    sourceOffsetKind = operands.front();
  // Pairs of a kind and a node follow the number of what they are attached to, if there is one.
  if (isOf(bitc::METADATA_ATTACHMENT_ID, bitc::METADATA_ATTACHMENT) ||
      isOf(bitc::METADATA_BLOCK_ID, bitc::METADATA_GLOBAL_DECL_ATTACHMENT))
    for (size_t place = operands.size() % 2; place < operands.size(); place += 2)
      traces.hasSourceOffsets |= operands[place] == sourceOffsetKind;

  size_t count = StringRef(text).count(standIn) + blob.count(standIn);
  traces.hasId |= count > 0;
  if (count > 0 && standIn != id && replaceBetween(begin, cursor.GetCurrentBitNo()) != count)
    return makeError("it has the compile's id in an unknown form");
  return Error::success();
}

Error Replacer::enterBlock(unsigned block) {
  if (block != bitc::BLOCKINFO_BLOCK_ID) {
    blocks.push_back(block);
    return cursor.EnterSubBlock(block);
  }
  if (Error error = cursor.ReadBlockInfoBlock().moveInto(blockInfo))
    return error;
  cursor.setBlockInfo(blockInfo ? &*blockInfo : nullptr);
  return Error::success();
}

Expected<Traces> Replacer::run() {
  constexpr unsigned magicBits = 32;
  if (Error error = cursor.Read(magicBits).takeError())
    return error;
  while (!blocks.empty() || !cursor.AtEndOfStream()) {
    Expected<BitstreamEntry> entry = cursor.advance();
    if (!entry)
      return entry.takeError();
    if (entry->Kind == BitstreamEntry::Error)
      return makeError("its bitcode is damaged");
    if (entry->Kind == BitstreamEntry::EndBlock)
      blocks.pop_back();
    else if (Error error = entry->Kind == BitstreamEntry::SubBlock ? enterBlock(entry->ID)
                                                                   : readRecord(entry->ID))
      return error;
  }
  return traces;
}

} // namespace

Expected<Traces> replaceCompileId(std::string &bitcode, StringRef standIn, StringRef id) {
  return Replacer(bitcode, standIn, id).run();
}

} // namespace kerf::sycl
