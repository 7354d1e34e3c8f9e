#include "toolchain/Gauges.h"

#include "target/amdgpu/MetadataNote.h"
#include "target/amdgpu/ResourceSymbols.h"
#include "toolchain/Scaffolding.h"

#include "llvm/Object/ELF.h"

using namespace llvm;

namespace kerf {

constexpr StringLiteral calibration = "kerf.gauge.calibration";
constexpr int64_t calibratedScalars = 64;

/// A kernel's count of scalar registers has room for `vcc` only if it uses that, so each gauge
/// does.
std::string writeGauge(StringRef name, StringRef attributes, StringRef body) {
  return ("define hidden amdgpu_kernel void @" + name + "(ptr %target) noinline nounwind optnone " +
          attributes + " section \"" + codeScaffolding + "\" {\n" + body +
          "  call void asm sideeffect \"\", \"~{vcc}\"()\n  ret void\n}\n")
      .str();
}

std::string writeCalibration(StringRef attributes) {
  return writeGauge(calibration, attributes,
                    ("  call void @kerf.idle()\n  call void asm sideeffect \"\", \"{s" +
                     Twine(calibratedScalars - 1) + "}\"(i32 poison)\n")
                        .str());
}

static decltype(CalleeFacts::figures) readFigures(msgpack::MapDocNode &kernel,
                                                  StringRef processor) {
  auto number = [&](StringRef key) -> int64_t {
    msgpack::DocNode &node = kernel[key];
    return node.getKind() == msgpack::Type::Boolean ? node.getBool()
           : node.getKind() == msgpack::Type::UInt  ? static_cast<int64_t>(node.getUInt())
                                                    : 0;
  };
  // The count of vector registers has the accumulators, except on the first processor with any.
  int64_t accumulators = number(".agpr_count");
  return {{figureNames[0], number(".vgpr_count") - (processor == "gfx908" ? 0 : accumulators)},
          {figureNames[1], accumulators},
          {figureNames[2], number(".sgpr_count")},
          {frameFigure, number(".private_segment_fixed_size")},
          {dynamicStackFigure, number(".uses_dynamic_stack")}};
}

Expected<StringMap<decltype(CalleeFacts::figures)>> takeGauges(std::string &object,
                                                               StringRef processor) {
  using File = object::ELFFile<object::ELF64LE>;
  Expected<File> file = File::create(object);
  Expected<File::Elf_Shdr_Range> sections = file ? file->sections() : file.takeError();
  if (!sections)
    return sections.takeError();

  StringMap<decltype(CalleeFacts::figures)> gauges;
  for (const File::Elf_Shdr &section : *sections) {
    StringRef contents = StringRef(object).substr(section.sh_offset, section.sh_size);
    if (section.sh_type != ELF::SHT_NOTE || !MetadataNote::isOne(contents))
      continue;
    MetadataNote note;
    if (Error error = note.add(contents))
      return error;
    for (msgpack::MapDocNode &kernel : note.takeKernels(gaugePrefix))
      gauges[kernel[".name"].getString()] = readFigures(kernel, processor);
    // The note only shrinks, so it is edited in place.
    std::string shorter = note.encode();
    copy(shorter, object.begin() + (contents.data() - object.data()));
    const_cast<File::Elf_Shdr &>(section).sh_size = shorter.size();
  }
  int64_t spare = gauges.lookup(calibration).lookup(figureNames[2]) - calibratedScalars;
  for (auto &gauge : gauges)
    gauge.second[figureNames[2]] -= std::max<int64_t>(spare, 0);
  return gauges;
}

} // namespace kerf
