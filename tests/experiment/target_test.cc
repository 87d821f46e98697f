#include "absl/strings/str_format.h"
#include "absl/time/civil_time.h"
#include "core/base/number_text.h"
#include "core/experiment/extension.h"
#include "core/experiment/target_keys.h"
#include "core/math/random.h"
#include "core/model/registry.h"
#include "core/model/target_course.h"
#include "tests/experiment/reading.h"

namespace deme::testing {
namespace {

constexpr char kWithTarget[] = "program: {command: [model]}\ntarget: seen.csv\n";

// Each observation as "TIME SERIES VALUE", in the model's time.
std::string Observations(const std::string& table, const std::string& keys = "") {
  const Design design = Read(kWithTarget + keys, {{"seen.csv", table}});
  const v1::Target& target = design.experiment().target();
  std::string text;
  for (int row = 0; row < RowsOf(target); ++row) {
    for (const v1::Target::Series& series : target.series()) {
      if (std::isnan(series.values(row))) continue;
      absl::StrAppend(&text, text.empty() ? "" : ", ", NumberText(ModelTimeOf(target, row)), " ",
                      BareName(series.name()), " ", NumberText(series.values(row)));
    }
  }
  return text;
}

std::string TableRefusal(const std::string& table, const std::string& keys = "") {
  return Refusal(kWithTarget + keys, {{"seen.csv", table}});
}

TEST(TargetTable, LayoutsAsTheyArePublishedReadAlike) {
  for (const char* table : {
           "day,x\n0,1.5\n3,2\n",
           "x;Time (h)\n2;3\n1,5;0\n",
           "  day    x\n    0  1.5\n    3 \t 2  \n",
           "time [d]  x (mg)\n0 1.5\n3 2\n",
           "time,x\ndays,mg/l\n0,1.5\n3,2\n",
           "time x\n(d) (mg)\n---- ---\n0 1.5\n3 2\n",
           "Counts per day\nx day note\n1.5 0 a\n2 3 b\n",
           "Year,2020\nSite,North pond\n\nday,x\n0,1.5\n3,2\n\nSource: Smith 2004\n",
           "# Each day at noon\n# day x\n0 1.5\n# 1 99\n3 2\n",
           "# day,x\n0,1.5\n3,2\n",
           "#id,day,x\n#1,0,1.5\n#2,3,2\n",
           "rownames,time,x\n1,0,1.5\n2,3,2\n",
           "\"time\" \"x\"\n\"1\" 0 1.5\n\"2\" 3 2\n",
           "time,x\nfirst,0,1.5\nsecond,3,2\n",
           ",x\n0,1.5\n3,2\n",
           "day,x\n0,1.5\n1,-\n2,NULL\nday,x\n3,2\n",
           "day,x\nd,mg\n0,1.5\nNA,NA\n\nDay,X\nd,mg\n3,2\nSource,Smith\n",
           "day,x\n0,1.5\nMoved north\n3,2\n",
           "| day | x |\n| --- | --- |\n| 0 | 1.5 |\n| 3 | 2 |\n",
           "sampled,x\n2020-02-27,1.5\n2020-03-01,2\n",
           "year,month,day,x\n2020,2,27,1.5\n2020,3,1,2\n",
           "date,year,month,x\n2020-02-27,2020,2,1.5\n2020-03-01,2020,3,2\n",
           "Date Time x\n2020-02-27 09:00 1.5\n2020-03-01 09:00 2\n",
       }) {
    SCOPED_TRACE(table);
    EXPECT_EQ(Observations(table), "0 x 1.5, 3 x 2");
  }
}

TEST(TargetTable, DatesInAnyClearSpellingCountDays) {
  for (const auto& [first, second] : std::vector<std::pair<const char*, const char*>>{
           {"2020/2/27", "2020/3/1"},
           {"20200227", "20200301"},
           {"27.02.2020", "01.03.2020"},
           {"27/02/2020", "01/03/2020"},
           {"2/27/20", "3/1/20"},
           {"27-Feb-20", "1 March 2020"},
           {"\"February 27th, 2020\"", "\"Sun, 1 Mar 2020\""},
           {"27FEB2020", "2020-03-01T00:00:00.000Z"},
           {"2020-02-27 1:30 PM", "2020-03-01 13:30:00 UTC"},
           {"2020-02-27T12:00+01:00", "2020-03-01T06:00-05:00"},
           {"30-Dec-99", "02-Jan-00"},
           {"1858-11-29", "1858-12-02"}}) {
    SCOPED_TRACE(first);
    EXPECT_EQ(Observations(absl::StrCat("date,x\n", first, ",1\n", second, ",2\n")),
              "0 x 1, 3 x 2");
  }
  EXPECT_EQ(Observations("month,x\n2020-02,1\nMar 2020,2\n2020Q2,3\n"), "0 x 1, 29 x 2, 60 x 3");
  EXPECT_EQ(Observations("year,quarter,x\n2021,1,1\n2021,2,2\n"), "0 x 1, 90 x 2");
  EXPECT_EQ(Observations("t,x\n2020-01-02T06:00+09:00,1\n", "target_start: 2020-01-01"),
            "1.25 x 1");
}

TEST(TargetTable, APeriodStandsForItsFirstDay) {
  EXPECT_EQ(Observations("t,x\nQ1 2020,1\n2020M02,2\n2020-Q2,3\n"), "0 x 1, 31 x 2, 91 x 3");
  EXPECT_EQ(Observations("t,x\n2020-W01,1\n2020W53,2\n2021-W01,3\n", "target_start: 2019-12-30"),
            "0 x 1, 364 x 2, 371 x 3");
  EXPECT_EQ(Observations("t,x\n2000/01,1\n2000/02,2\n"), "0 x 1, 31 x 2");
}

TEST(TargetTable, AStartWithAZoneIsAnInstant) {
  const std::string start = "target_start: 2020-06-01T00:00+06:00\n";
  EXPECT_EQ(Observations("t,x\n2020-06-01T00:00Z,1\n", start), "0.25 x 1");
  EXPECT_EQ(Observations("t,x\n2020-06-01T00:00-06:00,1\n", start + "target_columns: {time: t}"),
            "0.5 x 1");
  EXPECT_EQ(Observations("t (UTC),x\n2020-06-01,1\n", start), "0.25 x 1");
  EXPECT_EQ(Observations("t,x\n2020-06-02,1\n", start), "1 x 1");
}

TEST(TargetTable, RowNumbersAreTimesOnlyWithoutARival) {
  const std::string table = ",Age,x\n0,0,64\n1,2,16\n";
  EXPECT_THAT(TableRefusal(table, "target_columns: {x: x}"),
              HasSubstr("`target_columns: {time: Age}`"));
  EXPECT_EQ(Observations(table, "target_columns: {x: x, time: Age}"), "0 x 64, 2 x 16");
  EXPECT_EQ(Observations(table, "target_columns: {x: x, time: 1}"), "0 x 64, 1 x 16");
  EXPECT_EQ(Observations(",site,x\n0,a,64\n1,b,16\n", "target_columns: {x: x}"), "0 x 64, 1 x 16");
}

TEST(TargetTable, RandomDatesAreAsFarApartAsTheCalendarSays) {
  Random random({}, 0);
  const absl::CivilDay start(1890, 1, 13);
  std::string table = "date,x\n13/1/1890,0\n";
  for (int i = 0; i < 300; ++i) {
    const uint32_t days = random.Below(60'000);
    const absl::CivilDay day = start + days;
    absl::StrAppendFormat(&table, "%d/%d/%d,%d\n", day.day(), day.month(), day.year(), days);
  }
  const v1::Target target = Read(kWithTarget, {{"seen.csv", table}}).experiment().target();
  ASSERT_EQ(RowsOf(target), 301);
  for (int row = 0; row < 301; ++row)
    EXPECT_EQ(ModelTimeOf(target, row), target.series(0).values(row));
}

TEST(TargetTable, KeysPickColumnsGapsAndTheStart) {
  const std::string table = "Site,Age,Hare (k),Lynx\na,1901,-9999.0,4\nb,1900.5,30,ND\n";
  const std::string keys = "target_start: 1900\ntarget_missing: [-9999, ND]\n";
  EXPECT_EQ(Observations(table, keys + "target_columns: {time: age, hares: Hare, cats: 4}"),
            "0.5 hares 30, 1 cats 4");
  EXPECT_EQ(Observations("0 5 6\n2 7 8\n", "target_columns: {time: 1, x: 3, y: 3}"),
            "0 x 6, 0 y 6, 2 x 8, 2 y 8");
  EXPECT_EQ(Observations("step,time,x\n1,0.5,2\n", "target_columns: {time: time}"), "0.5 x 2");
  EXPECT_THAT(Canonical(kWithTarget + keys + "target_columns: {time: Age, cats: Lynx}",
                        {{"seen.csv", table}}),
              ::testing::Not(HasSubstr("Site")));
}

TEST(TargetTable, WhatIsUnclearIsRefusedWithItsRemedy) {
  for (const auto& [table, keys, message] :
       std::vector<std::tuple<const char*, const char*, const char*>>{
           {"date,x\n01/01/2020,1\n01/02/2020,2\n", "",
            "seen.csv:3: date: `01/02/2020` can be read"},
           {"date,x\n13/01/2020,1\n01/13/2020,2\n", "", "`01/13/2020` has another order"},
           {"date,x\n2021-02-28,1\n2021-02-29,2\n", "", "`2021-02-29` is not a date"},
           {"day,x\n0,1\n\nday,y\n0,2\n", "", "seen.csv:4: a second table starts here"},
           {"day,x\n0,1\nhour,x\n0,2\n", "", "seen.csv:3: a second table starts here"},
           {"t,x\n2000/01,1\n2001/02,2\n", "", "`2000/01` could be a month or a season"},
           {"t,x\n30-Dec-68,1\n01-Jan-69,2\n", "", "`30-Dec-68` could be in either of two"},
           {"t,x\n2021-W52,1\n2021-W53,2\n", "", "`2021-W53` is not a date"},
           {"year,week,x\n2020,1,5\n", "", "`year` and `week` could each hold the times"},
           {"age,x\n1,5\n", "", "`target_columns: {time: age}`"},
           {"\"\",x\n1,5\n2,6\n", "", "numbered from 1"},
           {"day,site,x\n1,north,5\n", "", "site: expected a number, but found `north`; list it"},
           {"day x y\n1 2 3\n2 4\n", "", "seen.csv:3: the row has fewer cells"},
           {"day,x\n#REF!,5\n1,2\n", "", "found `#REF!`"},
           {"day,x\n,5\n", "", "give the row a time"},
           {"day,Hare\n1,5\n", "target_columns: {x: Hares}", "did you mean `Hare`?"},
           {"day,x\n1,5\n", "target_start: 2020-01-01", "target_start: expected a number"},
           {"date,x\n2020-01-01,5\n", "target_start: 3", "target_start: `3` is not a date"},
           {"day,x\n1,-1\n", "target_missing: -1", "has no values"},
           {"day,x\n1,5\n", "target_missing: -99,9", "expected a list such as"}}) {
    EXPECT_THAT(TableRefusal(table, keys), HasSubstr(message));
  }
  EXPECT_THAT(Refusal("ecosystem: {}\ntarget_start: 1"), HasSubstr("no effect without `target`"));
  std::string large = "day,x\n";
  for (int i = 0; i <= 100'000; ++i) large += "1,1\n";
  EXPECT_THAT(TableRefusal(large), HasSubstr("more than 100000 values"));
}

TEST(TargetTable, AJobWithStepsGoesOnFromItsFile) {
  const v1::Experiment stored =
      Read("program: {command: [model]}\ntarget: {steps: [1, 2], series: {x: [5, null]}}")
          .experiment();
  for (const bool is_same : {true, false}) {
    v1::Experiment wanted =
        Read(kWithTarget, {{"seen.csv", is_same ? "day,x\n1,5\n2,\n" : "day,x\n1,5\n2,6\n"}})
            .experiment();
    input::KeepStoredTarget(stored, wanted);
    EXPECT_EQ(CheckContinues(stored, wanted).ok(), is_same);
  }
}

TEST(TargetError, DoesNotDependOnWhereStretchesEnd) {
  const Design design = Read("ecosystem: {days: 6}\ntarget: seen.csv",
                             {{"seen.csv", "t,seeker\n0,3\n0.5,9\n1,20\n1,22\n2.25,30\n6,1\n"}});
  const auto error_by = [&](int64_t stride) {
    v1::Task task;
    v1::BlockTask& block = *task.mutable_block();
    *block.mutable_model() = *design.Settings(0);
    block.mutable_block()->set_runs(2);
    Watch watch;
    v1::Stretch stretch;
    while (block.first_step() < 7) {
      block.set_end_step(std::min<int64_t>(block.first_step() + stride, 7));
      stretch = Execute(task, watch)->stretch();
      block.set_first_step(stretch.end_step());
      *block.mutable_states() = stretch.states();
    }
    return stretch.target_errors(1);
  };
  EXPECT_GT(error_by(7), 0);
  for (const int stride : {1, 2, 3}) EXPECT_EQ(error_by(stride), error_by(7));
}

}  // namespace
}  // namespace deme::testing
