#include "passes/hlo/Decode.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace spcc::hlo {

/// CR, form feed, vertical tab, and the no-break space that text from a web page has.
constexpr std::array<StringLiteral, 4> kOddSpaces{"\r", "\f", "\v", "\xC2\xA0"};

std::unique_ptr<MemoryBuffer> decode(std::unique_ptr<MemoryBuffer> file) {
  StringRef text = file->getBuffer();
  ArrayRef<char> bytes(text.data(), text.size());
  std::string narrowed;
  if (hasUTF16ByteOrderMark(bytes) && convertUTF16ToUTF8String(bytes, narrowed))
    text = narrowed;
  else if (!text.consume_front("\xEF\xBB\xBF") &&
           none_of(kOddSpaces, [&](StringRef space) { return text.contains(space.front()); }))
    return file;

  auto plain =
      WritableMemoryBuffer::getNewUninitMemBuffer(text.size(), file->getBufferIdentifier());
  copy(text, plain->getBufferStart());
  for (StringRef space : kOddSpaces) {
    for (size_t at = text.find(space); at != StringRef::npos; at = text.find(space, at + 1)) {
      bool endsLine = space == "\r" && !text.substr(at + 1).starts_with("\n");
      std::fill_n(plain->getBufferStart() + at, space.size(), endsLine ? '\n' : ' ');
    }
  }
  return plain;
}

} // namespace spcc::hlo
