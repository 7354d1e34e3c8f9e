// OpenMP's host and device agree on a kernel by its name, which says where its target region is:
//
//   __omp_offloading_fe00_b3c337__Z5scalePd_l12       device, inode, function and line
//
// The host's module lists the regions and the device's variables in a table. The device's front end
// reads that before it reads the source, and compiles only what is listed.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace kerf {

constexpr llvm::StringLiteral regionNameStart = "__omp_offloading_";

struct Region {
  /// clang keeps only so many bits of these.
  uint32_t device = 0, inode = 0, line = 0;
  llvm::StringRef function;
  /// These are the stretches of the table's entry that give the file and the line.
  llvm::StringRef fileInTable, lineInTable;

  /// Returns the part of a name that stands for the file.
  std::string file() const;
  /// The names of the kernel and of all that belongs to it start with this.
  std::string name() const;
};

/// Returns the regions of a module's table, in its order. They refer to `text`.
std::vector<Region> findRegions(llvm::StringRef text);
/// Returns a module that has only the table of `text`.
std::string extractRegionTable(llvm::StringRef text);
/// Gives the regions of one file another inode, in the table and in all names.
void changeInode(std::string &text, uint32_t device, uint32_t inode, uint32_t newInode);

} // namespace kerf
