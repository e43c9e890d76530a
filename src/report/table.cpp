#include "report/table.hpp"

#include <fmt/format.h>

#include "report/text.hpp"

namespace ilsvm::report {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

struct Notation {
  std::string (*escape)(std::string_view);
  std::string_view strong_begin;
  std::string_view strong_end;
};

/// The header, then the rows.
TextRows spell(const Table& table, const Notation& notation) {
  TextRows rows(1);
  for (const std::string& name : table.header) rows[0].push_back(notation.escape(name));
  for (const auto& cells : table.rows) {
    auto& row = rows.emplace_back();
    for (const TableCell& cell : cells) {
      const std::string text = notation.escape(cell.text);
      row.push_back(cell.strong ? fmt::format("{}{}{}", notation.strong_begin, text, notation.strong_end)
                                : text);
    }
  }
  return rows;
}

std::vector<Index> column_widths(const TextRows& rows) {
  constexpr Index kWidestPadding = 48;
  std::vector<Index> widths(rows[0].size(), 3);
  for (const auto& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) {
      widths[j] = std::max(widths[j], std::min(count_characters(row[j]), kWidestPadding));
    }
  }
  return widths;
}

/// Names stay on one line, and sentences may wrap.
const char* text_class(std::string_view text) {
  return text.size() > 32 ? " class=\"words\"" : " class=\"text\"";
}

void pad(TextRows& rows, Index text_columns) {
  const std::vector<Index> widths = column_widths(rows);
  for (auto& row : rows) {
    for (Index j = 0; j < std::ssize(row); ++j) {
      row[j].insert(j < text_columns ? row[j].size() : 0,
                    std::max<Index>(0, widths[j] - count_characters(row[j])), ' ');
    }
  }
}

}  // namespace

std::string to_html(const Table& table) {
  const TextRows rows = spell(table, {escape_markup, "<strong>", "</strong>"});
  std::string html = "<table><thead>";
  for (Index i = 0; i < std::ssize(rows); ++i) {
    html += "<tr>";
    for (Index j = 0; j < std::ssize(rows[i]); ++j) {
      html += fmt::format("<{0}{1}>{2}</{0}>", i == 0 ? "th" : "td",
                          j < table.text_columns ? text_class(rows[i][j]) : "", rows[i][j]);
    }
    html += i == 0 ? "</tr></thead><tbody>\n" : "</tr>\n";
  }
  return html + "</tbody></table>";
}

std::string to_text(const Table& table) {
  TextRows rows = spell(table, {escape_controls, "", ""});
  pad(rows, table.text_columns);
  std::string text;
  for (const auto& row : rows) text += fmt::format("{}\n", fmt::join(row, "   "));
  return text;
}

std::string to_markdown(const Table& table) {
  TextRows rows = spell(table, {escape_markdown, "**", "**"});
  pad(rows, table.text_columns);
  std::vector<std::string> rule;
  for (const std::string& name : rows[0]) {
    rule.push_back(std::string(count_characters(name) - 1, '-') +
                   (std::ssize(rule) < table.text_columns ? '-' : ':'));
  }
  rows.insert(rows.begin() + 1, rule);
  std::string markdown;
  for (const auto& row : rows) markdown += fmt::format("| {} |\n", fmt::join(row, " | "));
  return markdown;
}

std::string to_latex(const Table& table) {
  const TextRows rows = spell(table, {escape_latex, "\\textbf{", "}"});
  std::string alignment(table.text_columns, 'l');
  alignment.resize(table.header.size(), 'r');
  std::string latex = "\\begin{tabular}{" + alignment + "}\n\\hline\n";
  for (Index i = 0; i < std::ssize(rows); ++i) {
    for (Index j = 0; j < std::ssize(rows[i]); ++j) latex += (j == 0 ? "" : " & ") + rows[i][j];
    latex += i == 0 ? " \\\\\n\\hline\n" : " \\\\\n";
  }
  return latex + "\\hline\n\\end{tabular}\n";
}

}  // namespace ilsvm::report
