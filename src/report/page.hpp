#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "report/plot/svg.hpp"
#include "report/table.hpp"

namespace ilsvm::report {

/// A headline figure.
struct Fact {
  std::string label;
  std::string value;
};

/// What a figure or table shows. The title also names its files.
struct Caption {
  std::string title;
  std::string explanation = {};
};

/// One HTML page that needs no other file, no network and no script. All text given to it is plain.
class Page {
 public:
  Page(std::string title, std::string_view subtitle);

  /// Starts a section. One that stays empty is left out.
  void section(std::string title);
  void facts(const std::vector<Fact>& facts);
  /// A blank line starts a new paragraph.
  void paragraphs(std::string_view text);
  /// Something that the reader must not miss.
  void notice(std::string_view text);
  void figure(const Caption& caption, const Svg& drawing);
  void table(const Caption& caption, const Table& table);
  /// Preformatted text, folded away under its title.
  void listing(std::string_view title, std::string_view text);
  /// A further file to write beside the page.
  void attach(const std::string& name, std::string contents) { files_[name] = std::move(contents); }

  std::string html() const;
  /// Writes report.html, each figure to plots/ and each table to tables/, in a folder that has none of them.
  void write(const std::filesystem::path& folder) const;

 private:
  struct Section {
    std::string title;
    std::string html;
  };

  /// A path, without its extension, that no other figure or table of this page has.
  std::string claim_path(std::string_view folder, const Caption& caption, std::string_view extension) const;
  void add(std::string_view html) { sections_.back().html += html; }

  std::string title_;
  std::vector<Section> sections_;
  std::map<std::string, std::string> files_;
};

}  // namespace ilsvm::report
