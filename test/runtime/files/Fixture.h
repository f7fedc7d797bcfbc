#pragma once

#include "test/runtime/Support.h"

#include <filesystem>
#include <fstream>

namespace spcc::test {

using testing::ElementsAre;
using testing::HasSubstr;

/// A dense type, or with `isSparse` one whose levels are all compressed.
struct Wanted {
  spcc_element element;
  Shape shape;
  bool isSparse = false;
  int32_t width = 64;

  Type type() const {
    Format format{{}, width, width};
    for (int32_t d = 0; isSparse && d < std::ssize(shape); ++d)
      format.levels.push_back(level(SPCC_COMPRESSED, d));
    return {shape, format, element};
  }
};

template <typename T> std::vector<T> denseOf(const Tensor &tensor) {
  const void *values = nullptr;
  if (!tensor || spcc_tensor_get_dense(tensor.get(), &values) != SPCC_OK) {
    ADD_FAILURE() << spcc_last_error();
    return {};
  }
  int64_t count = 1;
  for (int64_t size : tensor.shape())
    count *= size;
  return listOf(static_cast<const T *>(values), count);
}

/// Gives each test an empty folder.
class FileTest : public testing::Test {
protected:
  FileTest() : folder(testing::TempDir() + "spcc files é XXXXXX") {
    EXPECT_NE(mkdtemp(folder.data()), nullptr);
  }
  ~FileTest() override { std::filesystem::remove_all(folder); }

  std::string pathOf(const std::string &name) const { return folder + "/" + name; }

  std::string save(const std::string &name, const std::string &contents) const {
    std::ofstream(pathOf(name), std::ios::binary) << contents;
    return pathOf(name);
  }

  std::string contentsOf(const std::string &name) const {
    std::ifstream stream(pathOf(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
  }

  int64_t fileCount() const {
    return std::distance(std::filesystem::directory_iterator(folder), {});
  }

  static Tensor readPath(const std::string &path, const Wanted &wanted) {
    Tensor tensor;
    spcc_status status = spcc_tensor_read(path.c_str(), wanted.type().get(), tensor.result());
    EXPECT_EQ(status == SPCC_OK, static_cast<bool>(tensor));
    return tensor;
  }

  Tensor read(const std::string &name, const std::string &contents, const Wanted &wanted) const {
    return readPath(save(name, contents), wanted);
  }

  /// The message, without the folder.
  std::string refusal(const std::string &name, const std::string &contents,
                      const Wanted &wanted) const {
    return read(name, contents, wanted) ? "accepted" : spcc_last_error() + folder.size() + 1;
  }

  std::string folder;
};

} // namespace spcc::test
