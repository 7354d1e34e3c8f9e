#pragma once

#include "index/Program.h"
#include "ir/NativeProgram.h"
#include "ir/PieceMetadata.h"
#include "ir/SymbolMap.h"

#include <deque>

namespace kerf {

/// Holds one piece for as long as it lives. A workspace can serve only one extractor at a time.
class PieceExtractor {
public:
  PieceExtractor(Workspace &workspace, ModuleMetadata &metadata, const Index &index,
                 const Layout &layout, const PieceLayout &contents);
  PieceExtractor(const PieceExtractor &) = delete;
  PieceExtractor &operator=(const PieceExtractor &) = delete;
  ~PieceExtractor();

  Error build();
  llvm::Module &module() { return piece; }

private:
  llvm::GlobalValue &createDefinition(const llvm::GlobalValue &input);
  llvm::GlobalValue &create(Member member);
  void link(Member member, llvm::GlobalValue &ours);
  void joinComdat(const llvm::GlobalValue &input, llvm::GlobalValue &ours);
  void nameCopies();
  const Body &borrowBody(SymbolId symbol, llvm::Function &ours);
  const Body &cloneBody(llvm::Function &input, llvm::Function &ours);
  Error fillFunction(Member member, llvm::Function &ours);
  void retarget(llvm::Use &use);
  void fill(Member member, llvm::GlobalValue &ours);
  void addLists();
  void addOrderFunction();

  Workspace &workspace;
  const Index &index;
  const Layout &layout;
  const PieceLayout &contents;
  llvm::Module piece;
  SymbolMap map;
  PieceMetadata metadata;
  /// These are the piece's globals, in the order of its members.
  std::vector<llvm::GlobalValue *> created;

  std::deque<Body> clonedBodies;

  struct Loan {
    llvm::Function *lender, *borrower;
  };
  std::vector<Loan> loans;
  std::vector<std::pair<llvm::Use *, llvm::Value *>> originalOperands;
};

/// It is called from several threads at once. The piece's bodies and metadata are on loan from the
/// input: they must not be changed, unless a member is `editable`, and the piece is gone when the
/// call returns.
using ModuleVisitor = llvm::function_ref<Error(size_t number, PieceExtractor &piece)>;

/// Builds every piece of `layout`, in parallel, and stops at the first error.
Error extractPieces(NativeProgram &program, const Layout &layout, DebugInfo debugInfo,
                    ModuleVisitor visit);

} // namespace kerf
