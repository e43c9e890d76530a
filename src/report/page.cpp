#include "report/page.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <ranges>

#include "io/store/files.hpp"
#include "report/plot/frame.hpp"
#include "report/style.hpp"
#include "report/text.hpp"

namespace ilsvm::report {
namespace {

constexpr double kPixelsPerCharacter = 7;
constexpr Index kMostRowsInView = 40;

constexpr std::string_view kDocument = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{}</title>
<style>{}</style>
</head>
<body>
<nav><div>{}</div></nav>
<main>
{}</main>
</body>
</html>
)";

std::string figure_html(const Caption& caption, double width, std::string_view body, std::string_view files) {
  const char* share = width <= kThirdWidth ? "third" : width <= kHalfWidth ? "half" : "whole";
  return fmt::format(
      "<figure class=\"{}\"><figcaption><h3>{}</h3><p>{}</p></figcaption>\n{}<code>{}</code></figure>\n",
      share, escape_markup(caption.title), escape_markup(caption.explanation), body, files);
}

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const auto line : std::views::split(text, '\n')) lines.emplace_back(line.begin(), line.end());
  return lines;
}

}  // namespace

Page::Page(std::string title, std::string_view subtitle) : title_(std::move(title)), sections_(1) {
  add(fmt::format("<header><h1>{}</h1><p class=\"subtitle\">{}</p></header>\n", escape_markup(title_),
                  escape_markup(subtitle)));
}

void Page::section(std::string title) { sections_.push_back({std::move(title), {}}); }

void Page::facts(const std::vector<Fact>& facts) {
  add("<dl>");
  for (const Fact& fact : facts) {
    add(fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", escape_markup(fact.label),
                    escape_markup(fact.value)));
  }
  add("</dl>\n");
}

void Page::paragraphs(std::string_view text) {
  if (text.empty()) return;
  add("<div class=\"prose\"><p>");
  for (const std::string& line : split_lines(text)) add(line.empty() ? "</p><p>" : escape_markup(line) + " ");
  add("</p></div>\n");
}

void Page::notice(std::string_view text) { add("<p class=\"notice\">" + escape_markup(text) + "</p>\n"); }

void Page::figure(const Caption& caption, const Svg& drawing) {
  const std::string path = claim_path("plots", caption, ".svg") + ".svg";
  files_[path] = drawing.document();
  add(figure_html(caption, drawing.width(), files_[path], path));
}

void Page::table(const Caption& caption, const Table& table) {
  const std::string path = claim_path("tables", caption, ".md");
  const std::string& markdown = files_[path + ".md"] = to_markdown(table);
  files_[path + ".tex"] = to_latex(table);
  const auto characters = static_cast<double>(count_characters(markdown.substr(0, markdown.find('\n'))));
  const double width = std::max(kHalfWidth, kPixelsPerCharacter * characters);
  const bool scrolls = std::ssize(table.rows) > kMostRowsInView;
  const std::string cue =
      scrolls ? " Scroll for all " + format_count(std::ssize(table.rows), "row") + "." : "";
  add(figure_html({caption.title, caption.explanation + cue}, width,
                  fmt::format("<div class=\"rows{}\">{}</div>", scrolls ? " many" : "", to_html(table)),
                  path + ".md, .tex"));
}

void Page::listing(std::string_view title, std::string_view text) {
  add("<details><summary>" + escape_markup(title) + "</summary><pre>");
  for (const std::string& line : split_lines(text)) add(escape_markup(line) + "\n");
  add("</pre></details>\n");
}

std::string Page::claim_path(std::string_view folder, const Caption& caption,
                             std::string_view extension) const {
  const std::string stem = boost::to_lower_copy(file_stem(caption.title), std::locale::classic());
  std::string path = fmt::format("{}/{}", folder, stem);
  for (int copy = 2; files_.contains(path + std::string(extension)); ++copy) {
    path = fmt::format("{}/{}-{}", folder, stem, copy);
  }
  return path;
}

std::string Page::html() const {
  std::string links = "<a href=\"#\">ilsvm</a>";
  std::string body;
  for (std::size_t i = 0; i < sections_.size(); ++i) {
    if (sections_[i].html.empty()) continue;
    const std::string title = escape_markup(sections_[i].title);
    if (i > 0) links += fmt::format("<a href=\"#section-{}\">{}</a>", i, title);
    body += fmt::format("<section id=\"section-{}\">{}\n{}</section>\n", i,
                        i > 0 ? "<h2>" + title + "</h2>" : "", sections_[i].html);
  }
  return fmt::format(kDocument, escape_markup(title_), kStyleSheet, links, body);
}

void Page::write(const std::filesystem::path& folder) const {
  make_folder(folder / "plots");
  make_folder(folder / "tables");
  for (const auto& [path, contents] : files_) write_file(folder / path, contents);
  write_file(folder / "report.html", html());
}

}  // namespace ilsvm::report
