#include "test/runtime/Support.h"

#include <cstring>
#include <random>

namespace spcc::test {

// NOLINTBEGIN(bugprone-throwing-static-initialization): a test may end there.
const Format kDense = {};
const Format kCsr = {{level(SPCC_DENSE, 0), level(SPCC_COMPRESSED, 1)}};
const Format kCsc = {{level(SPCC_DENSE, 1), level(SPCC_COMPRESSED, 0)}};
const Format kDcsr = {{level(SPCC_COMPRESSED, 0), level(SPCC_COMPRESSED, 1)}};
const Format kCoo = {{level(SPCC_COMPRESSED, 0, SPCC_NONUNIQUE), level(SPCC_SINGLETON, 1)}};
const Format kLoose = {{level(SPCC_DENSE, 0), level(SPCC_LOOSE_COMPRESSED, 1)}};
const Format kBsr = {{block(SPCC_DENSE, 0, 2), block(SPCC_COMPRESSED, 1, 3),
                      inBlock(SPCC_DENSE, 0, 2), inBlock(SPCC_DENSE, 1, 3)}};
const Format kTwoOfFour = {
    {level(SPCC_DENSE, 0), block(SPCC_DENSE, 1, 4), inBlock(SPCC_TWO_OF_FOUR, 1, 4)}};
// NOLINTEND(bugprone-throwing-static-initialization)

namespace {

class Reader {
public:
  explicit Reader(const spcc_tensor *tensor)
      : type(*spcc_tensor_get_type(tensor)), arrays(type.level_count),
        levels(type.levels, type.levels + type.level_count) {
    for (int i = 0; i < type.level_count; ++i)
      check(spcc_tensor_get_level(tensor, i, &arrays[i]));
    for (int i = 0; type.level_count == 0 && i < type.rank; ++i)
      levels.push_back(level(SPCC_DENSE, i));
    check(spcc_tensor_get_values(tensor, &values));
    visit(0, 0);
    EXPECT_EQ(visited, spcc_tensor_value_count(tensor));
  }

  Cells cells;

private:
  static uint64_t item(const void *array, int32_t width, uint64_t i) {
    uint64_t value = 0;
    std::memcpy(&value, static_cast<const char *>(array) + i * (width / 8), width / 8);
    return value;
  }

  uint64_t coordinate(size_t at, uint64_t entry) const {
    size_t first = at;
    while (!arrays[first].coordinates)
      --first;
    size_t end = first + 1;
    while (end < levels.size() && levels[end].kind == SPCC_SINGLETON && !arrays[end].coordinates)
      ++end;
    return item(arrays[first].coordinates, type.coordinate_width,
                entry * (end - first) + at - first);
  }

  std::pair<uint64_t, uint64_t> children(size_t at, uint64_t parent) const {
    const spcc_level &own = levels[at];
    if (own.kind == SPCC_COMPRESSED || own.kind == SPCC_LOOSE_COMPRESSED) {
      uint64_t i = own.kind == SPCC_COMPRESSED ? parent : 2 * parent;
      return {item(arrays[at].positions, type.position_width, i),
              item(arrays[at].positions, type.position_width, i + 1)};
    }
    uint64_t count = own.kind == SPCC_SINGLETON ? 1 : 2;
    if (own.kind == SPCC_DENSE)
      count = own.part == SPCC_IN_BLOCK ? own.block_size : type.shape[own.dimension];
    if (own.kind == SPCC_DENSE && own.part == SPCC_BLOCK)
      count = (count + own.block_size - 1) / own.block_size;
    return {parent * count, (parent + 1) * count};
  }

  void visit(size_t at, uint64_t parent) {
    if (at == levels.size())
      return record(parent);
    auto [begin, end] = children(at, parent);
    for (uint64_t entry = begin; entry < end; ++entry) {
      path.push_back(levels[at].kind == SPCC_DENSE ? entry - begin : coordinate(at, entry));
      visit(at + 1, entry);
      path.pop_back();
    }
  }

  void record(uint64_t position) {
    EXPECT_TRUE(visited == 0 || previous < path) << "entries are unsorted or repeated";
    EXPECT_EQ(position, visited++);
    previous = path;
    Point point(type.rank);
    for (size_t i = 0; i < levels.size(); ++i)
      point[levels[i].dimension] +=
          path[i] * (levels[i].part == SPCC_BLOCK ? levels[i].block_size : 1);
    if (float value = static_cast<const float *>(values)[position]; value != 0)
      cells[point] = value;
  }

  const spcc_tensor_type &type;
  std::vector<spcc_level_arrays> arrays;
  std::vector<spcc_level> levels;
  const void *values = nullptr;
  Point path, previous;
  uint64_t visited = 0;
};

} // namespace

Type::Type(Shape sizes, Format levels, spcc_element element)
    : shape(std::move(sizes)), format(std::move(levels)),
      type{element,
           static_cast<int32_t>(shape.size()),
           shape.data(),
           static_cast<int32_t>(format.levels.size()),
           format.levels.data(),
           format.positionWidth,
           format.coordinateWidth} {}

Sample Sample::random(const Shape &shape, int count, unsigned seed) {
  std::mt19937_64 generator(seed);
  Sample sample{shape, {}, {}};
  for (int i = 0; i < count; ++i) {
    for (int64_t size : shape)
      sample.coordinates.push_back(generator() % size);
    sample.values.push_back(1 + generator() % 9);
  }
  return sample;
}

Sample Sample::of(const Shape &shape, const Cells &cells) {
  Sample sample{shape, {}, {}};
  for (const auto &[point, value] : cells) {
    sample.coordinates.insert(sample.coordinates.end(), point.begin(), point.end());
    sample.values.push_back(value);
  }
  return sample;
}

Cells Sample::cells() const {
  Cells sums;
  for (size_t i = 0; i < values.size(); ++i)
    sums[listOf(coordinates.data() + i * shape.size(), shape.size())] += values[i];
  return sums;
}

spcc_status Sample::build(const Format &format, Tensor &tensor) const {
  tensor = {};
  return spcc_tensor_from_entries(Type(shape, format).get(), values.size(), coordinates.data(),
                                  values.data(), tensor.result());
}

Tensor Sample::in(const Format &format) const {
  Tensor tensor;
  check(build(format, tensor));
  return tensor;
}

Cells cellsOf(const spcc_tensor *tensor) {
  check(spcc_tensor_get_values(tensor, nullptr));
  return Reader(tensor).cells;
}

testing::AssertionResult refused(spcc_status actual, const char *text, spcc_status expected) {
  if (actual == expected && std::strstr(spcc_last_error(), text))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << actual << ": " << spcc_last_error();
}

CountingAllocator::CountingAllocator() {
  spcc_shutdown();
  spcc_allocator allocator = {[](void *user, size_t bytes) -> void * {
                                auto &self = *static_cast<CountingAllocator *>(user);
                                if (self.allocations++ == self.failing || bytes > (size_t{1} << 32))
                                  return nullptr;
                                ++self.live;
                                return std::malloc(bytes);
                              },
                              [](void *user, void *memory) {
                                --static_cast<CountingAllocator *>(user)->live;
                                std::free(memory);
                              },
                              this};
  check(spcc_set_allocator(&allocator));
}

CountingAllocator::~CountingAllocator() {
  spcc_shutdown();
  spcc_set_allocator(nullptr);
  EXPECT_EQ(live, 0);
}

int64_t failEachAllocation(const std::function<void()> &scenario) {
  int64_t failures = 0;
  for (int64_t failing = 0;; ++failing) {
    SCOPED_TRACE(testing::Message() << "allocation " << failing << " fails");
    CountingAllocator allocator;
    allocator.failing = failing;
    try {
      scenario();
    } catch (const Error &error) {
      ++failures;
      EXPECT_EQ(error.status(), SPCC_OUT_OF_MEMORY);
      EXPECT_THAT(error.what(), testing::HasSubstr("out of memory"));
    }
    if (allocator.allocations <= failing || testing::Test::HasFailure())
      return failures;
  }
}

} // namespace spcc::test
