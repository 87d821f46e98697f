#include "cli/terminal/latex.h"

#include <string_view>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "cli/terminal/output.h"

namespace deme::cli {
namespace {

std::string LatexNumber(const std::string& number) {
  if (number == "-") return "--";
  const size_t mark = number.find('e');
  int exponent = 0;
  if (mark == std::string::npos || !absl::SimpleAtoi(number.substr(mark + 1), &exponent)) {
    return absl::StrCat("$", absl::StrReplaceAll(number, {{"inf", "\\infty"}}), "$");
  }
  return absl::StrCat("$", number.substr(0, mark), "\\times10^{", exponent, "}$");
}

std::string LatexNumbers(const std::string& cell) {
  std::vector<std::string> ends = absl::StrSplit(cell, " to ");
  for (std::string& end : ends) end = LatexNumber(end);
  return absl::StrJoin(ends, " to ");
}

std::string LatexRow(std::vector<std::string> cells, size_t text_columns) {
  for (size_t i = 0; i < cells.size(); ++i) {
    cells[i] = i < text_columns ? LatexText(cells[i]) : LatexNumbers(cells[i]);
  }
  return absl::StrJoin(cells, " & ") + " \\\\\n";
}

}  // namespace

std::string LatexText(const std::string& text) {
  // The line break before a row would take a bracket or a star for its own.
  const std::string escaped = absl::StrReplaceAll(Harmless(text), {{"\\", "\\textbackslash{}"},
                                                                   {"{", "\\{"},
                                                                   {"}", "\\}"},
                                                                   {"$", "\\$"},
                                                                   {"&", "\\&"},
                                                                   {"#", "\\#"},
                                                                   {"%", "\\%"},
                                                                   {"_", "\\_"},
                                                                   {"^", "\\textasciicircum{}"},
                                                                   {"~", "\\textasciitilde{}"},
                                                                   {"<", "\\textless{}"},
                                                                   {">", "\\textgreater{}"},
                                                                   {"|", "\\textbar{}"},
                                                                   {"`", "\\textasciigrave{}"},
                                                                   {"\"", "\\texttt{\\char34}"},
                                                                   {"[", "{[}"},
                                                                   {"*", "{*}"}});
  // Two of these in a row would become one dash or quotation mark.
  constexpr std::string_view kJoining = "-',";
  std::string latex;
  for (const char letter : escaped) {
    if (latex.ends_with(letter) && kJoining.find(letter) != std::string_view::npos) latex += "\\/";
    latex += letter;
  }
  return latex;
}

std::string LatexTable(const std::vector<std::string>& header,
                       const std::vector<std::vector<std::string>>& rows, size_t text_columns) {
  std::string table = absl::StrCat("\\begin{tabular}{", std::string(text_columns, 'l'),
                                   std::string(header.size() - text_columns, 'r'), "}\n\\hline\n",
                                   LatexRow(header, header.size()), "\\hline\n");
  for (const std::vector<std::string>& row : rows) table += LatexRow(row, text_columns);
  return table + "\\hline\n\\end{tabular}\n";
}

}  // namespace deme::cli
