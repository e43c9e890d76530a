#include "io/formats/text/text_source.hpp"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "data/names.hpp"
#include "ilsvm/error.hpp"

namespace ilsvm {
namespace {

constexpr std::size_t kTextBlockBytes = 1 << 20;
constexpr std::size_t kParsedBlockBytes = 1 << 18;
constexpr std::size_t kFirstReadBytes = 1 << 14;  // spares a small file a whole block
constexpr std::size_t kLongestRecordBytes = 64 << 20;
constexpr Index kFewestPeekedLines = 4;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

Index count_lines(std::string_view text) {
  Index count = 0;
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos; ++at) ++count;
  return count;
}

}  // namespace

class TextSource::Decoder {
 public:
  explicit Decoder(const std::string& encoding) {
    UErrorCode status = U_ZERO_ERROR;
    converter_.adoptInstead(ucnv_open(encoding.c_str(), &status));
    if (U_FAILURE(status)) throw InputError("data.encoding: no encoding is called " + in_quotes(encoding));
  }

  void decode(std::string_view bytes, std::string& text) {
    std::u16string units(2 * bytes.size() + 16, u'\0');
    char16_t* target = units.data();
    const char* source = bytes.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_toUnicode(converter_.getAlias(), &target, target + units.size(), &source, source + bytes.size(),
                   nullptr, static_cast<UBool>(bytes.size() < kTextBlockBytes), &status);
    icu::UnicodeString(units.data(), static_cast<std::int32_t>(target - units.data())).toUTF8String(text);
  }

 private:
  icu::LocalUConverterPointer converter_;
};

std::size_t whole_lines(std::string_view text) { return text.rfind('\n') + 1; }

TextSource::TextSource(ByteSource bytes, const std::string& encoding) : bytes_(std::move(bytes)) {
  fill();
  UErrorCode status = U_ZERO_ERROR;
  const char* marked = ucnv_detectUnicodeSignature(buffer_.data(), static_cast<std::int32_t>(buffer_.size()),
                                                   nullptr, &status);
  marked_ = marked != nullptr;
  const std::string name = marked != nullptr ? marked : encoding;
  if (!name.empty() && ucnv_compareNames(name.c_str(), "UTF-8") != 0) {
    decoder_ = std::make_unique<Decoder>(name);
    decoder_->decode(std::exchange(buffer_, {}), buffer_);
  }
  if (buffer_.starts_with(kByteOrderMark)) taken_ = kByteOrderMark.size();
  if (buffer_.contains('\0')) {
    throw InputError(
        bytes_.path() +
        " is not a text file. Save a spreadsheet as CSV; otherwise set data.format or data.encoding");
  }
  bare_returns_ = std::ranges::count(pending().substr(0, 1 << 16), '\r') >
                      2 * count_lines(pending().substr(0, 1 << 16)) + 1 ||
                  (!buffer_.contains('\n') && buffer_.find('\r') < buffer_.size() - 1);
  if (bare_returns_) std::ranges::replace(buffer_, '\r', '\n');
}

TextSource::TextSource(TextSource&&) noexcept = default;
TextSource::~TextSource() = default;

bool TextSource::fill() {
  if (ended_) {
    const bool open_line = !pending().empty() && buffer_.back() != '\n';
    if (open_line) buffer_ += '\n';
    return open_line;
  }
  buffer_.erase(0, std::exchange(taken_, 0));
  const std::size_t held = buffer_.size();
  if (held > kLongestRecordBytes) {
    throw InputError(
        fmt::format("{}:{}: this line is longer than {} MB, or opens a quote that is never closed",
                    bytes_.path(), line_, kLongestRecordBytes >> 20));
  }
  while (!ended_ && buffer_.size() < held + kTextBlockBytes) {
    const std::size_t size = buffer_.size();
    const std::size_t step = size == 0 ? kFirstReadBytes : held + kTextBlockBytes - size;
    buffer_.resize(size + step);
    buffer_.resize(size + bytes_.read(std::span(buffer_).subspan(size)));
    ended_ = buffer_.size() < size + step;
  }
  if (decoder_) {
    const std::string encoded = buffer_.substr(held);
    buffer_.resize(held);
    decoder_->decode(encoded, buffer_);
  }
  if (bare_returns_) std::ranges::replace(std::span(buffer_).subspan(held), '\r', '\n');
  return true;
}

std::string_view TextSource::peek() {
  const auto enough = [&] {
    return !ended_ && pending().size() >= kTextBlockBytes / 2 &&
           count_lines(pending()) >= (pending().size() < kLongestRecordBytes / 2 ? kFewestPeekedLines : 1);
  };
  while (!enough() && fill()) {
  }
  return pending().substr(0, whole_lines(pending()));
}

void TextSource::skip(std::size_t bytes) {
  line_ += count_lines(pending().substr(0, bytes));
  taken_ += bytes;
}

std::optional<std::string> TextSource::take_line() {
  while (pending().find('\n') == std::string_view::npos) {
    if (!fill()) return std::nullopt;
  }
  std::string line(pending().substr(0, pending().find('\n')));
  skip(line.size() + 1);
  return line;
}

bool TextSource::take_block(TextBlock& block, const RecordCut& cut) {
  while (pending().size() < kParsedBlockBytes && fill()) {
  }
  std::size_t length = cut(pending().substr(0, kParsedBlockBytes));
  if (length == 0) length = cut(pending());
  while (length == 0 && fill()) length = cut(pending());
  if (length == 0) length = pending().size();  // the file's end, where the parser reports an open quote
  block.text = pending().substr(0, length);
  block.first_line = line_;
  skip(length);
  return length > 0;
}

void refuse_encoding(const std::string& where, std::string_view text) {
  throw InputError(fmt::format(
      "{}: {} is not UTF-8. Save the file as UTF-8, or name its encoding, as in data.encoding=windows-1252",
      where, in_quotes(text)));
}

}  // namespace ilsvm
