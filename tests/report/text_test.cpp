#include "report/text.hpp"

#include "report/plot/scale.hpp"
#include "report/table.hpp"
#include "support/catch.hpp"

namespace ilsvm::report {

TEST_CASE("users' text stays text in every kind of table") {
  const Table table{{"Class", "F1"}, {{{"<b>x</b>"}, {"0.5 ± 0.1", true}}, {{"[a|b]_$&\\\n*"}, {"1"}}}};
  CHECK_THAT(to_html(table), ContainsSubstring("<td class=\"text\">&lt;b&gt;x&lt;/b&gt;</td>"));
  CHECK_THAT(to_html(table), ContainsSubstring("<td><strong>0.5 ± 0.1</strong></td>"));
  CHECK_THAT(to_markdown(table), ContainsSubstring("| &lt;b&gt;x&lt;/b&gt; "));
  CHECK_THAT(to_markdown(table), ContainsSubstring(R"(| \[a\|b\]\_&#36;&amp;\\ \* |)"));
  CHECK(to_latex(table) == R"(\begin{tabular}{lr}
\hline
Class & F1 \\
\hline
\textless{}b\textgreater{}x\textless{}/b\textgreater{} & \textbf{0.5 $\pm$ 0.1} \\
{[}a\textbar{}b]\_\$\&\textbackslash{} {*} & 1 \\
\hline
\end{tabular}
)");
  CHECK(escape_markup("\"'\x1b") == "&quot;&#39; ");
}

TEST_CASE("columns line up by characters, not bytes") {
  const Table table{{"Name", "N"}, {{{"é"}, {"1 ± 2"}}}};
  CHECK(to_text(table) == "Name       N\né      1 ± 2\n");
  CHECK(to_markdown(table) == "| Name |     N |\n| ---- | ----: |\n| é    | 1 ± 2 |\n");
}

TEST_CASE("long names are cut between characters, and keep their ends") {
  CHECK(shorten("short", 5) == "short");
  CHECK(shorten("éééééééééé12", 6) == "ééé…12");
}

TEST_CASE("a file's stem cannot leave its folder, hide or look like an option") {
  CHECK(file_stem("model.C = 1e-3, seed = 0") == "model.C-1e-3-seed-0");
  CHECK(file_stem("../../-x/y.") == "x-y");
  CHECK(file_stem("日本") == "unnamed");
  CHECK(file_stem(std::string(1000, 'a')).size() < 100);
}

TEST_CASE("numbers keep about four digits") {
  CHECK(format_number(0.87519) == "0.8752");
  CHECK(format_number(12.3456) == "12.35");
  CHECK(format_number(-54321.4) == "-54321");
  CHECK(format_number(1.5e-12) == "1.5e-12");
  CHECK(format_number(kNoValue) == "–");
  CHECK(format_estimate(0.5, 0.00004) == "0.5000 ± 0.0000");
  CHECK(format_estimate(0.5, kNoValue) == "0.5000");
  CHECK(format_count(60000, "row") == "60,000 rows");
  CHECK(format_count(2, "class") == "2 classes");
}

}  // namespace ilsvm::report
