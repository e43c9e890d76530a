#include "io/store/csv_writer.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "ilsvm/value.hpp"
#include "numeric/parallel.hpp"

namespace ilsvm {
namespace {

bool looks_like_formula(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos ||
      std::string_view("=+-@").find(cell[first]) == std::string_view::npos) {
    return false;
  }
  return cell.find_first_not_of("+-") != std::string_view::npos && !Value(cell).as_number();
}

template <class Real>
void append_shortest(std::string& text, Real number) {
  if (!std::isfinite(number)) return;
  std::array<char, 32> digits;
  // Whole numbers such as 100000 would otherwise come out as 1e+05.
  const bool whole = std::abs(number) < 1e15 && number == std::floor(number);
  char* const end = whole ? std::to_chars(digits.begin(), digits.end(), static_cast<long long>(number)).ptr
                          : std::to_chars(digits.begin(), digits.end(), number).ptr;
  text.append(digits.data(), end);
}

}  // namespace

void CsvWriter::start_cell() {
  if (cells_in_row_++ > 0) text_ += ',';
}

CsvWriter& CsvWriter::text(std::string_view cell) {
  start_cell();
  // Semicolons and tabs separate cells in some spreadsheets.
  const bool quoted = cell.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  if (quoted) text_ += '"';
  if (!verbatim_ && looks_like_formula(cell)) text_ += '\'';
  for (const char letter : cell) text_.append(letter == '"' ? 2 : 1, letter);
  if (quoted) text_ += '"';
  return *this;
}

CsvWriter& CsvWriter::number(double cell) {
  start_cell();
  append_shortest(text_, cell);
  return *this;
}

CsvWriter& CsvWriter::number(float cell) {
  start_cell();
  append_shortest(text_, cell);
  return *this;
}

void CsvWriter::end_row() {
  // Readers skip empty lines, which would lose a row of one empty cell.
  if (cells_in_row_ == 1 && (text_.empty() || text_.back() == '\n')) text_ += "\"\"";
  text_ += '\n';
  cells_in_row_ = 0;
}

std::vector<std::string> csv_rows(Index rows, const std::function<void(CsvWriter&, Index)>& write) {
  constexpr Index kPieceRows = 256;
  std::vector<std::string> pieces(block_count(rows, kPieceRows));
  parallel_blocks(rows, kPieceRows, [&](Range piece) {
    CsvWriter csv;
    for (Index i = piece.begin; i < piece.end; ++i) {
      write(csv, i);
      csv.end_row();
    }
    pieces[piece.begin / kPieceRows] = csv.take();
  });
  return pieces;
}

}  // namespace ilsvm
