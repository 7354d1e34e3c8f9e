#include "steps/Job.h"

#include "index/Index.h"
#include "support/Words.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {

size_t Job::placeOfValue(StringRef flag) const {
  size_t place = words.size() - 1;
  while (place > 0 && words[place - 1] != flag)
    --place;
  return place;
}

StringRef Job::valueOf(StringRef flag) const {
  size_t place = placeOfValue(flag);
  return place ? StringRef(words[place]) : "";
}

StringRef Job::suffixOf(StringRef start) const {
  for (StringRef word : reverse(words))
    if (word.consume_front(start))
      return word;
  return "";
}

/// ptxas, which may go by any name, and fatbinary have flags of their own.
static StringRef outputFlagOf(const Job &job) {
  return job.has("--gpu-name") ? "--output-file" : job.name() == "fatbinary" ? "--create" : "-o";
}

StringRef Job::output() const {
  StringRef flag = outputFlagOf(*this);
  return has(flag) ? valueOf(flag) : suffixOf("-output=");
}

void Job::setOutput(StringRef path) {
  if (size_t place = placeOfValue(outputFlagOf(*this)))
    words[place] = path;
  else
    *find(reverse(words), ("-output=" + output()).str()) = ("-output=" + path).str();
}

StringRef Job::name() const { return words.empty() ? "" : sys::path::filename(words.front()); }

/// A linker's name may have a target before it, and a flavour or a version after it.
bool Job::isLinker() const {
  SmallVector<StringRef> parts;
  SplitString(name(), parts, "-.");
  return any_of(parts, [](StringRef part) { return hasWord("ld lld mold linker", part); });
}

bool Job::isForDevice() const {
  if (!isClang())
    return false;
  StringRef triple = valueOf("-triple");
  if (triple.starts_with("nvptx"))
    return has("-fcuda-is-device") && valueOf("-x").starts_with("cuda");
  // From LLVM 24 the triple names the processor, as in amdgpu9.0a-amd-amdhsa.
  return ((has("-fcuda-is-device") && valueOf("-x").starts_with("hip")) ||
          (has("-fopenmp-is-target-device") && valueOf("-x") != "ir")) &&
         readTriple(triple).isAMDGCN() &&
         (valueOf("-target-cpu").starts_with("gfx") ||
          (triple.consume_front("amdgpu") && !triple.starts_with("-")));
}

} // namespace kerf
