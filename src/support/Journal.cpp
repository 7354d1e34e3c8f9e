#include "support/Journal.h"

#include "support/Record.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"

#include <unistd.h>

using namespace llvm;

namespace kerf {

void Journal::append(ArrayRef<std::string> entry) const {
  if (file < 0)
    return;
  // Each entry takes a single write, so that the entries of different threads do not mix.
  std::string bytes = pack(pack(entry));
  sys::RetryAfterSignal(-1, ::write, file, bytes.data(), bytes.size());
}

void Journal::setInput(StringRef name) const { append({"input", name.str()}); }
void Journal::addTemporary(StringRef path) const { append({"temporary", path.str()}); }
void Journal::addOutput(StringRef path) const { append({"output", path.str()}); }
void Journal::commitOutputs() const { append({"commit"}); }

bool Journal::reportFailure(StringRef reason) const {
  append({"failure", reason.str()});
  return file >= 0;
}

Journal::Reading::Reading(const Journal &journal, const Input &input) : file(journal.file) {
  journal.append({"read", input.name, utostr(input.bytes), utostr(input.threads)});
}

Journal::Reading::~Reading() { Journal(file).append({"done"}); }

void Journal::update(State &state) const {
  std::string bytes;
  char buffer[1 << 14];
  for (ssize_t size = 0; (size = ::pread(file, buffer, sizeof buffer,
                                         static_cast<off_t>(state.position + bytes.size()))) > 0;)
    bytes.append(buffer, size);

  StringRef rest = bytes;
  while (std::optional<StringRef> packed = takeField(rest)) {
    Record entry = unpack(*packed).value_or(Record());
    entry.resize(4);
    if (entry[0] == "input") {
      state.input = entry[1];
    } else if (entry[0] == "temporary") {
      state.temporaries.push_back(entry[1]);
    } else if (entry[0] == "output") {
      state.outputs.push_back(entry[1]);
    } else if (entry[0] == "commit") {
      state.outputs.clear();
    } else if (entry[0] == "failure") {
      state.failure = entry[1];
    } else if (entry[0] == "read") {
      Input &input = state.reading.emplace(Input{entry[1]});
      to_integer(entry[2], input.bytes);
      to_integer(entry[3], input.threads);
      ++state.readings;
    } else {
      state.reading.reset();
    }
  }
  state.position += bytes.size() - rest.size();
}

} // namespace kerf
