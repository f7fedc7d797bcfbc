#include "driver/Compilation.h"

#include "codegen/Header.h"
#include "codegen/MachineCode.h"
#include "codegen/Translate.h"
#include "driver/Diagnostics.h"
#include "passes/hlo/Decode.h"
#include "passes/hlo/Parse.h"

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;

namespace spcc::driver {
namespace {

template <class Printable> Compilation::Bytes print(Printable &&printable) {
  std::string text;
  llvm::raw_string_ostream(text) << std::forward<Printable>(printable);
  return llvm::MemoryBuffer::getMemBufferCopy(text);
}

} // namespace

Compilation::Compilation(const Options &options) : options(options) {
  timing.setEnabled(options.timesPasses);
  total = timing.getRootScope();

  DialectRegistry registry;
  registerDialects(registry);
  context.appendDialectRegistry(registry);
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler(
      [this](Diagnostic &diagnostic) { printDiagnostic(sources, diagnostic); });
}

const codegen::Target &Compilation::target() const {
  return llvm::cantFail(codegen::Target::find(options.pipeline.triple));
}

LogicalResult Compilation::parse() {
  TimingScope scope = time("parse");
  auto text = llvm::MemoryBuffer::getFileOrSTDIN(options.model);
  if (!text) {
    refuse(
        llvm::createStringError("cannot read " + options.model + ": " + text.getError().message()));
    return failure();
  }
  sources.AddNewSourceBuffer(hlo::decode(std::move(*text)), SMLoc());
  module = hlo::parse(sources, &context);
  return success(static_cast<bool>(module));
}

LogicalResult Compilation::run(const Stage &stage) {
  TimingScope scope = time(stage.name);
  PassManager passes(&context);
  passes.enableTiming(scope);
  stage.addPasses(passes, options.pipeline);
  return passes.run(*module);
}

LogicalResult Compilation::lower(StringRef lastStage) {
  if (failed(parse()))
    return failure();
  StringRef reached = kEmitHlo;
  for (const Stage &stage : stages()) {
    if (reached == lastStage)
      break;
    if (failed(run(stage)))
      return failure();
    reached = stage.name;
  }
  return success();
}

Compilation::Bytes Compilation::printModule() {
  OpPrintingFlags flags = OpPrintingFlags().enableDebugInfo(options.hasLineTables);
  return print(OpWithFlags(*module, flags));
}

Compilation::Bytes Compilation::renderHeader() {
  std::optional interface = codegen::Interface::of(*module, options.name);
  return interface ? print(codegen::renderHeader(*interface)) : nullptr;
}

Compilation::Bytes Compilation::generateCode(bool isProgram) {
  TimingScope scope = time("translate to LLVM IR");
  std::optional interface = codegen::Interface::of(*module, options.name);
  if (!interface)
    return nullptr;
  std::unique_ptr machine = target().createMachine();
  llvm::LLVMContext llvmContext;
  std::unique_ptr code = codegen::translate(
      *module, *interface, *machine,
      {.isProgram = isProgram, .hasLineTables = options.hasLineTables}, llvmContext);
  if (!code)
    return nullptr;

  scope = time("optimize LLVM IR");
  codegen::optimize(*code, *machine);
  if (options.emit == kEmitLlvm)
    return print(*code);

  scope = time("emit machine code");
  return codegen::emit(*code, *machine,
                       options.emit == kEmitAssembly ? llvm::CodeGenFileType::AssemblyFile
                                                     : llvm::CodeGenFileType::ObjectFile);
}

} // namespace spcc::driver
