#include "pause/RegionTable.h"

#include "ir/Assemble.h"
#include "support/Files.h"
#include "support/OutputFiles.h"
#include "text/Regions.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

constexpr StringLiteral textSuffix = ".ll";

/// Other names have the inode too, such as that of a static variable which is linked.
static bool namesInode(StringRef text, uint32_t inode) {
  return text.contains("_" + utohexstr(inode, /*LowerCase=*/true) + "_");
}

Error writeRegionTable(const std::string &path, StringRef module, std::vector<Lookup> &lookups) {
  std::string text = extractRegionTable(module);
  std::vector<Region> regions = findRegions(text);
  for (const Lookup &file : std::vector(lookups))
    if (uint64_t inode = 0;
        file.isFile() && to_integer(StringRef(file.inode).split(':').second, inode) &&
        (namesInode(text, inode) ||
         std::ranges::count(regions, static_cast<uint32_t>(inode), &Region::inode)))
      lookups.push_back({Lookup::ofInode(file.path()), file.inode});
  Expected<std::string> bitcode = assembleMetadata(text);
  if (!bitcode)
    return bitcode.takeError();
  return joinErrors(writeFile(path, *bitcode), writeFile(path + textSuffix.str(), text));
}

Expected<PausedRegions> PausedRegions::read(const Job &job, StringRef inode) {
  PausedRegions own;
  to_integer(inode.split(':').first, own.device);
  to_integer(inode.split(':').second, own.inode);
  own.standIn = own.inode;
  if (!job.has(hostModuleFlag))
    return own;
  if (Error error = readFile((job.valueOf(hostModuleFlag) + textSuffix).str()).moveInto(own.text))
    return error;
  // The stand-in has as many digits, so that no string changes its length.
  auto low = static_cast<uint32_t>(own.inode);
  uint32_t standIn = 0xe7a1d5c3 >> (32 - 4 * utohexstr(low).size());
  std::vector<Region> regions = findRegions(own.text);
  if (std::ranges::count(regions, low, &Region::inode) &&
      !std::ranges::count(regions, standIn, &Region::inode) && !namesInode(own.text, low)) {
    own.standIn = standIn;
    changeInode(own.text, own.device, low, standIn);
  }
  if (Error error = assembleMetadata(own.text).moveInto(own.table))
    return error;
  return own;
}

void PausedRegions::addTo(pause::Request &request) const { request.sourceInode = standIn; }

Error PausedRegions::restore(std::string &module) const {
  // The names of such variables have a place in all that clang has read, which padding moves.
  if (StringRef(module).contains(".artificial.") || StringRef(module).contains("_artificial_"))
    return makeError("it names a variable by its place");
  if (standIn == inode)
    return Error::success();
  // clang orders the regions of one function by their inodes.
  StringMap<uint32_t> inodes;
  for (const Region &region : findRegions(text))
    if (inodes.try_emplace(region.function, region.inode).first->second != region.inode)
      return makeError("a function has regions in two files");
  changeInode(module, device, standIn, inode);
  if (namesInode(module, standIn))
    return makeError("it uses the source's inode in a way that kerf does not know");
  return Error::success();
}

} // namespace kerf
