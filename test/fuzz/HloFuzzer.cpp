// Any text must be refused with an error, or become kernels that verify.
#include "passes/Pipeline.h"
#include "passes/hlo/Decode.h"
#include "passes/hlo/Parse.h"

#include "mlir/Pass/PassManager.h"
#include "llvm/Support/Regex.h"

#include <cstdlib>
#include <random>

using namespace mlir;

/// MLIR's library is not instrumented, so it reuses arenas without lifting the poison that its
/// headers put on them here.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char *__asan_default_options() { return "allow_user_poisoning=0"; }

/// Loading the dialects takes longer than most inputs, but a context never frees its types.
static MLIRContext &recentContext() {
  constexpr int kInputsPerContext = 100;
  static std::unique_ptr<MLIRContext> context;
  static int inputs = 0;
  if (inputs++ % kInputsPerContext == 0) {
    DialectRegistry registry;
    spcc::registerDialects(registry);
    context = std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
    context->printOpOnDiagnostic(false);
  }
  return *context;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  MLIRContext &context = recentContext();
  std::string errors;
  ScopedDiagnosticHandler keep(&context, [&](Diagnostic &found) { errors += found.str(); });

  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(spcc::hlo::decode(llvm::MemoryBuffer::getMemBufferCopy(
                                 {reinterpret_cast<const char *>(data), size})),
                             SMLoc());
  OwningOpRef<ModuleOp> module = spcc::hlo::parse(sources, &context);
  PassManager passes(&context);
  if (module)
    for (const spcc::Stage &stage : spcc::stages().take_front(2))
      stage.addPasses(passes, {});
  bool isAccepted = module && succeeded(passes.run(*module));
  // A kernel that does not verify is a mistake that the front end let through.
  if (isAccepted != errors.empty() || (module && errors.find("' op ") != std::string::npos)) {
    llvm::errs() << errors << '\n';
    std::abort();
  }
  return 0;
}

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/// Changed bytes seldom get past the parser. This mostly swaps a number, a value, an element type
/// or an op for another, once or everywhere, as a type must agree wherever it is written.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  struct Kind {
    llvm::Regex pattern;
    SmallVector<StringRef> unusual;
  };
  static const std::array kKinds{
      Kind{llvm::Regex("-?[0-9]+"),
           {"0", "1", "-1", "?", "33", "4294967296", "4611686018427387904"}},
      Kind{llvm::Regex("[0-9?]+x"), {"", "0x", "?x", "1x2x"}},
      Kind{llvm::Regex("%[a-z0-9_]+"), {"%0"}},
      Kind{llvm::Regex("u?[if](1|8|16|32|64)>"),
           {"i1>", "ui64>", "bf16>", "index>", "complex<f64>>"}},
      Kind{llvm::Regex("tensor<[^<>]*>"), {"tuple<>", "i32", "index", "tensor<f32>"}},
      Kind{llvm::Regex("hlo\\.[a-z_0-9]+"), {"hlo.return"}}};
  std::minstd_rand random(seed);
  const Kind &kind = kKinds[random() % kKinds.size()];
  std::string text(data, data + size);
  SmallVector<StringRef> words;
  SmallVector<StringRef> match;
  for (StringRef rest = text; kind.pattern.match(rest, &match);
       rest = rest.substr(match[0].end() - rest.begin()))
    words.push_back(match[0]);
  if (words.empty() || random() % 4 == 0)
    return LLVMFuzzerMutate(data, size, room);

  auto any = [&](ArrayRef<StringRef> choices) { return choices[random() % choices.size()]; };
  StringRef old = any(words);
  StringRef other = any(random() % 2 == 0 ? words : kind.unusual);
  bool isEverywhere = random() % 3 != 0;
  std::string changed = text;
  for (StringRef word : llvm::reverse(words))
    if (isEverywhere ? word == old : word.data() == old.data())
      changed.replace(word.data() - text.data(), word.size(), other);
  return changed.copy(reinterpret_cast<char *>(data), room);
}
