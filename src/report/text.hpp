#pragma once

#include <string>
#include <string_view>

#include "ilsvm/matrix.hpp"

namespace ilsvm::report {

// Each makes any UTF-8 text appear as itself, on one line.
std::string escape_controls(std::string_view text);
/// For HTML and SVG, in elements and in quoted attributes.
std::string escape_markup(std::string_view text);
std::string escape_markdown(std::string_view text);
std::string escape_latex(std::string_view text);

Index count_characters(std::string_view text);
/// At most `most` characters. The middle is left out, since names in a series often differ at the end.
std::string shorten(std::string_view text, Index most);
/// A short name that is safe on any file system and in any shell.
std::string file_stem(std::string_view text);

/// Four decimals below 1 and four digits above, so that a column lines up. NaN becomes a dash.
std::string format_number(double value);
/// Such as "0.8752 ± 0.0040". A NaN deviation is left out.
std::string format_estimate(double mean, double deviation);
/// Such as "1 run" or "60,000 rows".
std::string format_count(Index count, std::string_view noun);

}  // namespace ilsvm::report
