// Reads arbitrary bytes as every file format. The first two bytes choose the type
// that is wanted. Whatever is accepted must be the same when written and read again.
#include "spcc/spcc.hpp"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace {

namespace fs = std::filesystem;

/// A file may truly describe a tensor that is too large to try.
void *allocateLittle(void *, size_t bytes) {
  return bytes > 2 << 20 ? nullptr : std::malloc(bytes);
}

struct Scratch {
  Scratch() : folder(fs::temp_directory_path() / "spcc-fuzz-XXXXXX") {
    spcc_allocator allocator{allocateLittle, [](void *, void *memory) { std::free(memory); },
                             nullptr};
    if (!mkdtemp(folder.data()) || spcc_set_allocator(&allocator) != SPCC_OK)
      std::abort();
  }
  ~Scratch() { fs::remove_all(folder); }

  std::string save(const std::string &name, std::string_view contents) const {
    std::ofstream(folder + "/" + name, std::ios::binary) << contents;
    return folder + "/" + name;
  }

  /// Bytes that start with the separator are the members of an .npz, each after a separator.
  std::string saveInput(std::string_view bytes) const {
    constexpr std::string_view kSeparator = "||||";
    if (!bytes.starts_with(kSeparator))
      return save("input", bytes);
    fs::remove_all(folder + "/npz");
    fs::create_directory(folder + "/npz");
    for (std::string name :
         {"format", "shape", "data", "indptr", "indices", "row", "col", "offsets", "coords"}) {
      if (!bytes.starts_with(kSeparator))
        break;
      bytes.remove_prefix(kSeparator.size());
      std::string_view member = bytes.substr(0, bytes.find(kSeparator));
      if (!member.empty())
        save("npz/" + name + ".npy", member);
      bytes.remove_prefix(member.size());
    }
    return folder + "/npz";
  }

  std::string folder;
};

std::string contentsOf(const std::string &path) {
  std::ifstream stream(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

void checkRoundTrip(const spcc::Tensor &tensor, const std::string &path) {
  try {
    tensor.write(path);
    std::string first = contentsOf(path);
    spcc::Tensor::read(path, tensor.type()).write(path);
    if (contentsOf(path) != first)
      std::abort();
  } catch (const spcc::Error &error) {
    if (error.status() != SPCC_OUT_OF_MEMORY)
      std::abort();
  }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const Scratch scratch;
  if (size < 2)
    return 0;
  constexpr std::array<int64_t, 3> kShape = {SPCC_DYNAMIC, SPCC_DYNAMIC, SPCC_DYNAMIC};
  int rank = data[1] % 4;
  bool isSparse = data[1] & 4;
  int width = 8 << (data[1] >> 3 & 3);
  std::array<spcc_level, 3> levels{};
  for (int d = 0; d < rank; ++d)
    levels[d] = {d == 0 && data[1] & 32 ? SPCC_DENSE : SPCC_COMPRESSED, d, 0, SPCC_WHOLE, 0};
  auto element = static_cast<spcc_element>(data[0] % (SPCC_C64 + 1));
  spcc_tensor_type type{element,       rank,  kShape.data(), isSparse ? rank : 0,
                        levels.data(), width, width};

  std::string path = scratch.saveInput({reinterpret_cast<const char *>(data) + 2, size - 2});
  spcc::Tensor tensor;
  if (spcc_tensor_read(path.c_str(), &type, tensor.result()) == SPCC_OK)
    checkRoundTrip(tensor, scratch.folder + (rank < 3 && data[1] & 64 ? "/out.mtx" : "/out.tns"));
  return 0;
}
