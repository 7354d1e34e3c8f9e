// Every thread that opens a module builds its own copy of the variables' initializers, and gains
// nothing by it. Initializers can be far larger than their bitcode: a table of a million equal
// structs takes 630 KB there, and tens of megabytes in each thread. So the copies get a budget.
// Their size is estimated from the bitstream, which lets all the threads start together.

#include "ir/Readers.h"

#include "support/Error.h"
#include "support/Headroom.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamReader.h"

using namespace llvm;

namespace kerf {
namespace {

// These estimate the memory that a constant takes, including the reader's temporary vectors.
constexpr uint64_t bytesPerConstant = 96, bytesPerElement = 64, bytesPerByteOfData = 32;

/// Enters the next block called `id` at this level, and returns its size in bytes, or 0 if there is
/// no such block. The abbreviations on the way are kept in `shared`, since the block may use them.
Expected<uint64_t> enterBlock(BitstreamCursor &cursor, unsigned id, BitstreamBlockInfo &shared) {
  while (!cursor.AtEndOfStream()) {
    Expected<BitstreamEntry> entry = cursor.advance();
    if (!entry)
      return entry.takeError();
    if (entry->Kind == BitstreamEntry::Record) {
      if (Error error = cursor.skipRecord(entry->ID).takeError())
        return error;
    } else if (entry->Kind != BitstreamEntry::SubBlock) {
      break;
    } else if (entry->ID == id) {
      unsigned words = 0;
      if (Error error = cursor.EnterSubBlock(id, &words))
        return error;
      return uint64_t{words} * 4;
    } else if (entry->ID == bitc::BLOCKINFO_BLOCK_ID) {
      Expected<std::optional<BitstreamBlockInfo>> found = cursor.ReadBlockInfoBlock();
      if (!found)
        return found.takeError();
      shared = found->value_or(BitstreamBlockInfo());
    } else if (Error error = cursor.SkipBlock()) {
      return error;
    }
  }
  return 0;
}

/// Estimates the memory that the constants in the block at `cursor` will take.
Expected<uint64_t> measureConstants(BitstreamCursor &cursor) {
  uint64_t memory = 0;
  for (SmallVector<uint64_t> elements;; elements.clear()) {
    Expected<BitstreamEntry> entry = cursor.advanceSkippingSubblocks();
    if (!entry)
      return entry.takeError();
    if (entry->Kind != BitstreamEntry::Record)
      return memory;
    uint64_t start = cursor.GetCurrentBitNo();
    Expected<unsigned> code = cursor.readRecord(entry->ID, elements);
    if (!code)
      return code.takeError();
    memory +=
        bytesPerConstant + (*code == bitc::CST_CODE_AGGREGATE
                                ? elements.size() * bytesPerElement
                                : (cursor.GetCurrentBitNo() - start) / 8 * bytesPerByteOfData);
  }
}

/// Takes `cursor` into the module's own constants, and returns their size in bytes.
Expected<uint64_t> enterConstants(StringRef bitcode, BitstreamCursor &cursor,
                                  BitstreamBlockInfo &shared) {
  Expected<std::vector<BitcodeModule>> modules = getBitcodeModuleList({bitcode, ""});
  if (!modules)
    return modules.takeError();
  if (modules->empty())
    return makeError("it has no module");
  cursor = BitstreamCursor(modules->front().getBuffer());
  cursor.setBlockInfo(&shared);
  if (Error error = enterBlock(cursor, bitc::MODULE_BLOCK_ID, shared).takeError())
    return error;
  return enterBlock(cursor, bitc::CONSTANTS_BLOCK_ID, shared);
}

Expected<unsigned> readersWithinBudget(StringRef bitcode, unsigned wanted) {
  BitstreamCursor cursor;
  BitstreamBlockInfo shared;
  Expected<uint64_t> blockBytes = enterConstants(bitcode, cursor, shared);
  if (!blockBytes)
    return blockBytes.takeError();

  // The budget grows with the rest of the bitcode, since more code makes more threads worthwhile.
  uint64_t otherBytes = bitcode.size() - std::min<uint64_t>(*blockBytes, bitcode.size());
  uint64_t budget = (uint64_t{256} << 20) + 64 * otherBytes;
  // The block is read only if its size does not settle the matter. The first test assumes the worst
  // case, in which each element takes one bit.
  if (*blockBytes * 8 * bytesPerElement * (wanted - 1) <= budget)
    return wanted;
  if (*blockBytes * bytesPerByteOfData > budget)
    return 1;
  Expected<uint64_t> copy = measureConstants(cursor);
  if (!copy)
    return copy.takeError();
  return std::min<uint64_t>(wanted, 1 + budget / std::max<uint64_t>(*copy, 1));
}

} // namespace

uint64_t initializerBytes(StringRef bitcode) {
  BitstreamCursor cursor;
  BitstreamBlockInfo shared;
  uint64_t stated = expectedToOptional(enterConstants(bitcode, cursor, shared)).value_or(0);
  return stated < bitcode.size() ? stated : 0;
}

unsigned affordableReaders(StringRef bitcode, unsigned wanted) {
  constexpr uint64_t usualGrowth = 16;
  if (wanted <= 1)
    return 1;
  // Bitcode that cannot be scanned is damaged, and one thread is enough to report the damage.
  wanted = expectedToOptional(readersWithinBudget(bitcode, wanted)).value_or(1);
  return threadsThatFit(wanted, usualGrowth * bitcode.size());
}

} // namespace kerf
