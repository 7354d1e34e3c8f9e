// A module's text, as a list of entities and of the references between them.
//
//   %pair = type { i32, i32 }                    Each entity starts a line of its own. Whatever one
//   @table = constant %pair zeroinitializer      says of another is a token that starts with one of
//   define void @f() #0 !dbg !3 { ... }          `@ % # !`. So entities can be chosen, renamed and
//   attributes #0 = { nounwind }                 renumbered with no knowledge of instructions, and
//   !3 = !DISubprogram(name: "f", file: !1)      the syntax of any release or fork goes through.
//
// The text must be laid out as LLVM's own printer lays it out.

#pragma once

#include "text/TextGlobal.h"

#include "llvm/ADT/StringMap.h"

#include <vector>

namespace kerf {

struct Reference {
  enum class Kind : uint8_t {
    /// The target of these three is a place in `TextModule::globals`.
    Address,
    Callee,
    /// Only debug info names the global here, and so a piece may lack it.
    DebugValue,
    Type,
    Attributes,
    Node,
    /// A comment has no target, and pieces leave it out.
    Comment,
  };

  uint32_t offset, length, target;
  Kind kind;

  bool isGlobal() const { return kind <= Kind::DebugValue; }
};

struct TextModule {
  /// `text` must outlive the result. An error starts with the number of the line.
  /// If the module `isLinked` and its order is left to chance, its globals are sorted by name.
  static Expected<TextModule> parse(llvm::StringRef text, bool isLinked = false);

  struct Type {
    llvm::StringRef spelling, body;
  };
  struct NamedMetadata {
    /// The spelling has the `!`.
    llvm::StringRef spelling;
    std::vector<llvm::StringRef> entries;
  };

  llvm::StringRef text;
  /// These are whole lines.
  llvm::StringRef sourceLine, layoutLine, tripleLine;
  std::string triple, dataLayout;
  /// This is all the text of the module's assembly, and the words with which that text starts.
  llvm::StringRef assemblyLines, assemblyKeyword;
  std::string assembly;

  /// The first `symbolCount` globals are in the order of `SymbolId`, and the intrinsics follow.
  std::vector<TextGlobal> globals;
  uint32_t symbolCount = 0;
  std::vector<Type> types;
  /// This maps a comdat's name to its kind, such as `any`.
  llvm::StringMap<llvm::StringRef> comdats;
  /// These two hold what follows the `=`.
  std::vector<llvm::StringRef> attributeGroups, nodes;
  std::vector<NamedMetadata> namedMetadata;
  /// The references are in the order of the text.
  std::vector<Reference> references;
  /// A value or block that has a name cannot be told from a type of the same name.
  bool hasNamedValues = false;

  /// Returns nothing for a string that is not a stretch of `text`.
  llvm::ArrayRef<Reference> referencesIn(llvm::StringRef stretch) const;
  /// Returns the target of the first such reference in `stretch`.
  std::optional<uint32_t> firstIn(llvm::StringRef stretch, Reference::Kind kind) const;
  /// Returns the value of a field of a node such as `!DIFile(filename: "a.c")`, or an empty string.
  llvm::StringRef field(uint32_t node, llvm::StringRef name) const;
  /// Returns whether the node is of the kind `name`, such as "!DICompileUnit".
  bool isNodeOfKind(uint32_t node, llvm::StringRef name) const;
  bool isTuple(uint32_t node) const { return isNodeOfKind(node, "!{"); }
};

} // namespace kerf
