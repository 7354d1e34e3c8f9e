#include "text/Regions.h"

#include "support/Masks.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

constexpr StringLiteral regionTableName = "omp_offload.info";

/// Returns the table's entries, each of which is a node such as `!{i32 0, ...}`.
static std::vector<StringRef> findEntries(StringRef text) {
  auto [list, rest] = text.split(("\n!" + regionTableName + " = !{").str()).second.split("}\n");
  DenseMap<StringRef, StringRef> nodes;
  if (!list.empty())
    for (StringRef line : split(rest, '\n'))
      if (auto [number, node] = line.split(" = "); node.starts_with("!{i32 "))
        nodes[number] = node;
  std::vector<StringRef> entries;
  for (StringRef number : split(list, ", "))
    if (StringRef node = nodes.lookup(number); !node.empty())
      entries.push_back(node);
  return entries;
}

static bool takeNumber(StringRef &rest, uint32_t &number) {
  int32_t value = 0;
  if (!rest.consume_front("i32 ") || rest.consumeInteger(10, value))
    return false;
  number = value;
  return true;
}

std::string Region::file() const {
  return utohexstr(device, /*LowerCase=*/true) + "_" + utohexstr(inode, /*LowerCase=*/true);
}

std::string Region::name() const {
  return (regionNameStart + file() + "_" + function + "_l" + Twine(line)).str();
}

std::vector<Region> findRegions(StringRef text) {
  std::vector<Region> regions;
  for (StringRef rest : findEntries(text)) {
    Region region;
    if (!rest.consume_front("!{i32 0, "))
      continue;
    region.fileInTable = rest;
    if (!takeNumber(rest, region.device) || !rest.consume_front(", ") ||
        !takeNumber(rest, region.inode))
      continue;
    region.fileInTable = region.fileInTable.drop_back(rest.size());
    std::tie(region.function, rest) = rest.split(", !\"").second.split("\", ");
    region.lineInTable = rest.split(',').first;
    if (takeNumber(rest, region.line))
      regions.push_back(region);
  }
  return regions;
}

std::string extractRegionTable(StringRef text) {
  std::vector<std::string> numbers;
  std::string nodes;
  for (StringRef entry : findEntries(text))
    nodes += (numbers.emplace_back("!" + utostr(numbers.size())) + " = " + entry + "\n").str();
  return ("\n!" + regionTableName + " = !{" + join(numbers, ", ") + "}\n" + nodes).str();
}

void changeInode(std::string &text, uint32_t device, uint32_t inode, uint32_t newInode) {
  auto inName = [&](uint32_t own) {
    return regionNameStart.str() + Region{device, own}.file() + "_";
  };
  auto inTable = [&](uint32_t own) {
    return " = !{i32 0, i32 " + itostr(static_cast<int32_t>(device)) + ", i32 " +
           itostr(static_cast<int32_t>(own)) + ", !\"";
  };
  Masks masks;
  masks.add(inName(inode), inName(newInode));
  masks.add(inTable(inode), inTable(newInode));
  masks.restore(text);
}

} // namespace kerf
