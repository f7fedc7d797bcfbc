#include "codegen/Link.h"

#include "llvm/Object/Archive.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace spcc::codegen {

Expected<Linker> Linker::find(const Target &target) {
  SmallString<128> path(sys::fs::getMainExecutable("spcc", nullptr));
  sys::path::append(path, "../../lib", target.triple(), "libspcc.a");
  sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  if (!sys::fs::exists(path))
    return createStringError("this spcc has no runtime for " + target.triple() + " at " + path +
                             "; build it again with " + target.triple() + "-g++ installed");
  return Linker(target, path.str().str());
}

Expected<std::unique_ptr<MemoryBuffer>> Linker::archive(StringRef object, StringRef name) const {
  Expected<object::OwningBinary<object::Binary>> library = object::createBinary(runtime);
  if (!library)
    return createFileError(runtime, library.takeError());
  std::string memberName = name.str() + ".o";
  std::vector<NewArchiveMember> members;
  members.emplace_back(MemoryBufferRef(object, memberName));
  Error error = Error::success();
  for (const auto &child : cast<object::Archive>(library->getBinary())->children(error)) {
    auto member = NewArchiveMember::getOldMember(child, /*Deterministic=*/true);
    if (!member)
      return createFileError(runtime, member.takeError());
    members.push_back(std::move(*member));
  }
  if (error)
    return createFileError(runtime, std::move(error));
  return writeArchiveToBuffer(members, SymtabWritingMode::NormalSymtab, object::Archive::K_GNU,
                              /*Deterministic=*/true, /*Thin=*/false);
}

Expected<std::string> Linker::link(StringRef object, Product product,
                                   const Scratch &scratch) const {
  std::string input = scratch.path("model.o");
  std::string output = scratch.path("model");
  if (Error error = writeFile(input, object))
    return createFileError(input, std::move(error));

  // The target's GCC knows where its C and C++ libraries are. Threads slow so small a link.
  std::vector<std::string> command{
      target.triple().str() + "-gcc",  "-B", SPCC_LLVM_TOOLS, "-fuse-ld=lld",
      "-Wl,--gc-sections,--threads=1", "-o", output,          input};
  if (product == Product::SharedLibrary)
    append_values(command, "-shared", "-Wl,--whole-archive", runtime, "-Wl,--no-whole-archive");
  else
    command.push_back(runtime);
  if (product == Product::StaticProgram)
    command.emplace_back("-static");
  command.emplace_back("-Wl,--as-needed");
  for (StringRef library : split(SPCC_SYSTEM_LIBRARIES, ' '))
    command.push_back(library.str());

  Expected<int> status = execute(command);
  if (!status)
    return status.takeError();
  if (*status != 0)
    return createStringError("linking failed: " + command.front() + " gave status " +
                             Twine(*status));
  return output;
}

} // namespace spcc::codegen
