#include "driver/Build.h"

#include "codegen/Link.h"
#include "driver/Compilation.h"
#include "driver/Diagnostics.h"
#include "driver/Write.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace spcc::driver {
namespace {

using Bytes = Compilation::Bytes;
using codegen::Linker;

Expected<Bytes> addRuntime(const Options &options, const codegen::Target &target,
                           StringRef object) {
  Expected<Linker> linker = Linker::find(target);
  if (!linker)
    return linker.takeError();
  OutputKind kind = kindOfOutput(options.output);
  if (kind == OutputKind::Archive)
    return linker->archive(object, options.name);

  Expected<codegen::Scratch> scratch = codegen::Scratch::create();
  if (!scratch)
    return scratch.takeError();
  auto product = options.isStatic ? Linker::Product::StaticProgram : Linker::Product::Program;
  if (kind == OutputKind::SharedLibrary)
    product = Linker::Product::SharedLibrary;
  Expected<std::string> path = linker->link(object, product, *scratch);
  if (!path)
    return path.takeError();
  return errorOrToExpected(MemoryBuffer::getFile(*path));
}

/// Null on failure.
Bytes makeOutput(const Options &options, Compilation &compilation) {
  OutputKind kind = kindOfOutput(options.output);
  Bytes object = compilation.generateCode(kind == OutputKind::Program);
  if (!object || kind == OutputKind::Object)
    return object;
  mlir::TimingScope scope = compilation.time("link");
  Expected<Bytes> linked = addRuntime(options, compilation.target(), object->getBuffer());
  if (linked)
    return std::move(*linked);
  refuse(linked.takeError());
  return nullptr;
}

ExitStatus emit(const Options &options, Compilation &compilation) {
  if (failed(compilation.lower(options.emit)))
    return kRefused;
  bool isCode = options.emit == kEmitLlvm || options.emit == kEmitAssembly;
  File file{options.output.empty() ? StringRef("-") : StringRef(options.output),
            isCode ? compilation.generateCode(/*isProgram=*/false) : compilation.printModule()};
  return file.contents ? write(file) : kRefused;
}

} // namespace

OutputKind kindOfOutput(StringRef path) {
  if (Regex(R"(\.so(\.[0-9]+)*$)").match(path))
    return OutputKind::SharedLibrary;
  return StringSwitch<OutputKind>(path)
      .Case("", OutputKind::None)
      .EndsWith(".o", OutputKind::Object)
      .EndsWith(".a", OutputKind::Archive)
      .Default(OutputKind::Program);
}

ExitStatus build(const Options &options) {
  Compilation compilation(options);
  if (!options.emit.empty())
    return emit(options, compilation);
  if (failed(compilation.lower()))
    return kRefused;

  std::vector<File> files;
  if (!options.header.empty()) {
    files.push_back({options.header, compilation.renderHeader()});
    if (!files.back().contents)
      return kRefused;
  }
  if (OutputKind kind = kindOfOutput(options.output); kind != OutputKind::None) {
    files.push_back({options.output, makeOutput(options, compilation),
                     kind == OutputKind::Program || kind == OutputKind::SharedLibrary});
    if (!files.back().contents)
      return kRefused;
  }
  return write(files);
}

} // namespace spcc::driver
