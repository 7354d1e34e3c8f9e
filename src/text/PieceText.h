#pragma once

#include "index/Program.h"
#include "text/DebugNodes.h"

#include <map>

namespace kerf {

/// Copies stretches of a module's text into a piece, and collects the types, attribute groups and
/// nodes that they refer to. These are numbered as the piece first meets them, so its text does not
/// depend on what else the module has.
class PieceText {
public:
  struct Options {
    /// The compile units keep their lists, and all of them are kept.
    bool hasAllDebugInfo = false;
    /// The piece has the debug info of the file-level variables that were optimized away.
    bool describesConstants = false;
    /// The piece is one of those that make up an object, and is a cache key.
    bool isForKey = false;
    /// These two are given for `ExtractOptions::forMerging`, and are otherwise null.
    const SharedTypeNodes *sharedTypes = nullptr;
    Renaming *checksums = nullptr;

    bool definesSharedTypes() const { return hasAllDebugInfo || describesConstants; }
    bool hasUnitLists() const { return hasAllDebugInfo || (describesConstants && isForKey); }
  };
  /// Returns what to write for a reference to a global.
  using GlobalSpeller = llvm::function_ref<llvm::StringRef(const Reference &, bool isInMetadata)>;

  PieceText(const TextModule &module, const DebugNodes &debugNodes, Options options,
            GlobalSpeller spellGlobal);

  /// Appends `stretch` to `out`. A string that is no part of the module is appended as it is.
  void copy(llvm::StringRef stretch, std::string &out, bool isInMetadata = false);
  /// Adds the debug info of a variable that the piece lacks.
  void describe(const TextGlobal &variable);
  /// Writes the nodes that have been met so far, and returns whether there were any.
  bool writeNodes();

  /// Each of these is called once, when nothing more is to be copied.
  std::string finishTypes();
  std::string finishAttributes() const;
  std::string finishMetadata();

private:
  std::string spellType(uint32_t type);
  std::string copyFields(uint32_t node, llvm::function_ref<bool(llvm::StringRef)> keeps);
  std::string startUnit(uint32_t unit);
  std::string declareType(uint32_t type);
  void writeNode(uint32_t node);
  void reachAll(llvm::ArrayRef<uint32_t> reached);

  /// These hold places in the module's lists. A place's position here is its number in the piece.
  class Numbering {
  public:
    size_t numberOf(uint32_t place) {
      auto [found, isNew] = numbers.try_emplace(place, places.size());
      if (isNew)
        places.push_back(place);
      return found->second;
    }

    std::vector<uint32_t> places;

  private:
    llvm::DenseMap<uint32_t, uint32_t> numbers;
  };

  const TextModule &module;
  const DebugNodes &debugNodes;
  Options options;
  GlobalSpeller spellGlobal;
  Numbering types, attributes, nodes;
  size_t writtenNodes = 0;
  std::string nodeText;
  /// These two hold places in the lists of `DebugNodes`. A unit has the start of its text.
  std::map<uint32_t, std::string> units;
  std::vector<uint32_t> variables;
};

} // namespace kerf
