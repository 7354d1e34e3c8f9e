// A caller learns two things from a callee that was compiled before it: the registers that the
// callee leaves alone, and its resource figures, which are symbols of the assembler. A stand-in is
// a function of the callee's name that tells the back end the same:
//
//   define void @callee(...) naked {
//     call asm ".set callee.num_vgpr, 51", "={v0},={v1},={s4},{v50}"
//     unreachable
//   }
//
// Being `naked`, it saves no register, so its mask is exactly what its assembly writes.

#pragma once

#include "target/Task.h"
#include "text/TextModule.h"
#include "toolchain/CalleeFacts.h"

namespace kerf {

/// So many of the first `figureNames`, and of the `Maxima`, count registers.
constexpr size_t registerFileCount = 3;

std::string writeAssembly(llvm::StringRef text, llvm::StringRef constraints = "");
/// Returns code that counts as using so many registers of each kind.
std::string readHighest(const Maxima &counts);

/// Returns a register among `all` that the callee changes and its stand-in would not, or nothing.
std::string findUnchangeable(const CalleeFacts &callee, const CalleeFacts &all);

std::string attributesOfStandIn(const TextModule &piece, const TextGlobal &callee);
/// The body changes the registers of `summary`, and sets `symbol`'s figures to the `wanted` ones.
std::string writeBodyWithSymbols(const CalleeFacts &wanted, const CalleeFacts &summary,
                                 llvm::StringRef symbol, llvm::StringRef type,
                                 llvm::ArrayRef<std::string> suffixes);
/// A back end with no resource symbols counts for itself, so this body uses what the callee does.
std::string writeBodyWithFrame(const CalleeFacts &summary, llvm::StringRef type,
                               llvm::StringRef attributes);

} // namespace kerf
