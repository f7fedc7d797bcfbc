// MLIR's own handler prints whole lines, and a line that holds weights can be 100 MB long.
#include "driver/Diagnostics.h"

#include "llvm/Support/WithColor.h"

using namespace mlir;

namespace spcc::driver {
namespace {

constexpr size_t kExcerptReach = 80;
constexpr size_t kLongestMessage = 2000;

void printExcerpt(StringRef text, unsigned lineNumber, unsigned columnNumber) {
  for (unsigned line = 1; line < lineNumber && !text.empty(); ++line)
    text = text.split('\n').second;
  StringRef line = text.split('\n').first.rtrim();
  size_t column = std::min<size_t>(std::max(columnNumber, 1U) - 1, line.size());
  size_t begin = column - std::min(column, kExcerptReach);
  std::string excerpt = line.slice(begin, column + kExcerptReach).str();
  if (excerpt.empty())
    return;
  std::ranges::replace_if(excerpt, std::not_fn(llvm::isPrint), ' ');
  llvm::errs() << excerpt << (column + kExcerptReach < line.size() ? "...\n" : "\n");
  llvm::errs().indent(column - begin) << "^\n";
}

raw_ostream &printSeverity(DiagnosticSeverity severity, StringRef place) {
  if (severity == DiagnosticSeverity::Error)
    return llvm::WithColor::error(llvm::errs(), place);
  if (severity == DiagnosticSeverity::Warning)
    return llvm::WithColor::warning(llvm::errs(), place);
  return llvm::WithColor::note(llvm::errs(), place);
}

} // namespace

void printDiagnostic(const llvm::SourceMgr &sources, const Diagnostic &diagnostic) {
  const llvm::MemoryBuffer &model = *sources.getMemoryBuffer(sources.getMainFileID());
  auto loc = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
  bool hasLine = loc && loc.getLine() > 0;
  std::string place = model.getBufferIdentifier().str();
  if (hasLine)
    place += fmt::format(":{}:{}", loc.getLine(), loc.getColumn());

  std::string message = diagnostic.str();
  printSeverity(diagnostic.getSeverity(), place)
      << StringRef(message).take_front(kLongestMessage)
      << (message.size() > kLongestMessage ? "...\n" : "\n");
  if (hasLine)
    printExcerpt(model.getBuffer(), loc.getLine(), loc.getColumn());
  for (const Diagnostic &note : diagnostic.getNotes())
    printDiagnostic(sources, note);
}

ExitStatus refuse(llvm::Error error) {
  printSeverity(DiagnosticSeverity::Error, "spcc") << toString(std::move(error)) << '\n';
  return kRefused;
}

} // namespace spcc::driver
