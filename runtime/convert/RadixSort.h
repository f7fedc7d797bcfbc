#pragma once

#include "runtime/support/Parallel.h"

#include <utility>

namespace spcc::rt {

/// Keys, and what moves with each.
template <typename Key, typename Item> struct Keyed {
  Key *keys;
  Item *items;
};

constexpr int kRadixBits = 11;
constexpr int64_t kRadixCounters = 1 << kRadixBits;

/// A stable sort by keys of at most `bits` bits. It swaps `data` and `spare` on each
/// pass, so that `data` ends up sorted. Each chunk needs kRadixCounters counters.
template <typename Key, typename Item>
void radixSort(Keyed<Key, Item> &data, Keyed<Key, Item> &spare, int64_t count, int bits,
               int64_t chunks, int64_t *counters) {
  int widest = count < 2 * kRadixCounters ? 8 : kRadixBits;
  for (int shift = 0, passes = (bits + widest - 1) / widest; passes > 0; --passes) {
    int digitBits = (bits - shift + passes - 1) / passes;
    int64_t digits = int64_t{1} << digitBits;
    auto digitOf = [=](Key key) { return (key >> shift) & (digits - 1); };

    forEachShare(count, chunks, [=](int64_t chunk, int64_t begin, int64_t end) {
      int64_t *counts = counters + chunk * kRadixCounters;
      std::fill_n(counts, digits, 0);
      for (int64_t i = begin; i < end; ++i)
        ++counts[digitOf(data.keys[i])];
    });
    for (int64_t digit = 0, total = 0; digit < digits; ++digit)
      for (int64_t chunk = 0; chunk < chunks; ++chunk)
        total += std::exchange(counters[chunk * kRadixCounters + digit], total);
    forEachShare(count, chunks, [&](int64_t chunk, int64_t begin, int64_t end) {
      int64_t *next = counters + chunk * kRadixCounters;
      auto digit = digitOf;
      Keyed<Key, Item> from = data;
      Keyed<Key, Item> to = spare;
      for (int64_t i = begin; i < end; ++i) {
        Key key = from.keys[i];
        int64_t place = next[digit(key)]++;
        to.keys[place] = key;
        to.items[place] = from.items[i];
      }
    });
    std::swap(data, spare);
    shift += digitBits;
  }
}

} // namespace spcc::rt
