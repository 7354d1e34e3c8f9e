#include "toolchain/BackEndMessage.h"

#include "target/Remarks.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral nowhere = "<unknown>:0:0";

/// A warning about a loop does not name its function, but the record of optimizations does, and in
/// the same order.
std::vector<StringRef> findFunctionsWithLoops(StringRef record) {
  std::vector<StringRef> functions;
  bool isWarning = false;
  for (StringRef line : split(record, '\n')) {
    if (line.consume_front("--- !"))
      isWarning = line == "Failure";
    else if (isWarning && line.consume_front("Function:"))
      functions.push_back(line.trim(" '"));
  }
  return functions;
}

/// Returns the length of the `file:line:column` that `text` starts with, or 0.
size_t lengthOfLocation(StringRef text) {
  for (size_t at = text.find(": "); at != StringRef::npos; at = text.find(": ", at + 1)) {
    auto [rest, column] = text.take_front(at).rsplit(':');
    if (unsigned number = 0;
        to_integer(column, number, 10) && to_integer(rest.rsplit(':').second, number, 10))
      return at;
  }
  return 0;
}

/// Returns the lines, each with a location after its level. Under a source language, clang gives
/// a location in two notes instead, one before the message and one after it.
std::vector<BackEndMessage> readLines(StringRef printed) {
  std::vector<BackEndMessage> messages;
  StringRef noted, expected;
  SmallVector<StringRef> lines(split(printed, '\n'));
  for (StringRef line : reverse(lines)) {
    auto [level, rest] = line.split(": ");
    if (level == "note" &&
        rest.consume_front("could not determine the original source location for ")) {
      noted = std::exchange(expected, "") == rest ? "" : rest;
    } else if ((level == "warning" || level == "remark") && !lengthOfLocation(rest)) {
      expected = std::exchange(noted, "");
      messages.push_back(
          {.line =
               join_items(": ", level, expected.empty() ? StringRef(nowhere) : expected, rest)});
    } else if (!line.empty()) {
      messages.push_back({.line = line.str()});
    }
  }
  std::ranges::reverse(messages);
  return messages;
}

/// Finds the function that a warning names. Two kinds have other words where there is a source.
void readName(BackEndMessage &message) {
  StringRef words = message.words();
  std::string function, location = message.location().str(), reworded = words.str();
  if (auto [start, rest] = words.split(" in function '"); message.isAboutFrame()) {
    function = rest.split('\'').first;
    reworded = (start + " in '" + rest).str();
    location = nowhere;
  } else if (words.consume_front("in function ")) {
    function = words.split(' ').first;
    reworded = words.split(": ").second;
  } else if (message.option() == "-Wpass-failed") {
    function = words.split(" in '").second.split('\'').first;
  }
  if (!function.empty())
    message = {function, "warning: " + location + ": " + reworded};
}

} // namespace

bool BackEndMessage::isRemark() const { return StringRef(line).starts_with(remarkPrefix); }

bool BackEndMessage::isAboutLoop() const {
  return StringRef(line).ends_with("=transform-warning]");
}

StringRef BackEndMessage::location() const {
  StringRef rest = StringRef(line).split(": ").second;
  return rest.take_front(lengthOfLocation(rest));
}

StringRef BackEndMessage::words() const {
  return StringRef(line).split(": ").second.substr(location().size() + 2);
}

StringRef BackEndMessage::option() const {
  StringRef last = StringRef(line).rsplit(" [").second;
  return last.starts_with("-") && last.consume_back("]") ? last.split('=').first : "";
}

BackEndMessage BackEndMessage::fromWarning(StringRef warning) {
  auto [function, line] = warning.substr(1).split("' ");
  return {function.str(), line.str()};
}

std::vector<BackEndMessage> readBackEndMessages(StringRef printed, StringRef record) {
  std::vector<BackEndMessage> messages = readLines(printed);
  std::vector<StringRef> withLoops = findFunctionsWithLoops(record);
  size_t loops = count_if(messages, std::mem_fn(&BackEndMessage::isAboutLoop));
  if (withLoops.size() != loops)
    withLoops.assign(loops, "");

  ArrayRef<StringRef> rest = withLoops;
  std::string remarkedOn;
  for (BackEndMessage &message : messages) {
    if (StringRef name = message.words().split(remarkHeading).second; !name.empty())
      remarkedOn = name.split(" [").first;
    if (message.isAboutLoop())
      message.function = rest.consume_front();
    else if (message.isRemark())
      message.function = remarkedOn;
    else
      readName(message);
  }
  return messages;
}

} // namespace kerf
