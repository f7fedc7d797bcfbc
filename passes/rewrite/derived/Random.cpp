// Threefry and Philox are from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3".
#include "passes/rewrite/derived/Derived.h"

#include "passes/hlo/Limits.h"

#include <numbers>

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {
namespace {

/// Arithmetic on tensors of ui32 words, and on pairs of them in ui64.
class Words {
public:
  explicit Words(Builder &b)
      : b(b), narrow(b.getIntegerType(32, false)), wide(b.getIntegerType(64, false)) {}

  Value shift(Kind kind, Value x, int bits) const {
    return b.apply(kind, {x, b.numberLike(x, bits)});
  }
  Value mix(Value x, Value y) const { return b.apply(Kind::Xor, {x, y}); }
  Value low(Value pair) const { return b.convert(pair, narrow); }
  Value high(Value pair) const { return low(shift(Kind::ShiftRightLogical, pair, 32)); }
  Value pair(Value low, Value high) const {
    return b.apply(Kind::Or,
                   {b.convert(low, wide), shift(Kind::ShiftLeft, b.convert(high, wide), 32)});
  }

  /// The row-major offset of each element.
  Value offsets(ValueRange sizes) const {
    Value offset = b.broadcast(b.number(wide, 0), sizes);
    for (auto [dimension, size] : llvm::enumerate(sizes))
      offset = b.add(b.multiply(offset, b.convert(size, wide)), b.iota(sizes, wide, dimension));
    return offset;
  }

  /// Threefry-2x32 with 20 rounds.
  Values threefry(Value key, Value counter) const {
    constexpr std::array kRotations{13, 15, 26, 6, 17, 29, 16, 24};
    Values keys{low(key), high(key)};
    keys.push_back(mix(mix(keys[0], keys[1]), b.number(narrow, 0x1BD11BDA)));
    Value x = b.add(low(counter), keys[0]);
    Value y = b.add(high(counter), keys[1]);
    for (int round = 0; round < 20; ++round) {
      int bits = kRotations[round % 8];
      x = b.add(x, y);
      y = mix(x, b.apply(Kind::Or, {shift(Kind::ShiftLeft, y, bits),
                                    shift(Kind::ShiftRightLogical, y, 32 - bits)}));
      if (int injection = (round + 1) / 4; round % 4 == 3) {
        x = b.add(x, keys[injection % 3]);
        y = b.add(y, b.add(keys[(injection + 1) % 3], b.number(narrow, injection)));
      }
    }
    return {x, y};
  }

  Value hash(Value key, Value counter) const {
    Values words = threefry(key, counter);
    return pair(words[0], words[1]);
  }

  /// Philox-4x32 with 10 rounds. The counter is two pairs, the lower first.
  Values philox(Value key, ValueRange counter) const {
    Values keys{low(key), high(key)};
    Values x{low(counter[0]), high(counter[0]), low(counter[1]), high(counter[1])};
    for (int round = 0; round < 10; ++round) {
      Value first = b.multiply(b.convert(x[0], wide), b.number(wide, 0xD2511F53));
      Value second = b.multiply(b.convert(x[2], wide), b.number(wide, 0xCD9E8D57));
      x = {mix(mix(high(second), x[1]), keys[0]), low(second), mix(mix(high(first), x[3]), keys[1]),
           low(first)};
      keys = {b.add(keys[0], b.number(narrow, 0x9E3779B9)),
              b.add(keys[1], b.number(narrow, 0xBB67AE85))};
    }
    return x;
  }

  /// Adds to a counter of two pairs.
  Values advance(ValueRange counter, Value steps) const {
    Value lower = b.add(counter[0], steps);
    return {lower, b.add(counter[1], b.convert(b.apply(Kind::Lt, {lower, steps}), wide))};
  }

  Builder &b;
  Type narrow;
  Type wide;
};

/// The output as [outer, length, inner]: the words of one counter are neighbours along the middle.
/// This is XLA's order, so the bits are XLA's too.
List layOut(ListRef shape, bool splitsOneDimension) {
  if (!splitsOneDimension || shape.empty())
    return {1, ShapedType::getNumElements(shape), 1};
  const int64_t *split = llvm::find_if(shape, [](int64_t size) { return size % 2 == 0; });
  if (split == shape.end())
    split = llvm::max_element(shape);
  return {ShapedType::getNumElements({shape.begin(), split}), *split,
          ShapedType::getNumElements({split + 1, shape.end()})};
}

bool checkBitGenerator(Expander &e, bool isThreefry) {
  Value state = e.inputs[0];
  Value output = e.op->getResult(1);
  uint64_t cells = 1;
  for (uint64_t size : shapeOf(output))
    cells = llvm::SaturatingMultiply<uint64_t>(cells, std::max<uint64_t>(size, 1));
  return e.check.staticShape("initial_state", state) &&
         e.check.type("initial_state", state, !isThreefry && shapeOf(state) == ListRef{3} ? 3 : 2,
                      e.getIntegerType(64, false)) &&
         e.check.elementIn("the output", output, Integers | Floats) &&
         e.check.staticShape("the output", output) &&
         e.check.that(cells < kMaxSize / 2, "the output has too many elements");
}

} // namespace

/// The state is a key and then a counter. Philox takes the counter's upper half from the key, if
/// the state has no room for it.
Expansion expandRngBitGenerator(Expander &e) {
  bool isThreefry = e.wordOption("rng_algorithm") == "THREE_FRY";
  if (!checkBitGenerator(e, isThreefry))
    return {};
  Words words(e);
  Values state = e.elementsOf(e.inputs[0]);
  Values counter{state[1], state.size() == 3 ? state[2] : state[0]};

  RankedTensorType type = e.resultType(1);
  unsigned width = type.getElementTypeBitWidth();
  int64_t lanes = (isThreefry ? 2 : 4) / (width == 64 ? 2 : 1);
  List layout = layOut(type.getShape(), isThreefry && width < 64);
  List counters{layout[0], llvm::divideCeilSigned(layout[1], lanes), layout[2]};
  Values drawn = words.advance(counter, words.offsets(e.integers(counters)));
  drawn = isThreefry ? words.threefry(state[0], drawn[0]) : words.philox(state[0], drawn);
  Values parts;
  for (int64_t lane : llvm::seq(lanes))
    parts.push_back(width == 64 ? words.pair(drawn[2 * lane], drawn[2 * lane + 1])
                                : e.convert(drawn[lane], e.getIntegerType(width, false)));
  Value bits =
      e.reshape(e.stack(parts, 2), e.integers({layout[0], counters[1] * lanes, layout[2]}));
  bits =
      e.reshape(e.slice(bits, 1, e.integer(0), e.integer(layout[1])), e.integers(type.getShape()));

  Values next = words.advance(
      counter, e.convert(e.integer(ShapedType::getNumElements(counters)), words.wide));
  std::copy_n(next.begin(), state.size() - 1, state.begin() + 1);
  return Values{e.stack(state, 0), e.make<BitcastConvertOp>(type, bits)};
}

Expansion expandRng(Expander &e, ValueRange place) {
  RankedTensorType type = e.resultType();
  Type element = type.getElementType();
  StringRef distribution = e.wordOption("rng_distribution");
  bool isNormal = distribution == "NORMAL";
  if (!e.check.that(isNormal || distribution == "UNIFORM", "the distribution ", distribution,
                    " is not UNIFORM or NORMAL") ||
      !e.check.elementIn("the result", e.op->getResult(0), isNormal ? Floats : Bits | Floats) ||
      !e.check.type("a", e.inputs[0], {}, element) ||
      !e.check.type("b", e.inputs[1], {}, element) ||
      !e.check.listOperand("shape", e.inputs[2], type.getRank()))
    return {};
  Words words(e);
  Value key = e.number(words.wide, 0);
  for (Value number : place)
    key = words.hash(key, e.convert(number, words.wide));
  Value bits = words.hash(key, words.offsets(e.sizesIn(e.inputs[2])));

  Type exact = isIn(element, Floats) ? e.getF64Type() : words.wide;
  Value a = e.convert(e.inputs[0], exact);
  Value b = e.convert(e.inputs[1], exact);
  if (isIn(element, Bits))
    return e.convert(e.add(a, e.apply(Kind::Remainder, {bits, e.subtract(b, a)})), element);
  // Evenly spaced in (0, 1).
  Value top = e.convert(words.shift(Kind::ShiftRightLogical, bits, 12), exact);
  Value unit = e.multiply(e.add(top, e.number(exact, 0.5)), e.number(exact, 0x1p-52));
  if (isNormal) {
    Value standard = e.apply(Kind::ErfInv, e.subtract(e.add(unit, unit), e.number(exact, 1)));
    return e.convert(
        e.add(a, e.multiply(standard, e.multiply(b, e.number(exact, std::numbers::sqrt2)))),
        element);
  }
  // Rounding may reach b, which the interval leaves out.
  Value uniform = e.convert(e.add(a, e.multiply(unit, e.subtract(b, a))), element);
  return e.select(e.apply(Kind::Lt, {uniform, e.inputs[1]}), uniform, e.inputs[0]);
}

} // namespace spcc::rewrite
