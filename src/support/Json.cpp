#include "support/Json.h"

#include "support/Limits.h"

using namespace llvm;

namespace kerf {

/// The depth is checked beforehand because llvm::json::parse recurses, and could overflow the
/// stack.
static bool isNestedTooDeeply(StringRef text) {
  int64_t depth = 0;
  bool inString = false;
  for (size_t at = 0; at < text.size() && depth <= maxNesting; ++at) {
    if (text[at] == '\\')
      ++at;
    else if (text[at] == '"')
      inString = !inString;
    else if (!inString)
      depth += is_contained({'[', '{'}, text[at]) - is_contained({']', '}'}, text[at]);
  }
  return depth > maxNesting;
}

Expected<json::Object> parseVersioned(StringRef text, int newest) {
  text.consume_front("\xEF\xBB\xBF");
  if (isNestedTooDeeply(text))
    return makeError("nested deeper than the limit of " + Twine(maxNesting));
  Expected<json::Value> value = json::parse(text);
  if (!value)
    return makeError("not JSON in UTF-8: " + toString(value.takeError()));
  json::Object *object = value->getAsObject();
  int64_t version = object ? object->getInteger("version").value_or(0) : 0;
  if (version < 1)
    return makeError("not a file that kerf wrote: it has no \"version\"");
  if (version > newest)
    return makeError("version " + Twine(version) + " is from a newer kerf");
  return std::move(*object);
}

} // namespace kerf
