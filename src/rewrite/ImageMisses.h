// Under Intel's new driver the drop-ins compile the images, each in a process of its own. They
// leave their tasks in the link's folder, so that the link can tell of them under either driver.

#pragma once

#include "steps/Timeline.h"
#include "store/History.h"

namespace kerf {

/// Leaves the tasks of a drop-in for the link, which then counts them in its place. The first
/// `ahead` were done for later calls.
void leaveImageTasks(Timeline &timeline, size_t ahead, llvm::StringRef folder);

/// Adds the tasks that were left in `folder` to the link's own. Where a flag or a tool has changed
/// since the last link of this output, their reasons then say that.
void explainImages(Timeline &timeline, llvm::StringRef folder, History &history);

} // namespace kerf
