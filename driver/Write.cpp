// LLVM's FileOutputBuffer maps its file, and so crashes when the disk is full.
#include "driver/Write.h"

#include "codegen/Process.h"
#include "driver/Diagnostics.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace spcc::driver {
namespace {

struct Draft {
  StringRef path;
  fs::TempFile file;
};

/// Writes to a draft, unless the path is a stream or a device, which no file may replace.
Error writeDraft(const File &file, std::vector<Draft> &drafts) {
  StringRef contents = file.contents->getBuffer();
  if (file.path == "-" || (fs::exists(file.path) && !fs::is_regular_file(file.path)))
    return codegen::writeFile(file.path, contents);
  Expected<fs::TempFile> draft = fs::TempFile::create(
      file.path + ".tmp%%%%%%", file.isExecutable ? fs::all_all : fs::all_read | fs::all_write);
  if (!draft)
    return draft.takeError();
  drafts.push_back({file.path, std::move(*draft)});
  return codegen::writeFile(drafts.back().file.TmpName, contents);
}

ExitStatus cannotWrite(StringRef path, Error error) {
  return refuse(createStringError("cannot write " + path + ": " + toString(std::move(error))));
}

} // namespace

ExitStatus write(ArrayRef<File> files) {
  outs().flush();
  std::vector<Draft> drafts;
  scope_exit discardDrafts([&] {
    for (Draft &draft : drafts)
      consumeError(draft.file.discard());
  });
  for (const File &file : files)
    if (Error error = writeDraft(file, drafts))
      return cannotWrite(file.path, std::move(error));
  for (Draft &draft : drafts)
    if (Error error = draft.file.keep(draft.path))
      return cannotWrite(draft.path, std::move(error));
  return kSuccess;
}

} // namespace spcc::driver
