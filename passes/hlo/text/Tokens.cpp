#include "passes/hlo/text/Tokens.h"

#include "passes/hlo/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;

namespace spcc::hlo {
namespace {

constexpr StringLiteral kEncoding = "#sparse_tensor.encoding";
constexpr StringLiteral kMesh = "sdy.mesh";

/// The number of elements, if `rest` starts like `> : tensor<2x3xi1>`.
std::optional<uint64_t> booleanCount(StringRef rest) {
  auto skip = [&](StringRef word) {
    rest = rest.ltrim();
    bool isThere = rest.consume_front(word);
    rest = rest.ltrim();
    return isThere;
  };
  if (!skip(">") || !skip(":") || !skip("tensor") || !skip("<"))
    return std::nullopt;
  uint64_t count = 1;
  for (uint64_t size = 0; !rest.consumeInteger(10, size) && skip("x");)
    count = llvm::SaturatingMultiply(count, size);
  return skip("i1") && (skip(">") || skip(",")) ? std::optional(count) : std::nullopt;
}

class Scanner {
public:
  Scanner(MutableArrayRef<char> buffer, ErrorAt error)
      : buffer(buffer), text(buffer.data(), buffer.size()), error(error) {}

  FailureOr<LocationNames> run() {
    if (text.starts_with("ML\xEFR"))
      return error(0) << "this is MLIR bytecode; spcc reads text, so print the module instead "
                         "(in JAX, lowered.as_text() or exported.mlir_module())";
    if (size_t zero = text.find('\0'); zero != StringRef::npos)
      return error(zero) << "a NUL byte: the model must be text, saved as UTF-8";
    while (at < text.size())
      if (failed(scanToken()))
        return failure();
    // What was not closed was neither blanked nor measured.
    for (const Group &group : groups)
      if (group.action != Action::Keep)
        return error(group.start) << "this bracket is never closed";
    return std::move(names);
  }

private:
  /// What is done when a bracket closes.
  enum class Action { Keep, Blank, Measure };
  struct Group {
    char bracket;
    Action action;
    /// Of the words before the bracket that the action covers too.
    size_t start;
  };
  /// What an alias stands for.
  struct Expansion {
    size_t depth = 0;
    size_t length = 0;
  };

  LogicalResult scanToken() {
    size_t start = at;
    char first = text[at++];
    if (llvm::isSpace(first))
      return success();
    if (first == '/' && text.substr(at).starts_with("/")) {
      at = lineEnd();
      return success();
    }
    if (first == '"')
      scanString(start);
    else if (first == '-' && text.substr(at).starts_with(">"))
      ++at;
    else if (failed(scanOther(first, start)))
      return failure();
    if (defined != nullptr)
      defined->length += std::min(at - start, kMaxWordLength);
    earlier = previous;
    previous = text.slice(start, at);
    return success();
  }

  LogicalResult scanOther(char first, size_t start) {
    if (StringRef("([{<").contains(first))
      return open(first, start);
    if (StringRef(")]}>").contains(first))
      return close(first);
    bool hasSigil = StringRef("#!%^").contains(first);
    if (!hasSigil && !llvm::isAlnum(first) && first != '_')
      return success();
    while (at < text.size() && (llvm::isAlnum(text[at]) || StringRef("_.$").contains(text[at]) ||
                                (hasSigil && text[at] == '-')))
      ++at;
    return scanWord(text.slice(start, at));
  }

  LogicalResult scanWord(StringRef word) {
    size_t start = offsetOf(word);
    if (word.size() > kMaxWordLength)
      return tooLong(start);
    if (word.starts_with("%")) {
      value = start;
      // No alias holds a value, so its definition is over.
      defined = nullptr;
    }
    if (uint64_t number = 0; word.starts_with("#") && !word.drop_front().getAsInteger(10, number) &&
                             number >= kMaxResults)
      return error(start) << "an op may have at most " << kMaxResults << " results";
    if (word.starts_with("#") || word.starts_with("!"))
      return blanking == 0 ? scanAlias(word) : success();
    if (word == kMesh) {
      mesh = start;
    } else if (word == "dialect_resources") {
      inResources = true;
    } else if (word == "sdy.sharding_constraint" || word == "sdy.reshard") {
      overwrite(word, "mhlo.copy");
      inSharding = true;
    } else if ((word == "dimLevelType" || word == "lvlTypes") && groups.size() >= 2) {
      StringRef name = text.substr(groups[groups.size() - 2].start, kEncoding.size());
      if (name == kEncoding)
        overwrite(name, "#mhlo.encoding");
    }
    return success();
  }

  /// Aliases of aliases nest, and multiply, as brackets do.
  LogicalResult scanAlias(StringRef word) {
    if (groups.empty() && text.substr(at).ltrim().starts_with("=")) {
      defined = &aliases[word];
      definition = offsetOf(word);
      return success();
    }
    Expansion used = aliases.lookup(word);
    if (defined != nullptr)
      defined->length += used.length;
    if (defined != nullptr && used.length > 0 && defined->length > kMaxAliasLength)
      return error(offsetOf(word))
             << "this alias expands to more than " << kMaxAliasLength << " bytes";
    return reach(groups.size() + used.depth, offsetOf(word));
  }

  LogicalResult reach(size_t depth, size_t offset) {
    if (depth > kMaxBracketDepth)
      return error(offset) << "brackets may nest at most " << kMaxBracketDepth << " deep";
    if (defined != nullptr)
      defined->depth = std::max(defined->depth, depth);
    return success();
  }

  Group groupAt(char bracket, size_t start) {
    if (bracket == '(' && previous == "loc") {
      if (earlier != "=")
        return {bracket, Action::Blank, offsetOf(previous)};
      if (groups.empty() && defined != nullptr)
        return {bracket, Action::Blank, definition};
    }
    // A mesh is a name, axes in angle brackets, and perhaps attributes.
    if (bracket == '<' && mesh != StringRef::npos)
      return {bracket, Action::Blank, std::exchange(mesh, StringRef::npos)};
    if (bracket == '{' && meshEnd != nullptr && previous.data() == meshEnd)
      return {bracket, Action::Blank, start};
    if (bracket != '<')
      return {bracket, Action::Keep, start};
    if (std::exchange(inSharding, false))
      return {bracket, Action::Blank, start};
    if (earlier == "," &&
        llvm::is_contained(
            {"#stablehlo.bounds", "#stablehlo.type_extensions", "#mhlo.type_extensions"}, previous))
      return {bracket, Action::Blank, offsetOf(earlier)};
    // An affine expression nests without brackets.
    if (previous == kEncoding || previous == "affine_map" || previous == "affine_set")
      return {bracket, Action::Measure, offsetOf(previous)};
    return {bracket, Action::Keep, start};
  }

  LogicalResult open(char bracket, size_t start) {
    groups.push_back(blanking == 0 ? groupAt(bracket, start) : Group{bracket, Action::Keep, start});
    if (groups.back().action == Action::Blank)
      blanking = groups.size();
    return blanking == 0 ? reach(groups.size(), start) : success();
  }

  LogicalResult close(char bracket) {
    // `<` and `>` are also operators.
    while (bracket != '>' && !groups.empty() && groups.back().bracket == '<' &&
           groups.back().action == Action::Keep)
      groups.pop_back();
    if (groups.empty() || (bracket == '>') != (groups.back().bracket == '<'))
      return success();
    Group group = groups.pop_back_val();
    if (group.action == Action::Blank) {
      if (earlier == "(" && previous.starts_with("\"") && groups.size() + 1 == blanking &&
          text.slice(group.start, offsetOf(earlier)) == "loc")
        names.try_emplace(value, previous.trim('"'));
      if (text.substr(group.start).starts_with(kMesh))
        meshEnd = &buffer[at - 1];
      blank(group.start, at);
      blanking = 0;
    }
    if (group.action == Action::Measure && at - group.start > kMaxWordLength)
      return tooLong(group.start);
    return success();
  }

  void scanString(size_t start) {
    while ((at = text.find_first_of("\"\\\n", at)) != StringRef::npos && text[at] == '\\')
      at += 2;
    at = at == StringRef::npos ? text.size() : at + 1;
    // A resource starts with its alignment, which MLIR hands to the allocator even if it is 0.
    constexpr StringLiteral kAligned = "\"0x10000000";
    if (inResources && previous == ":" && at - start > kAligned.size() &&
        text.substr(start).starts_with("\"0x"))
      llvm::copy(kAligned, &buffer[start]);
    if (earlier != "dense" || previous != "<" || !text.substr(start).starts_with("\"0x"))
      return;
    std::optional count = booleanCount(text.substr(at));
    StringRef digits = text.slice(start + 3, at - 1);
    if (count && *count > 1 && digits.size() / 2 == *count)
      packBooleans(digits);
  }

  /// From a byte for each element to a bit, the lowest first.
  void packBooleans(StringRef digits) {
    std::string bytes;
    if (!llvm::tryGetFromHex(digits, bytes))
      return;
    SmallVector<uint8_t> bits(llvm::divideCeil(bytes.size(), 8));
    for (auto [index, byte] : llvm::enumerate(bytes))
      bits[index / 8] |= (byte != 0 ? 1U : 0U) << (index % 8);
    overwrite(text.slice(offsetOf(digits) - 3, at), "\"0x" + llvm::toHex(bits) + "\"");
  }

  LogicalResult tooLong(size_t start) {
    return error(start) << "a name, number, shape or encoding may be at most " << kMaxWordLength
                        << " bytes long";
  }

  size_t offsetOf(StringRef part) const { return part.data() - text.data(); }
  size_t lineEnd() const { return std::min(text.find('\n', at), text.size()); }

  void blank(size_t start, size_t end) {
    std::ranges::replace_if(
        buffer.slice(start, end - start), [](char c) { return c != '\n'; }, ' ');
  }

  /// Aligned to the right, as a dialect's attribute must touch its bracket.
  void overwrite(StringRef part, StringRef shorter) {
    size_t end = offsetOf(part) + part.size();
    blank(offsetOf(part), end);
    llvm::copy(shorter, &buffer[end - shorter.size()]);
  }

  MutableArrayRef<char> buffer;
  StringRef text;
  ErrorAt error;
  size_t at = 0;
  /// The last two tokens.
  StringRef previous;
  StringRef earlier;
  /// The offset of the last `%`.
  size_t value = 0;
  SmallVector<Group> groups;
  /// The depth of the group that will be blanked, or 0.
  size_t blanking = 0;
  bool inSharding = false;
  bool inResources = false;
  /// The start of a mesh whose axes are yet to come, and the closing bracket of the last one.
  size_t mesh = StringRef::npos;
  const char *meshEnd = nullptr;
  llvm::StringMap<Expansion> aliases;
  /// The alias whose definition this is, if any.
  Expansion *defined = nullptr;
  size_t definition = 0;
  LocationNames names;
};

} // namespace

FailureOr<LocationNames> prepareTokens(MutableArrayRef<char> text, ErrorAt error) {
  return Scanner(text, error).run();
}

} // namespace spcc::hlo
