#include "passes/rewrite/derived/Derived.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {
namespace {

/// A tensor with a label for each dimension. Letters are their codes, and the dimensions under an
/// ellipsis are ..., -2, -1.
struct Term {
  Value tensor;
  List labels;

  int64_t find(int64_t label) const { return llvm::find(labels, label) - labels.begin(); }
  List find(ListRef wanted) const {
    return llvm::map_to_vector(wanted, [&](int64_t label) { return find(label); });
  }
};

std::optional<List> readLabels(Expander &e, StringRef text, int64_t rank) {
  auto [leading, trailing] = text.split("...");
  int64_t letters = leading.size() + trailing.size();
  if (!e.check.that(llvm::all_of(leading, llvm::isAlpha) && llvm::all_of(trailing, llvm::isAlpha) &&
                        (text.contains("...") ? letters <= rank : letters == rank),
                    "'", text, "' must have a letter for each of ", rank, " dimensions"))
    return std::nullopt;
  List labels(leading.begin(), leading.end());
  llvm::append_range(labels, llvm::seq<int64_t>(letters - rank, 0));
  llvm::append_range(labels, trailing);
  return labels;
}

/// With no `->`, the labels that occur once, in alphabetical order.
std::string impliedOutput(StringRef operands) {
  std::string output;
  for (char letter : operands)
    if (llvm::isAlpha(letter) && operands.count(letter) == 1)
      output += letter;
  llvm::sort(output);
  return operands.contains("...") ? "..." + output : output;
}

/// Takes the diagonal where a label repeats, and sums over the labels that are not needed.
bool narrow(Expander &e, Term &term, ListRef needed) {
  List dropped;
  for (auto [dimension, label] : llvm::enumerate(term.labels)) {
    int64_t first = term.find(label);
    bool repeats = std::cmp_not_equal(first, dimension);
    if (repeats) {
      if (!e.check.sameSizes("the sizes of a repeated label", shapeOf(term.tensor)[first],
                             shapeOf(term.tensor)[dimension]))
        return false;
      Values sizes = e.sizes(term.tensor);
      Value onDiagonal = e.apply(Kind::Eq, {e.iota(sizes, e.getI64Type(), first),
                                            e.iota(sizes, e.getI64Type(), dimension)});
      term.tensor = e.select(onDiagonal, term.tensor, e.numberLike(term.tensor, 0));
    }
    if (repeats || !llvm::is_contained(needed, label))
      dropped.push_back(dimension);
  }
  if (!dropped.empty())
    term = {e.sum(e.convert(term.tensor, e.resultType().getElementType()), dropped),
            pick(term.labels, otherDimensions(term.labels.size(), dropped))};
  return true;
}

Term multiply(Expander &e, const Term &lhs, const Term &rhs, ListRef output) {
  List batching;
  List contracting;
  for (int64_t label : lhs.labels)
    if (llvm::is_contained(rhs.labels, label))
      (llvm::is_contained(output, label) ? batching : contracting).push_back(label);
  List labels = batching;
  for (int64_t label : join({lhs.labels, rhs.labels}))
    if (!llvm::is_contained(batching, label) && !llvm::is_contained(contracting, label))
      labels.push_back(label);
  return {e.dot({lhs.tensor, lhs.find(batching), lhs.find(contracting)},
                {rhs.tensor, rhs.find(batching), rhs.find(contracting)},
                e.resultType().getElementType()),
          labels};
}

} // namespace

Expansion expandEinsum(Expander &e) {
  std::string config = e.wordOption("einsum_config").str();
  std::erase(config, ' ');
  auto [operands, stated] = StringRef(config).split("->");
  SmallVector<StringRef> texts;
  operands.split(texts, ',');
  if (!e.check.count("operands in einsum_config", texts.size(), e.inputs.size()))
    return {};
  SmallVector<Term> terms;
  for (auto [input, text] : llvm::zip(e.inputs, texts)) {
    std::optional labels = readLabels(e, text, rankOf(input));
    if (!labels)
      return {};
    terms.push_back({input, *labels});
  }
  std::optional output =
      readLabels(e, operands.size() == config.size() ? impliedOutput(operands) : stated.str(),
                 e.resultType().getRank());
  if (!output)
    return {};
  bool isBinary = terms.size() == 2;
  if (!narrow(e, terms.front(), isBinary ? join({*output, terms.back().labels}) : *output) ||
      (isBinary && !narrow(e, terms.back(), join({*output, terms.front().labels}))))
    return {};
  Term result = isBinary ? multiply(e, terms[0], terms[1], *output) : terms[0];
  if (!e.check.that(std::ranges::is_permutation(result.labels, *output), "the output of '", config,
                    "' must have distinct labels that the operands have"))
    return {};
  return e.transpose(result.tensor, result.find(*output));
}

} // namespace spcc::rewrite
