#include "runtime/convert/Cache.h"

#include "runtime/convert/Convert.h"

namespace spcc::rt {

Tensor *cached(const Tensor &source, const Type &format, Layout layout, MakeCopy make) {
  // Threads that race each make a copy, and one is kept. A lock could be held across a fork.
  TensorPtr made;
  for (Tensor *first = source.cache.load(std::memory_order_acquire);;) {
    for (Tensor *copy = first; copy; copy = copy->next)
      if (copy->layout == layout && haveSameFormat(copy->type, format))
        return copy;
    if (!made) {
      // Scratch memory that is needed once should not stay in a pool.
      PoolScope unpooled(nullptr);
      made = make(source, format, layout);
      if (!made)
        return nullptr;
      made->layout = layout;
      made->isFrozen = true;
    }
    made->next = first;
    if (source.cache.compare_exchange_strong(first, made.get()))
      return made.release();
  }
}

Tensor *convertCached(const Tensor &source, const Type &format) {
  return cached(source, format, {},
                [](const Tensor &from, const Type &to, Layout) { return convert(from, to); });
}

} // namespace spcc::rt
