#pragma once

#include "compile/Build.h"
#include "plan/Groups.h"

namespace kerf {

/// What earlier attempts at a module have found out.
struct Lessons {
  /// If the module is one group against the user's wish, this says why.
  std::string reasonToStayWhole;
  /// If shared callees are copied after all, this says why.
  std::string reasonToCopy;
  /// These stay with the indirect calls, since calls of them by name have been found.
  Symbols foundCallees;
};

/// Decides which kernels are optimized together. That depends on where the module comes from.
class Bucketing {
public:
  virtual ~Bucketing() = default;

  virtual Grouping form(Program &program, const BuildContext &context, bool isWhole,
                        const Lessons &lessons) const = 0;
  /// Returns a reason beyond those of `reasonForOneGroup`, or nothing.
  virtual llvm::StringRef reasonToStayWhole(const Index &, const BuildContext &) const {
    return "";
  }
  /// Returns whether the module, with these groups, is compiled as it was read.
  virtual bool leavesUncut(const Grouping &) const { return false; }
  /// Returns whether a large group is to be cut again once it is optimized.
  virtual bool cutsAgain(const Index &index, const Grouping &grouping, const Group &group,
                         const CompileOptions &options) const = 0;
  /// Returns whether a warning that several groups give stands for a case of its own in each.
  virtual bool repeats(llvm::StringRef /*warning*/) const { return false; }
};

/// The module is a linked program.
std::unique_ptr<Bucketing> createLinkBucketing();
/// The module comes from the front end of `job`. If the buckets `mayGrow`, they do where their
/// copies of shared functions would cost too much.
std::unique_ptr<Bucketing> createSourceBucketing(const ClangJob &job, bool mayGrow);

} // namespace kerf
