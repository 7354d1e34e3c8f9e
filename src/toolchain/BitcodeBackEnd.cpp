// clang links the pieces, since only it knows how its module flags and its debug info combine.

#include "toolchain/BitcodeBackEnd.h"

#include "support/Words.h"
#include "text/CopiedLiterals.h"
#include "text/TextGlobal.h"
#include "toolchain/ClangJob.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

using namespace llvm;

namespace kerf {
namespace {

/// Makes local again what was exported only so that the link would keep one copy of it.
std::string restoreLocals(StringRef text) {
  std::string edited;
  for (StringRef line : split(text, '\n')) {
    auto [start, rest] = line.split(" linkonce_odr hidden ");
    if (!rest.empty() && (start == "define" ? rest : start).contains(linkedCopyPrefix))
      edited += (start + " internal " + rest + "\n").str();
    else
      (edited += line) += '\n';
  }
  return replaced(edited, linkedCopyPrefix, "");
}

class BitcodeBackEnd final : public BackEnd {
public:
  explicit BitcodeBackEnd(const Toolchain &toolchain) : toolchain(toolchain) {}

  bool accepts(const Triple &triple) const override { return triple.isAMDGCN(); }

  Expected<std::string> join(ArrayRef<PieceObject> objects, const JoinOptions &) const override {
    // A module that was not cut has come back as text.
    if (objects.size() == 1)
      return objects.front().bytes.str();
    Expected<std::string> text =
        linkAsJob(toolchain, to_vector(map_range(objects, std::mem_fn(&PieceObject::bytes))));
    if (text)
      text = mergeCopiedLiterals(*text);
    if (!text)
      return text.takeError();
    return restoreLocals(*text);
  }

private:
  Toolchain toolchain;
};

/// From LLVM 23 each definition has a hash of its name attached, and a local one's covers the
/// source's name too. A link takes two definitions with one hash for the same.
Expected<std::string> withOwnHashes(StringRef text, StringRef source) {
  std::string edited;
  for (StringRef line : split(text, '\n')) {
    auto [start, rest] = line.rsplit(" !guid !");
    if (rest.empty() || !(line.starts_with("define ") || line.starts_with("@"))) {
      (edited += line) += '\n';
      continue;
    }
    Expected<TextGlobal> global = parseGlobal(tokenize(line));
    if (!global)
      return global.takeError();
    bool isLocal = Symbol{.linkage = global->linkage}.isLocal();
    std::string name =
        (isLocal ? source.str() + ";" : "") + StringRef(global->name).ltrim('\1').str();
    edited += (start + " !guid !{i64 " + Twine(static_cast<int64_t>(MD5Hash(name))) + "}" +
               rest.drop_while(isDigit) + "\n")
                  .str();
  }
  return edited;
}

} // namespace

Expected<std::string> finishBitcode(const Toolchain &toolchain, StringRef text, StringRef source) {
  // The pieces have had no name, so that their keys have none.
  std::string named = "source_filename = " + spellString(source) + "\n";
  auto [start, rest] = text.split("\nsource_filename = ");
  named += start.str() + "\n" + rest.split('\n').second.str();
  Expected<std::string> hashed = withOwnHashes(named, source);
  return hashed ? assembleAsJob(toolchain, *hashed) : hashed.takeError();
}

std::unique_ptr<BackEnd> createBitcodeBackEnd(const Toolchain &toolchain) {
  return std::make_unique<BitcodeBackEnd>(toolchain);
}

} // namespace kerf
