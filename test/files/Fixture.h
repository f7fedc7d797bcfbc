#pragma once

#include "spcc/spcc.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

namespace spcc::test {

using testing::ElementsAre;
using testing::HasSubstr;
using Handle = std::unique_ptr<spcc_tensor, decltype(&spcc_tensor_free)>;

/// A dense type, or with `isSparse` one whose levels are all compressed.
struct Wanted {
  spcc_element element;
  std::vector<int64_t> shape;
  bool isSparse = false;
  int32_t width = 64;

  spcc_tensor_type type() const {
    static constexpr std::array<spcc_level, 3> kLevels = {{{SPCC_COMPRESSED, 0, 0, SPCC_WHOLE, 0},
                                                           {SPCC_COMPRESSED, 1, 0, SPCC_WHOLE, 0},
                                                           {SPCC_COMPRESSED, 2, 0, SPCC_WHOLE, 0}}};
    auto rank = static_cast<int32_t>(shape.size());
    return {element, rank, shape.data(), isSparse ? rank : 0, kLevels.data(), width, width};
  }
};

template <typename T> std::vector<T> cellsOf(const Handle &tensor) {
  const void *values = nullptr;
  if (!tensor || spcc_tensor_get_dense(tensor.get(), &values) != SPCC_OK) {
    ADD_FAILURE() << spcc_last_error();
    return {};
  }
  int64_t count = 1;
  for (int d = 0; d < spcc_tensor_rank(tensor.get()); ++d)
    count *= spcc_tensor_size(tensor.get(), d);
  return {static_cast<const T *>(values), static_cast<const T *>(values) + count};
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

  static Handle readPath(const std::string &path, const Wanted &wanted) {
    spcc_tensor *tensor = nullptr;
    spcc_tensor_type type = wanted.type();
    spcc_status status = spcc_tensor_read(path.c_str(), &type, &tensor);
    EXPECT_EQ(status == SPCC_OK, tensor != nullptr);
    return {tensor, spcc_tensor_free};
  }

  Handle read(const std::string &name, const std::string &contents, const Wanted &wanted) const {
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
