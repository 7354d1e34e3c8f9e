#include "steps/StepTree.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace kerf {

Error StepNode::adopt(StepGraph steps) {
  StringMap<StepNode *> makers;
  StringSet<> unmade;
  size_t lastBarrier = 0;
  for (Step &own : steps) {
    auto node = std::make_unique<StepNode>(StepNode{.step = std::move(own), .parent = this});
    for (const std::string &artifact : node->step.in)
      if (StepNode *maker = makers.lookup(artifact))
        node->needs.push_back(maker);
      else
        unmade.insert(artifact);
    if (node->step.followsAll && !children.empty()) {
      node->previous = children.back().get();
      for (const auto &earlier : drop_begin(children, std::exchange(lastBarrier, children.size())))
        node->needs.push_back(earlier.get());
    }
    for (const std::string &artifact : node->step.out) {
      if (unmade.contains(artifact))
        return makeError("kerf has planned to read '" + artifact + "' before it is made");
      makers[artifact] = node.get();
    }
    for (StepNode *needed : node->needs)
      needed->followers.push_back(node.get());
    node->waitingFor = node->needs.size();
    children.push_back(std::move(node));
  }
  childrenLeft = children.size();

  for (const auto &node : reverse(children)) {
    node->path = path - step.instructions;
    for (StepNode *follower : node->followers)
      node->path = std::max(node->path, follower->path);
    node->path += node->step.instructions;
  }
  return Error::success();
}

void StepNode::gather() {
  Result &result = step.result;
  for (const auto &child : children) {
    Result &part = child->step.result;
    result.out += part.out;
    result.err += part.err;
    append_range(result.dependencies, part.dependencies);
    std::ranges::move(part.lookups, std::back_inserter(result.lookups));
    append_range(result.fallbacks, part.fallbacks);
    append_range(result.choices, part.choices);
    result.cost += part.cost;
    result.saved += part.saved;
    result.spentByForks += part.spentByForks;
    result.isRepeatable &= part.isRepeatable;
  }
  llvm::sort(result.dependencies);
  result.dependencies.erase(llvm::unique(result.dependencies), result.dependencies.end());
  if (result.values.empty() && !children.empty())
    result.values = std::move(children.back()->step.result.values);
}

Error StepNode::blame(Error error) const {
  if (!step.subject.empty())
    return fileError(step.subject, toString(std::move(error)));
  return parent ? parent->blame(std::move(error)) : std::move(error);
}

namespace {

/// A task waits only for tasks, so any other step stands for the last task that it waited for.
class Recorder {
public:
  explicit Recorder(Timeline &timeline) : timeline(timeline) {}

  void record(const StepNode &node, StringRef architecture, std::vector<uint32_t> needs);

private:
  void standFor(const StepNode &node, ArrayRef<uint32_t> tasks);

  Timeline &timeline;
  DenseMap<const StepNode *, uint32_t> lastTasks;
};

void Recorder::standFor(const StepNode &node, ArrayRef<uint32_t> tasks) {
  auto endOf = [&](uint32_t task) {
    return timeline.tasks[task].start + timeline.tasks[task].seconds;
  };
  if (!tasks.empty())
    lastTasks[&node] = std::ranges::max(tasks, {}, endOf);
}

void Recorder::record(const StepNode &node, StringRef architecture, std::vector<uint32_t> needs) {
  const Step &step = node.step;
  auto collect = [&](const StepNode *other, std::vector<uint32_t> &tasks) {
    if (auto found = lastTasks.find(other); found != lastTasks.end())
      tasks.push_back(found->second);
  };
  if (!node.needs.empty())
    needs.clear();
  for (const StepNode *needed : node.needs)
    collect(needed, needs);
  if (!step.architecture.empty()) {
    architecture = step.architecture;
    timeline.architectures.push_back(
        {step.architecture, node.start, node.end - node.start, timeline.hit});
  }

  if (!step.task && !step.reason.empty())
    timeline.reasons.push_back(step.reason);
  if (step.task) {
    Timeline::Task &task = timeline.tasks.emplace_back(*step.task);
    task.reason = step.reason;
    task.needs = std::exchange(needs, {static_cast<uint32_t>(timeline.tasks.size() - 1)});
    task.hit = node.isHit;
    task.worker = node.lane;
    task.start = node.start;
    task.seconds = node.seconds;
    task.architecture = architecture;
  } else if (!step.name.empty()) {
    timeline.phases.push_back({step.name, node.start, node.end - node.start, architecture.str()});
  } else if (node.previous && node.previous->step.task) {
    // Other tasks also wait for what kerf does with a task's result.
    timeline.tasks[lastTasks.at(node.previous)].seconds += node.seconds;
  }

  std::vector<uint32_t> last = needs;
  for (const auto &child : node.children) {
    record(*child, architecture, needs);
    collect(child.get(), last);
  }
  standFor(node, last);
}

} // namespace

void StepNode::record(Timeline &timeline) const {
  Recorder(timeline).record(*this, "", {});
  timeline.cpuSeconds += step.result.spentByForks;
  timeline.savedSeconds += step.result.saved;
  for (const std::string &fallback : step.result.fallbacks)
    timeline.addFallback(fallback);
  for (const std::string &choice : step.result.choices)
    timeline.addChoice(choice);
}

} // namespace kerf
