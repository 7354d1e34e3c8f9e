#pragma once

#include "steps/Step.h"

namespace kerf {

/// A step as the executor sees it, among those before it and within it.
struct StepNode {
  Step step;
  StepNode *parent = nullptr, *previous = nullptr;
  std::vector<StepNode *> needs, followers;
  std::vector<std::unique_ptr<StepNode>> children;
  /// These count the needs and the children that are not done.
  size_t waitingFor = 0, childrenLeft = 0;
  /// This counts the instructions on the longest path that starts with the step.
  uint64_t path = 0;

  /// This is the digest of the step's first key, once it has missed the cache.
  std::string digest;
  /// The step is postponed until this claim is free.
  std::string awaited;
  bool hasClaim = false, isHit = false;
  /// This says why the launcher did not do the step.
  std::string launcherProblem;
  unsigned lane = 0;
  /// `seconds` leaves out the children.
  double start = 0, end = 0, seconds = 0;

  /// Makes `steps` the children, and finds their edges.
  Error adopt(StepGraph steps);
  /// Adds the children's results to the step's own, in their order.
  void gather();
  /// Returns whether the step, or one around it, is cached.
  bool isWithinEntry() const { return step.cache || (parent && parent->isWithinEntry()); }
  /// Names the file that an error in this step is about.
  Error blame(Error error) const;
  /// Adds the step and all within it to `timeline`.
  void record(Timeline &timeline) const;
};

} // namespace kerf
