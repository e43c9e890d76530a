#pragma once

#include <string>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm::report {

struct TableCell {
  TableCell(std::string contents = {}, bool is_strong = false)
      : text(std::move(contents)), strong(is_strong) {}

  std::string text;
  bool strong;
};

/// Every row is as long as the header. All text is plain, and is escaped when written.
struct Table {
  std::vector<std::string> header;
  std::vector<std::vector<TableCell>> rows;
  Index text_columns = 1;  ///< these come first and are set to the left; numbers follow, set to the right
};

std::string to_html(const Table& table);
/// In aligned columns, for a terminal.
std::string to_text(const Table& table);
std::string to_markdown(const Table& table);
/// A tabular environment that needs no package.
std::string to_latex(const Table& table);

}  // namespace ilsvm::report
