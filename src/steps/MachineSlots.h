#pragma once

#include "steps/JobSlots.h"
#include "support/Error.h"

#include "llvm/ADT/StringExtras.h"

#include <memory>
#include <mutex>

namespace kerf {

/// Shares a machine's cores between the kerfs of one user, in a build that has no jobserver.
class MachineSlots final : public JobSlots {
public:
  /// A command counts as one busy core from the start, unless the kerf that started it
  /// `hasCountedIt` already.
  static Expected<std::unique_ptr<MachineSlots>> join(unsigned cores, bool hasCountedIt);
  MachineSlots(const MachineSlots &) = delete;
  MachineSlots &operator=(const MachineSlots &) = delete;
  ~MachineSlots() override;

  bool tryTake() override;
  void giveBack() override;
  bool areWanted() const override;
  unsigned sharers() const override;

private:
  struct Census {
    unsigned commands, busyCores;
  };

  MachineSlots(int file, unsigned cores, unsigned given) : file(file), cores(cores), given(given) {}

  bool setLock(short type, unsigned offset, unsigned length) const;
  Census count() const;

  int file;
  unsigned cores, stripe = 0;
  mutable std::mutex mutex;
  /// These count this command's busy cores: the one that it starts with, and those that it took.
  unsigned given, taken = 0;
};

} // namespace kerf
