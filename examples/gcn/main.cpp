// Classifies the nodes of a binary tree with the network of gcn.py, and made-up weights.
#include "gcn.h"

#include <spcc/spcc.hpp>

#include <cmath>
#include <iostream>
#include <vector>

namespace {

constexpr int32_t kNodes = 1000;
constexpr size_t kFeatures = 8;
constexpr size_t kHidden = 16;
constexpr size_t kClasses = 3;

std::vector<float> noise(size_t count) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i)
    values[i] = static_cast<float>(std::sin(i * i));
  return values;
}

spcc::Tensor makeTree() {
  std::vector<int32_t> from;
  std::vector<int32_t> to;
  for (int32_t node = 1; node < kNodes; ++node) {
    from.insert(from.end(), {node, node / 2});
    to.insert(to.end(), {node / 2, node});
  }
  std::vector<float> ones(from.size(), 1);
  return spcc::Tensor::viewCoo(kNodes, kNodes, from.size(), from.data(), to.data(), ones.data())
      .copy();
}

} // namespace

int main() {
  try {
    spcc::Tensor edges = makeTree();
    std::vector<float> features = noise(kNodes * kFeatures);
    std::vector<float> first = noise(kFeatures * kHidden);
    std::vector<float> second = noise(kHidden * kClasses);
    std::vector<float> odds(kNodes * kClasses);
    spcc::check(gcn_main(edges.get(), features.data(), first.data(), second.data(), odds.data()));

    for (size_t i = 0; i < 5 * kClasses; ++i)
      std::cout << odds[i] << ((i + 1) % kClasses == 0 ? '\n' : ' ');
  } catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
