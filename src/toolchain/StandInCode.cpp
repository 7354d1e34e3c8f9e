#include "toolchain/StandInCode.h"

#include "support/Words.h"
#include "target/amdgpu/ResourceSymbols.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace kerf {
namespace {

/// These are in the order of `figureNames` and of `Maxima`.
struct RegisterFile {
  /// The first is its name in a constraint, and the second in machine IR.
  StringLiteral letter, name;
};
constexpr RegisterFile registerFiles[registerFileCount] = {
    {"v", "vgpr"}, {"a", "agpr"}, {"s", "sgpr"}};
/// LLVM finds each of these by comparing the names of all registers, which takes milliseconds.
constexpr StringLiteral specialRegisters[] = {"vcc", "m0"};
constexpr StringLiteral implicitInputs =
    "dispatch-ptr queue-ptr implicitarg-ptr dispatch-id lds-kernel-id workitem-id-x workitem-id-y "
    "workitem-id-z workgroup-id-x workgroup-id-y workgroup-id-z cluster-id-x cluster-id-y "
    "cluster-id-z";

/// Returns the numbered registers that a stand-in writes: as machine IR has each, and as a
/// constraint does.
std::map<std::string, std::string> findOutputs(const CalleeFacts &callee) {
  std::map<std::string, std::string> outputs;
  for (auto [file, figure] : zip(registerFiles, figureNames))
    for (int64_t number : seq<int64_t>(callee.figures.lookup(figure)))
      outputs[(file.name + Twine(number)).str()] = (file.letter + Twine(number)).str();
  std::erase_if(outputs, [&](const auto &each) { return callee.preserved.contains(each.first); });
  return outputs;
}

/// Returns code that changes the registers which the callee does. The numbered ones are outputs,
/// since the time for clobbers grows with the square of their count.
std::string changeRegisters(const CalleeFacts &callee) {
  auto changes = [&](const Twine &name) { return !callee.preserved.contains(name.str()); };
  // An output is copied to the lowest register that is free, which must be one that changes anyway.
  // So the outputs start with s4 and v0, or there are none.
  auto registers = to_vector(make_second_range(findOutputs(callee)));
  std::ranges::stable_partition(registers, [](StringRef name) { return hasWord("s4 v0", name); });
  std::vector<std::string> outputs, clobbers;
  for (const std::string &name : registers)
    if (changes("vgpr0"))
      outputs.push_back("={" + name + "}");
    else
      clobbers.push_back("~{" + name + "}");

  std::string code;
  if (!outputs.empty()) {
    std::string types = join(std::vector<StringRef>(outputs.size(), "i32"), ", ");
    code += "  %changed = call " + (outputs.size() > 1 ? "{" + types + "}" : types) +
            " asm sideeffect \"\", \"" + join(outputs, ",") + "\"()\n";
  }
  for (StringRef name : specialRegisters)
    if (changes(name))
      clobbers.push_back("~{" + name.str() + "}");
  if (!clobbers.empty())
    code += writeAssembly("", join(clobbers, ","));
  // No constraint names the mode register. This sets its two bits for rounding.
  if (changes("mode"))
    code += "  call void @llvm.amdgcn.s.setreg(i32 2049, i32 0)\n";
  return code;
}

/// Only the mask of a call to an unknown function has the trap handler's address.
bool callsUnknown(const CalleeFacts &callee) { return !callee.preserved.contains("tba"); }

/// Any but a tail call would change the return address too, and need a frame. Implicit arguments
/// would take registers.
std::string writeEnd(bool hasCall, StringRef type) {
  if (!hasCall)
    return "  unreachable\n";
  std::string code = "  tail call void @kerf.unknown()";
  for (StringRef input : split(implicitInputs, ' '))
    code += " \"amdgpu-no-" + input.str() + "\"";
  return code + "\n  ret " + type.str() + (type == "void" ? "\n" : " poison\n");
}

} // namespace

std::string writeAssembly(StringRef text, StringRef constraints) {
  return "  call void asm sideeffect " + spellString(text) + ", " + spellString(constraints) +
         "()\n";
}

std::string readHighest(const Maxima &counts) {
  std::string code;
  for (auto [file, count] : zip(registerFiles, counts))
    if (count > 0)
      code += ("  call void asm sideeffect \"\", \"{" + file.letter + Twine(count - 1) +
               "}\"(i32 poison)\n")
                  .str();
  return code;
}

std::string findUnchangeable(const CalleeFacts &callee, const CalleeFacts &all) {
  // A call to an unknown function changes all that the calling convention lets it.
  if (callsUnknown(callee))
    return "";
  std::map<std::string, std::string> outputs = findOutputs(callee);
  for (const std::string &name : all.preserved)
    if (StringRef whole = StringRef(name).split('_').first;
        !callee.preserved.contains(name) && !outputs.contains(name) && whole != "mode" &&
        !is_contained(specialRegisters, whole))
      return name;
  return "";
}

/// Callers need the callee's own attributes. `optnone` halves the time that a stand-in takes.
std::string attributesOfStandIn(const TextModule &piece, const TextGlobal &callee) {
  std::string attributes = "naked noinline optnone";
  if (std::optional<uint32_t> group =
          piece.firstIn(callee.attributes, Reference::Kind::Attributes)) {
    SmallVector<Token, 32> tokens = tokenize(piece.attributeGroups[*group]);
    for (const Token &token : inside(tokens))
      if (!hasWord("alwaysinline minsize optdebug optsize", token.text))
        (attributes += ' ') += token.text;
  }
  return attributes;
}

std::string writeBodyWithSymbols(const CalleeFacts &wanted, const CalleeFacts &summary,
                                 StringRef symbol, StringRef type, ArrayRef<std::string> suffixes) {
  std::string figures;
  for (const std::string &suffix : suffixes)
    figures +=
        (".set " + symbol + suffix + ", " + Twine(wanted.figures.lookup(suffix)) + "\n").str();
  return "entry:\n" + writeAssembly(figures) + changeRegisters(summary) +
         writeEnd(callsUnknown(summary), type) + "}";
}

std::string writeBodyWithFrame(const CalleeFacts &summary, StringRef type, StringRef attributes) {
  std::string body = "entry:\n";
  // The back end adds a slot of its own to any frame.
  if (int64_t bytes = summary.figures.lookup(frameFigure))
    body += "  %frame = alloca [" + itostr(bytes - 4) + " x i8], align 4, addrspace(5)\n";
  Maxima counts = {};
  for (size_t file : seq(registerFileCount))
    counts[file] = summary.figures.lookup(figureNames[file]);
  // A caller takes the stack as dynamic if its callee may recurse, or calls an unknown function.
  bool hasCall = callsUnknown(summary) ||
                 (summary.figures.lookup(dynamicStackFigure) && hasWord(attributes, "norecurse"));
  return body + changeRegisters(summary) + readHighest(counts) + writeEnd(hasCall, type) + "}";
}

} // namespace kerf
