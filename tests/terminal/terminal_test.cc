// Arguments in, text out.
#include <gtest/gtest.h>

#include <cstdlib>

#include "cli/parser.h"
#include "cli/terminal/latex.h"
#include "cli/terminal/output.h"
#include "cli/terminal/units.h"

namespace deme::cli {
namespace {

TEST(Latex, TextStaysText) {
  EXPECT_EQ(LatexText(R"(a_b 5% $1 & #2 {x})"), R"(a\_b 5\% \$1 \& \#2 \{x\})");
  EXPECT_EQ(LatexText(R"(\a^^5c~)"),
            R"(\textbackslash{}a\textasciicircum{}\textasciicircum{}5c\textasciitilde{})");
  EXPECT_EQ(LatexText("<|>!`\""),
            R"(\textless{}\textbar{}\textgreater{}!\textasciigrave{}\texttt{\char34})");
  EXPECT_EQ(LatexText("[a]* --- '' é\n"), R"({[}a]{*} -\/-\/- '\/' é\textbackslash{}x0a)");
}

TEST(Latex, NumbersAreMathematics) {
  EXPECT_EQ(LatexTable({"name", "95%", "p", "d"}, {{"1e-05", "-1.5 to 2e+03", "3.1e-07", "-"}}, 1),
            R"(\begin{tabular}{lrrr}
\hline
name & 95\% & p & d \\
\hline
1e-05 & $-1.5$ to $2\times10^{3}$ & $3.1\times10^{-7}$ & -- \\
\hline
\end{tabular}
)");
}

TEST(Harmless, SpellsOutWhatCouldDriveATerminal) {
  EXPECT_EQ(Harmless("café 進化"), "café 進化");
  EXPECT_EQ(Harmless("\x1b[2J\r\n"), R"(\x1b[2J\x0d\x0a)");
  EXPECT_EQ(Harmless("\xc2\x9b \xc0\x9b \xff \xe2\x80"), R"(\xc2\x9b \xc0\x9b \xff \xe2\x80)");
  EXPECT_EQ(Harmless("\xe2\x80\xae"), R"(\xe2\x80\xae)");
  EXPECT_EQ(HarmlessLines("a\nb\a"), "a\nb\\x07");
}

TEST(TableText, LinesUpColumns) {
  setenv("NO_COLOR", "1", 1);
  EXPECT_EQ(TableText({"name", "n", "note"}, {{"café", "1,200", "a\tb"}, {"進化論", "7"}}),
            "name        n  note\n"
            "café    1,200  a\\x09b\n"
            "進化論      7\n");
}

TEST(Units, RoundWithoutOverflowingTheirField) {
  EXPECT_EQ(DurationText(0.0123), "12 ms");
  EXPECT_EQ(DurationText(0.9999), "1.0 s");
  EXPECT_EQ(DurationText(59.7), "1 min 00 s");
  EXPECT_EQ(DurationText(7500), "2 h 05 min");
  EXPECT_EQ(BytesText(999'600), "1.0 MB");
  EXPECT_EQ(CountText(-123'456), "-123,456");
  EXPECT_EQ(ParseDuration("1h 30min", "--x").value(), 5400);
  EXPECT_EQ(ParseDuration("2.5", "--x").value(), 2.5);
  for (const char* text : {"", "-1s", "nan", "inf", "soon"}) {
    EXPECT_FALSE(ParseDuration(text, "--x").ok()) << text;
  }
}

class Parser : public testing::Test {
 protected:
  std::string Parse(const std::vector<std::string>& arguments) {
    return MessageOf(ParseArguments(command_, arguments));
  }

  std::string file_;
  std::optional<int64_t> threads_;
  std::vector<std::string> settings_;
  bool json_ = false;
  Command command_ = {.options = {{"FILE", "", "", &file_, true},
                                  {"--threads", "N", "", &threads_, false, "DEME_TEST_THREADS"},
                                  {"--set", "KEY=VALUE", "", &settings_},
                                  {"--json", "", "", &json_}}};
};

TEST_F(Parser, TakesFlagsInAnyOrderAndLeavesValuesWhole) {
  EXPECT_EQ(Parse({"--set", "a=[1, 2]", "--json", "study.yaml", "--set=b=c,d"}), "");
  EXPECT_EQ(file_, "study.yaml");
  EXPECT_EQ(settings_, (std::vector<std::string>{"a=[1, 2]", "b=c,d"}));
  EXPECT_TRUE(json_);
  EXPECT_EQ(threads_, std::nullopt);
}

TEST_F(Parser, ReadsNumbersAsPeopleWriteThemAndFlagsBeatVariables) {
  setenv("DEME_TEST_THREADS", "3", 1);
  EXPECT_EQ(Parse({"f"}), "");
  EXPECT_EQ(threads_, 3);
  for (const char* ten : {"10", "010", "1e1", "1_0"}) {
    EXPECT_EQ(Parse({"f", "--threads", ten}), "");
    EXPECT_EQ(threads_, 10) << ten;
  }
  unsetenv("DEME_TEST_THREADS");
}

TEST_F(Parser, RefusesATypedFlagThatHasNoEffect) {
  command_.provisos = {{{"--threads"}, [this] { return !json_; }, "with --json"}};
  setenv("DEME_TEST_THREADS", "3", 1);
  EXPECT_EQ(Parse({"f", "--threads", "2"}), "");
  EXPECT_EQ(Parse({"f", "--json"}), "");
  EXPECT_EQ(Parse({"f", "--threads", "2", "--json"}), "--threads has no effect with --json");
  unsetenv("DEME_TEST_THREADS");
}

TEST_F(Parser, NamesWhatIsWrong) {
  EXPECT_EQ(Parse({}), "FILE is missing");
  EXPECT_EQ(Parse({"f", "g"}), "\"g\" is one argument too many");
  EXPECT_EQ(Parse({"f", "--threads", "1.5"}), "--threads: \"1.5\" is not a whole number");
  EXPECT_EQ(Parse({"f", "--thread=2"}), "there is no option --thread; did you mean --threads?");
  EXPECT_NE(Parse({"f", "--threads"}), "");
}

}  // namespace
}  // namespace deme::cli
