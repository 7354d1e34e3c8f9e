// Listing 200,000 entries takes a second, which is far longer than a small link. So the folder has
// a ledger, FOLDER/usage, whose lines add up to its entries and their bytes:
//
//   kerf-usage 1
//   200000 300000000      what the last count found
//   3 5120                what one command has stored since
//
// Nothing is locked, and the ledger is only an estimate: a line may be lost in a race, and earlier
// releases write none. It therefore decides only when to count. That is done if the ledger is over
// the limit, missing or a day old, or if the folder is so small that counting is cheap.

#include "store/Eviction.h"

#include "support/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"

#include <chrono>

using namespace llvm;
using namespace std::chrono_literals;
namespace fs = llvm::sys::fs;

namespace kerf {
namespace {

constexpr StringLiteral ledgerHeader = "kerf-usage 1\n";
/// So many entries are listed in a few milliseconds.
constexpr uint64_t fewEntries = 2000;
constexpr size_t longestLedger = 4096;

std::string ledgerOf(const std::string &folder) { return folder + "/usage"; }

/// Returns the file that `llvm::pruneCache` touches whenever it runs.
std::string stampOf(const std::string &folder) { return folder + "/llvmcache.timestamp"; }

/// kerf checks the interval itself. With `CachePruningPolicy::Interval`, a stamp from a clock that
/// is ahead would stop all eviction.
bool wasCountedWithin(const std::string &folder, std::chrono::seconds interval) {
  fs::file_status stamp;
  return !fs::status(stampOf(folder), stamp) &&
         abs(std::chrono::system_clock::now() - stamp.getLastModificationTime()) < interval;
}

void evict(const std::string &folder, Usage most) {
  CachePruningPolicy policy;
  policy.Interval = policy.Expiration = 0s;
  policy.MaxSizePercentageOfAvailableSpace = 0;
  policy.MaxSizeFiles = most.entries;
  policy.MaxSizeBytes = most.bytes;
  pruneCache(folder, policy);
  shareWithGroup(stampOf(folder));
}

std::optional<Usage> addUp(StringRef ledger) {
  if (!ledger.consume_front(ledgerHeader))
    return std::nullopt;
  Usage total;
  for (Usage line; !ledger.empty(); total.entries += line.entries, total.bytes += line.bytes)
    if (ledger.consumeInteger(10, line.entries) || !ledger.consume_front(" ") ||
        ledger.consumeInteger(10, line.bytes) || !ledger.consume_front("\n"))
      return std::nullopt;
  return total;
}

/// The text is written at once, so that lines from several commands do not mix.
bool append(const std::string &path, StringRef start, Usage usage) {
  std::error_code code;
  raw_fd_ostream stream(path, code, fs::OF_Append);
  if (code)
    return false;
  stream << (start + Twine(usage.entries) + " " + Twine(usage.bytes) + "\n").str();
  stream.close();
  bool isWritten = !stream.has_error();
  stream.clear_error();
  return isWritten;
}

void startLedger(const std::string &folder, Usage usage, const Journal &journal) {
  SmallString<32> name;
  fs::createUniquePath(entryPrefix + "new-%%%%%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  std::string temporary = (folder + "/" + name).str();
  journal.addTemporary(temporary);
  bool isWritten = append(temporary, ledgerHeader, usage);
  shareWithGroup(temporary);
  if (!isWritten || fs::rename(temporary, ledgerOf(folder)))
    std::ignore = fs::remove(temporary);
}

} // namespace

void keepWithin(const std::string &folder, uint64_t limit, Usage stored, const Journal &journal) {
  std::string ledger = contentsOf(ledgerOf(folder));
  std::optional<Usage> known = addUp(ledger);
  Usage usage = known.value_or(Usage());
  usage = {usage.entries + stored.entries, usage.bytes + stored.bytes};
  bool isSmall = usage.entries <= fewEntries, mayNote = mayWrite(2 * longestLedger);
  // A SYCL link stores one small entry from each of many processes, which need not all count.
  std::chrono::seconds trust = !isSmall ? 24h : stored.bytes < limit / 1000 ? 30s : 0s;
  if (known && mayNote && usage.bytes <= limit && wasCountedWithin(folder, trust)) {
    if (ledger.size() > longestLedger || !append(ledgerOf(folder), "", stored))
      startLedger(folder, usage, journal);
    return;
  }
  // A large cache that is full makes room for many more commands, lest each of them count it.
  uint64_t goal = isSmall || usage.bytes <= limit ? limit : limit - limit / 10;
  evict(folder, {.bytes = std::max<uint64_t>(goal, 1)});
  if (mayNote)
    startLedger(folder, measure(folder), journal);
}

void keepFewerThan(const std::string &folder, uint64_t entries) {
  if (!wasCountedWithin(folder, 30s))
    evict(folder, {.entries = entries});
}

void forgetUsage(const std::string &folder) { std::ignore = fs::remove(ledgerOf(folder)); }

} // namespace kerf
