// LLVM's AMDGPUUsage has the fields, under "Code Object Metadata" and "Kernel Descriptor".

#include "check/Kernels.h"

#include "check/Waves.h"

#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"

using namespace llvm;

namespace kerf {
namespace {

/// Code object v4 has no flag for a dynamic stack. The back end adds this guess instead.
constexpr uint64_t assumedStack = 16384;

std::string spell(msgpack::DocNode node) {
  std::string text;
  if (node.isMap())
    for (auto &[key, value] : node.getMap())
      text += spell(key) + ":" + spell(value) + ",";
  else if (node.isArray())
    for (msgpack::DocNode &element : node.getArray())
      text += spell(element) + ",";
  else if (!node.isEmpty() && node.getKind() != msgpack::Type::Binary)
    text = node.toString();
  return "(" + text + ")";
}

/// The fields that are taken leave the map, so that it ends with the others.
msgpack::DocNode take(msgpack::MapDocNode &fields, StringRef key) {
  msgpack::DocNode value = fields[key];
  fields.erase(fields.find(key));
  return value;
}

StringRef textOf(msgpack::DocNode node) {
  return !node.isEmpty() && node.isString() ? node.getString() : "";
}

uint64_t numberOf(msgpack::DocNode node) {
  if (node.isEmpty())
    return 0;
  if (node.getKind() == msgpack::Type::Boolean)
    return node.getBool();
  return node.getKind() == msgpack::Type::UInt ? node.getUInt() : 0;
}

KernelFacts readKernel(const Image &image, msgpack::MapDocNode fields, StringRef processor) {
  auto figure = [&](StringRef key) { return numberOf(take(fields, key)); };
  KernelFacts kernel{.vgprs = figure(".vgpr_count"),
                     .agprs = figure(".agpr_count"),
                     .sgprs = figure(".sgpr_count"),
                     .vgprSpills = figure(".vgpr_spill_count"),
                     .sgprSpills = figure(".sgpr_spill_count"),
                     .scratch = figure(".private_segment_fixed_size"),
                     .lds = figure(".group_segment_fixed_size"),
                     .hasDynamicStack = figure(".uses_dynamic_stack") != 0};
  Demands demands{.lanes = static_cast<unsigned>(numberOf(fields[".wavefront_size"])),
                  .workgroupSize =
                      static_cast<unsigned>(numberOf(fields[".max_flat_workgroup_size"])),
                  .vgprs = kernel.vgprs,
                  .sgprs = kernel.sgprs};
  kernel.metadata = spell(fields);

  amdhsa::kernel_descriptor_t descriptor{};
  std::optional<uint64_t> address = image.addressOf(textOf(fields[".symbol"]));
  if (StringRef bytes = address ? image.read(*address, sizeof descriptor) : "";
      address && bytes.size() == sizeof descriptor) {
    std::memcpy(&descriptor, bytes.data(), sizeof descriptor);
    kernel.entry = image.entryOf(*address);
    // The hardware goes by the descriptor, whatever the metadata says.
    kernel.scratch = std::max<uint64_t>(kernel.scratch, descriptor.private_segment_fixed_size);
    kernel.lds = std::max<uint64_t>(kernel.lds, descriptor.group_segment_fixed_size);
    demands.vgprBlocks +=
        descriptor.compute_pgm_rsrc1 & amdhsa::COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT;
    demands.spansTwoUnits =
        descriptor.compute_pgm_rsrc1 & amdhsa::COMPUTE_PGM_RSRC1_GFX10_PLUS_WGP_MODE;
    descriptor.kernel_code_entry_byte_offset = 0;
    kernel.descriptor.assign(reinterpret_cast<const char *>(&descriptor), sizeof descriptor);
  }
  demands.lds = kernel.lds;
  kernel.waves = wavesOn(processor, demands);
  kernel.mayCallIndirectly = kernel.hasDynamicStack || kernel.scratch >= assumedStack;
  return kernel;
}

} // namespace

Expected<Kernels> readKernels(const Image &image) {
  Kernels kernels;
  for (StringRef note : image.metadata()) {
    msgpack::Document document;
    if (!document.readFromBlob(note, /*Multi=*/false) || !document.getRoot().isMap())
      return makeError("a code object's metadata is damaged");
    msgpack::MapDocNode root = document.getRoot().getMap();
    StringRef target = textOf(root["amdhsa.target"]);
    kernels.architecture = target.contains("gfx") ? target.substr(target.find("gfx")) : "a GPU";
    for (msgpack::DocNode &node : root["amdhsa.kernels"].getArray(/*Convert=*/true)) {
      msgpack::MapDocNode fields = node.getMap(/*Convert=*/true);
      kernels.byName[textOf(fields[".name"]).str()] =
          readKernel(image, fields, StringRef(kernels.architecture).split(':').first);
    }
  }
  return kernels;
}

} // namespace kerf
