#include <array>
#include <bit>
#include <map>

#include "ilsvm/error.hpp"
#include "io/formats/arrays/array.hpp"

namespace ilsvm {

// Two zero bytes, the type, the number of axes, each axis's length, and the values, all big-endian.
Array open_idx(ByteSource bytes) {
  static const std::map<char, Element> kTypes{{0x08, {'u', 1}}, {0x09, {'i', 1}}, {0x0B, {'i', 2}},
                                              {0x0C, {'i', 4}}, {0x0D, {'f', 4}}, {0x0E, {'f', 8}}};
  std::array<char, 4> word{};
  const bool whole = bytes.read(word) == word.size();
  const auto type = kTypes.find(word[2]);
  if (!whole || word[0] != 0 || word[1] != 0 || type == kTypes.end() || word[3] == 0) {
    throw InputError(bytes.path() + " is not an IDX file");
  }
  Array array{.name = bytes.path(),
              .shape = std::vector<Index>(static_cast<unsigned char>(word[3])),
              .element = type->second};
  array.element.swapped = std::endian::native == std::endian::little;
  for (Index& length : array.shape) {
    bytes.read_exactly(word);
    for (const char byte : word) length = 256 * length + static_cast<unsigned char>(byte);
  }
  array.check_shape();
  array.stream = std::move(bytes);
  return array;
}

}  // namespace ilsvm
