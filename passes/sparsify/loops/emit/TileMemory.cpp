// Loads and stores of tiles, each in the cheapest form that its positions and its mask allow.
#include "passes/sparsify/loops/emit/Tile.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace spcc::loops {

Value TileBuilder::laneOf(Value vector, unsigned lane) {
  Operation *op = vector.getDefiningOp();
  Type element = getElementTypeOrSelf(vector);
  if (auto source = dyn_cast_if_present<LLVM::LoadOp>(op);
      source && !source.getAddr().getDefiningOp<LLVM::AllocaOp>() && element.isInteger() &&
      byteSize(element) <= 4) {
    // Loads are what a gather waits for, so two lanes share one.
    unsigned bits = element.getIntOrFloatBitWidth();
    Type pair = getIntegerType(2 * bits);
    Value both = make<LLVM::LoadOp>(pair, at(source.getAddr(), pair, index(lane / 2)), bits / 8);
    return make<arith::TruncIOp>(
        element, fold<arith::ShRUIOp>(both, number(pair, int64_t{lane % 2} * bits)));
  }
  if (!isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::IndexCastOp,
                       arith::IndexCastUIOp>(op))
    return fold<vector::ExtractOp>(vector, lane);
  Values operands =
      llvm::map_to_vector(op->getOperands(), [&](Value v) { return laneOf(v, lane); });
  return folded(create(getLoc(), op->getName().getIdentifier(), operands, element, op->getAttrs()))
      .front();
}

// Scalar loads match the best gather instructions, and are far ahead of the others.
Value TileBuilder::gatherByLanes(Type element, Value array, Value positions) {
  Values lanes;
  for (unsigned lane : llvm::seq(shape.width))
    lanes.push_back(load(element, array, laneOf(positions, lane)));
  return make<vector::FromElementsOp>(VectorType::get(shape.width, element), lanes);
}

/// Shuffles are cheapest within so many bytes.
constexpr int64_t kGroupBytes = 16;
/// On a vector whose groups of so many bytes are all the same.
constexpr StringLiteral kRepeatsAttr = "repeats";

// A kernel with a scalar for each row waits for its loads. So several rows share one, which is
// repeated in each group of lanes, and `broadcast` shuffles their scalars out of that.
Tile TileBuilder::loadAcrossRows(Type element, Value array, Value first) {
  int64_t group = kGroupBytes / byteSize(element);
  int64_t count = std::min<int64_t>(shape.rows, group);
  bool isShuffled = (element.isF32() || element.isF64()) && shape.width >= group &&
                    shape.width * byteSize(element) <= 2 * kGroupBytes;
  bool isPaired = (element.isInteger(16) || element.isInteger(32));
  Tile tile = stepsFrom(first, /*byLane=*/false);
  if (count == 1 || !(isShuffled || isPaired))
    return loadTile(element, array, tile, boolean(true));
  Value shared;
  for (auto [row, part] : llvm::enumerate(tile.parts)) {
    if (row % count == 0)
      shared = load(VectorType::get(count, element), at(array, element, part));
    if (row % count == 0 && isShuffled) {
      auto sources = llvm::map_to_vector(llvm::seq<int64_t>(shape.width),
                                         [&](int64_t lane) { return lane % count; });
      // Or else LLVM goes back to a load for each row.
      shared = opaque(make<vector::ShuffleOp>(shared, shared, sources));
      shared.getDefiningOp()->setAttr(kRepeatsAttr, getUnitAttr());
    }
    part = laneOf(shared, row % count);
  }
  return tile;
}

Value TileBuilder::broadcast(Value scalar) {
  auto type = VectorType::get(shape.width, scalar.getType());
  auto extract = scalar.getDefiningOp<vector::ExtractOp>();
  Value repeated = extract ? extract.getSource() : scalar;
  Operation *source = repeated.getDefiningOp();
  if (repeated.getType() != type || !source || !source->hasAttr(kRepeatsAttr))
    return fold<vector::BroadcastOp>(type, scalar);
  int64_t group = kGroupBytes / byteSize(scalar.getType());
  return make<vector::ShuffleOp>(
      repeated, repeated, llvm::map_to_vector(llvm::seq<int64_t>(shape.width), [&](int64_t lane) {
        return (lane / group * group) + extract.getStaticPosition().front();
      }));
}

Value TileBuilder::loadInPieces(Type element, Value address) {
  Value vector = zero(VectorType::get(shape.width, element));
  for (int64_t first = 0, count = 0; first < shape.tailLanes; first += count) {
    count = static_cast<int64_t>(std::bit_floor<uint64_t>(shape.tailLanes - first));
    Value piece = load(VectorType::get(count, element), at(address, element, index(first)));
    auto sources = llvm::map_to_vector(llvm::seq<int64_t>(shape.width), [&](int64_t lane) {
      return lane < first || lane >= first + count ? lane : shape.width + lane - first;
    });
    vector = make<vector::ShuffleOp>(vector, piece, sources);
  }
  return vector;
}

void TileBuilder::storeInPieces(Value vector, Value address) {
  for (int64_t first = 0, count = 0; first < shape.tailLanes; first += count) {
    count = static_cast<int64_t>(std::bit_floor<uint64_t>(shape.tailLanes - first));
    store(make<vector::ShuffleOp>(vector, vector, llvm::to_vector(llvm::seq(first, first + count))),
          at(address, getElementTypeOrSelf(vector), index(first)));
  }
}

Value TileBuilder::mask(const Tile &condition, unsigned row, unsigned vector) {
  Value lanes = part(condition, row, vector, /*asVector=*/true);
  if (shape.tailMask && vector + 1 == shape.vectors)
    lanes = both(shape.tailMask, lanes);
  return matchPattern(lanes, m_One()) ? nullptr : lanes;
}

Value TileBuilder::partAddress(Type element, Value array, const Tile &position, unsigned row,
                               unsigned vector) {
  if (position.lanes != Motion::Consecutive)
    return at(array, element, part(position, row, vector, /*asVector=*/true));
  Value first = at(array, element, part(position, row, 0, /*asVector=*/false));
  return vector == 0 ? first : at(first, element, index(int64_t{vector} * shape.width));
}

Tile TileBuilder::loadTile(Type element, Value array, const Tile &position, const Tile &condition) {
  if (!changesByLane(position) && !changesByLane(condition))
    return apply({position, condition},
                 [&](ValueRange in) { return loadIf(in[1], element, array, in[0]); });
  auto type = VectorType::get(shape.width, element);
  Type held = memoryType(type);
  unsigned alignment = byteSize(element);
  Tile result;
  result.lanes = Motion::Other;
  result.byRow = position.byRow || condition.byRow;
  for (unsigned row : llvm::seq(result.byRow ? shape.rows : 1))
    for (unsigned vector : llvm::seq(shape.vectors)) {
      Value lanes = mask(condition, row, vector);
      if (position.lanes != Motion::Consecutive &&
          (!lanes || (isTrue(condition) && shape.deadLanesAreInRange))) {
        result.parts.push_back(gatherByLanes(element, array, part(position, row, vector, true)));
        continue;
      }
      Value address = partAddress(element, array, position, row, vector);
      if (position.lanes != Motion::Consecutive) {
        result.parts.push_back(fromMemory(
            make<LLVM::masked_gather>(held, address, lanes, zero(held), alignment), type));
      } else if (lanes && isTrue(condition) && shape.tailLanes != 0 &&
                 (!cpu.getHasMaskedMemory() || std::has_single_bit(shape.tailLanes))) {
        // One narrow load crosses fewer cache lines than a masked one.
        result.parts.push_back(loadInPieces(element, address));
      } else if (lanes) {
        result.parts.push_back(fromMemory(
            make<LLVM::MaskedLoadOp>(held, address, lanes, zero(held), alignment), type));
      } else {
        result.parts.push_back(load(type, address));
      }
    }
  return result;
}

Tile TileBuilder::loadTransposed(Type element, Value array, const Tile &position) {
  Tile tile = position;
  for (unsigned lane : llvm::seq(shape.width))
    tile.parts[lane] = shape.tailMask && lane >= shape.tailLanes
                           ? tile.parts.front()
                           : load(VectorType::get(shape.width, element),
                                  at(array, element, laneOf(position.parts.front(), lane)));
  // Each round swaps one bit of the row's number with that of the lane's.
  for (int64_t bit = 1; bit < shape.width; bit *= 2) {
    Values before = tile.parts;
    for (int64_t row : llvm::seq<int64_t>(shape.width)) {
      auto sources = llvm::map_to_vector(llvm::seq<int64_t>(shape.width), [&](int64_t lane) {
        return ((lane & ~bit) | (row & bit)) + ((lane & bit) != 0 ? shape.width : 0);
      });
      tile.parts[row] = make<vector::ShuffleOp>(before[row & ~bit], before[row | bit], sources);
    }
  }
  return tile;
}

void TileBuilder::storeTile(const Tile &value, Value array, const Tile &position,
                            const Tile &condition) {
  if (!changesByLane(position)) {
    applyAll({value, position, condition}, [&](ValueRange in) {
      ifThen(in[2], [&] { store(in[0], array, in[1]); });
      return Values();
    });
    return;
  }
  Type element = getElementTypeOrSelf(value.parts.front());
  unsigned alignment = byteSize(element);
  for (unsigned row : llvm::seq(position.byRow ? shape.rows : 1))
    for (unsigned vector : llvm::seq(shape.vectors)) {
      Value lanes = mask(condition, row, vector);
      Value stored = part(value, row, vector, /*asVector=*/true);
      if (position.lanes != Motion::Consecutive && !lanes) {
        for (unsigned lane : llvm::seq(shape.width))
          store(fold<vector::ExtractOp>(stored, lane), array,
                laneOf(part(position, row, vector, /*asVector=*/true), lane));
        continue;
      }
      Value address = partAddress(element, array, position, row, vector);
      if (position.lanes != Motion::Consecutive) {
        make<LLVM::masked_scatter>(toMemory(stored), address, lanes, alignment);
      } else if (lanes && isTrue(condition) && shape.tailLanes != 0 && cpu.getVectorBits() < 512) {
        // Before AVX-512, a masked store may take dozens of cycles.
        storeInPieces(stored, address);
      } else if (lanes) {
        make<LLVM::MaskedStoreOp>(toMemory(stored), address, lanes, alignment);
      } else if (shape.streamsStores) {
        make<LLVM::StoreOp>(toMemory(stored), address, alignment * shape.width,
                            /*isVolatile=*/false, /*isNonTemporal=*/true);
      } else {
        store(stored, address);
      }
    }
}

} // namespace spcc::loops
