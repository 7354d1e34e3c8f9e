#pragma once

namespace kerf {

/// The right to run one more process, which several commands of a build compete for. Every command
/// may run its first process without a slot.
class JobSlots {
public:
  virtual ~JobSlots() = default;

  /// Takes a slot if one is free, without waiting.
  virtual bool tryTake() = 0;
  /// Returns one slot, if any is held.
  virtual void giveBack() = 0;
  /// Returns a descriptor that is readable when a slot may be free. If it is negative, the caller
  /// has to try again from time to time.
  virtual int descriptor() const { return -1; }
  /// Returns whether others have come to need the slots that were taken.
  virtual bool areWanted() const { return false; }
  /// Returns how many commands divide the machine's memory between them now.
  virtual unsigned sharers() const { return 1; }
};

} // namespace kerf
