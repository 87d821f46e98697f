#include <zip.h>

#include <bit>
#include <cmath>

#include "absl/strings/str_replace.h"
#include "core/math/random.h"
#include "core/models/creatures/files/creature_file.h"
#include "tests/experiment/reading.h"

namespace deme::testing {
namespace {

// Three columns and two rows.
const std::string kCells = {3, 1, 4, 2, 0, 2};

v1::Creature SmallCreature() {
  v1::Creature creature;
  creature.set_physics_version(1);
  creature.mutable_body()->set_width(3);
  creature.mutable_body()->set_height(2);
  creature.mutable_body()->set_cells(kCells);
  creature.set_inputs(10);
  creature.set_hidden_units(2);
  for (int i = 0; i < 2 * 11 + 6 * 3; ++i) creature.add_weights(0.5F);
  creature.set_fitness(1.1F);
  return creature;
}

TEST(CreatureFile, KeepsEveryBitOfEveryFloat) {
  Random random({1, 0}, 0);
  v1::Creature creature = SmallCreature();
  for (int trial = 0; trial < 200; ++trial) {
    for (float& weight : *creature.mutable_weights()) {
      weight = std::bit_cast<float>(random.Bits());
      if (!std::isfinite(weight)) weight = 1;
    }
    creature.set_weights(0, -0.0F);
    creature.set_weights(1, std::numeric_limits<float>::denorm_min());
    creature.set_weights(2, std::numeric_limits<float>::max());
    const absl::StatusOr<v1::Creature> again = ReadCreature(CreatureJson(creature), "c.json");
    ASSERT_TRUE(again.ok()) << again.status();
    ASSERT_EQ(again->SerializeAsString(), creature.SerializeAsString());
  }
}

TEST(CreatureFile, ReadsAsPeopleSaveIt) {
  const std::string json = CreatureJson(SmallCreature());
  EXPECT_THAT(json, HasSubstr("\"body\": [\n    [3, 1, 4],\n    [2, 0, 2]\n  ]"));
  for (const std::string& text : {Utf16(json, true), "\ufeff" + json,
                                  absl::StrReplaceAll(json, {{"\n", "\r\n"},
                                                             {"  ", "\t"},
                                                             {"0.5", "\"5e-1\""},
                                                             {"body", "Body"},
                                                             {"[3,", "[3.0,"}})}) {
    EXPECT_EQ(CreatureJson(*ReadCreature(text, "c.json")), json);
  }
}

TEST(CreatureFile, RefusesWithLineAndCause) {
  const auto refusal = [](const char* from, const char* to) {
    return MessageOf(
        ReadCreature(absl::StrReplaceAll(CreatureJson(SmallCreature()), {{from, to}}), "c.json")
            .status());
  };
  EXPECT_THAT(refusal("\"format_version\": 1", "\"format_version\": 99, \"new\": 1"),
              StartsWith("c.json:2: format_version: version 99 needs a newer deme"));
  EXPECT_THAT(refusal("\"physics_version\": 1", "\"physics_version\": 9"),
              StartsWith("c.json:3: physics_version: version 9"));
  EXPECT_THAT(refusal("\"physics_version\": 1,", ""),
              StartsWith("c.json:1: physics_version: missing"));
  EXPECT_THAT(refusal("[3, 1, 4]", "[3, 0, 4]"),
              StartsWith("c.json:5: body: the body's cells are not all joined"));
  EXPECT_THAT(refusal("[3, 1, 4]", "[3, 5, 4]"),
              StartsWith("c.json:5: body: row 1, column 2 has 5"));
  EXPECT_THAT(refusal("[2, 0, 2]", "[2, 0]"), StartsWith("c.json:7: body: row 2 has 2 cells"));
  EXPECT_THAT(refusal("\"inputs\": 10", "\"inputs\": 8"),
              HasSubstr("a list of 36 weights, but found 40"));
  EXPECT_THAT(refusal("0.5", "NaN"), StartsWith("c.json:13: brain.weights.0: expected a number"));
  EXPECT_THAT(refusal("0.5", "1e39"), HasSubstr("too large"));
  EXPECT_EQ(MessageOf(ReadCreature("", "c.json").status()), "c.json: the file is empty");
}

TEST(StartFrom, DecidesTheSizesThatAreNotGiven) {
  const Files files = {{"c.json", CreatureJson(SmallCreature())}, {"bad.json", "{\n\"brian\": 1}"}};
  for (const char* text :
       {"evolution: {start_from: c.json}", "evolution:\nsweep.start_from: [c.json, none]"}) {
    const v1::Evolution evolution = Read(text, files).Settings(0)->evolution();
    EXPECT_EQ(evolution.start_from().SerializeAsString(), SmallCreature().SerializeAsString());
    EXPECT_THAT((std::vector{evolution.width(), evolution.height(), evolution.hidden_units(),
                             evolution.ground_senses()}),
                ElementsAre(3, 2, 2, 2));
  }
  EXPECT_THAT(Refusal("evolution:\n  hidden_units: 8\n  start_from: c.json", files),
              HasSubstr("hidden_units"));
  EXPECT_THAT(Refusal("evolution:\n  start_from: bad.json", files),
              StartsWith("e.yaml:2: evolution.start_from: bad.json:2: brian: unknown key"));
  EXPECT_EQ(Refusal("evolution:\n  start_from: x.json", files),
            "e.yaml:2: evolution.start_from: x.json is not there");
}

template <typename Number>
std::string Npy(const std::string& type, const std::string& shape,
                const std::vector<Number>& values, bool by_column = false) {
  const std::string header =
      absl::StrCat("{'descr': '", type, "', 'fortran_order': ", by_column ? "True" : "False",
                   ", 'shape': (", shape, "), }\n");
  std::string bytes =
      std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header;
  for (const Number value : values) {
    const auto raw = std::bit_cast<std::array<char, sizeof(Number)>>(value);
    bytes += type[0] == '>' ? std::string(raw.rbegin(), raw.rend())
                            : std::string(raw.begin(), raw.end());
  }
  return bytes;
}

std::string Npz(const std::vector<std::string>& arrays, int method = ZIP_CM_DEFLATE) {
  zip_source_t* buffer = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(buffer);
  zip_t* archive = zip_open_from_source(buffer, ZIP_TRUNCATE, nullptr);
  for (size_t i = 0; i < arrays.size(); ++i) {
    zip_file_add(archive, absl::StrCat("arr_", i, ".npy").c_str(),
                 zip_source_buffer(archive, arrays[i].data(), arrays[i].size(), 0), 0);
    zip_set_file_compression(archive, i, method, 1);
  }
  zip_close(archive);
  std::string bytes(1 << 16, '\0');
  zip_source_open(buffer);
  bytes.resize(zip_source_read(buffer, bytes.data(), bytes.size()));
  zip_source_close(buffer);
  zip_source_free(buffer);
  return bytes;
}

const std::string kGrid = Npy<double>("<f8", "2, 3", {3, 1, 4, 2, 0, 2});
constexpr char kBodyFile[] = "evolution: {body: b}";

TEST(Body, ReadsEveryForm) {
  const std::string joints = Npy<int64_t>("<i8", "2, 4", {0, 1, 1, 2, 3, 0, 2, 5}, true);
  const std::string listed = Canonical("evolution: {body: [[3, 1, 4], [2, 0, 2]]}");
  EXPECT_EQ(Read(listed).experiment().evolution().body().cells(), kCells);
  EXPECT_EQ(Canonical("evolution:\n  body: |\n    3 1 4\n    2 . 2\n"), listed);
  EXPECT_EQ(Canonical("evolution: {body: [314, 2 0 2]}"), listed);
  EXPECT_EQ(Canonical("evolution:", {}, {"body=314|202"}), listed);
  EXPECT_EQ(Canonical("evolution: {body: {file: b}}", {{"b", kGrid}}),
            Canonical(kBodyFile, {{"b", kGrid}}));
  for (const std::string& bytes : std::vector<std::string>{
           kGrid, Npz({kGrid}), Npz({kGrid, joints}), Npz({kGrid, joints}, ZIP_CM_STORE),
           Npz({kGrid, Npy<char>("|O", "", {})}), Npy<float>(">f4", "2, 3", {3, 1, 4, 2, 0, 2}),
           Npy<uint8_t>("|u1", "2, 3", {3, 1, 4, 2, 0, 2}),
           Npy<int32_t>("<i4", "2, 3", {3, 2, 1, 0, 4, 2}, true),
           Npy<uint16_t>("<f2", "2, 3", {0x4200, 0x3c00, 0x4400, 0x4000, 0, 0x4000}),
           "3,1,4\r\n2,0,2\r\n", CreatureJson(SmallCreature())}) {
    EXPECT_EQ(Canonical(kBodyFile, {{"b", bytes}}), listed);
  }
}

TEST(Body, ReadsWhatPythonWrites) {
  const std::string listed = Canonical("evolution: {body: [[3, 1, 4], [2, 0, 2]]}");
  for (const char* text : {
           ("3.000000000000000000e+00 1.000000000000000000e+00 4.000000000000000000e+00\n"
            "2.000000000000000000e+00 0.000000000000000000e+00 2.000000000000000000e+00\n"),
           "3.0,1.0,4.0\n2.0,0.0,2.0\n",
           "3,0;1,0;4,0\n2,0;0,0;2,0\n",
           "# walker: two-legged [draft]\n3 1 4\n2 0 2\n",
           "[[3 1 4]\n [2 0 2]]\n",
           "[[3. 1. 4.]\n [2. 0. 2.]]\n",
           "array([[3, 1, 4],\n       [2, 0, 2]], dtype=int8)\n",
           "robot = np.array([\n  [3, 1, 4],  # top\n  [2, 0, 2],\n])\n",
           "tensor([[3., 1., 4.],\n        [2., 0., 2.]], dtype=torch.float64)\n",
           "[array([3, 1, 4]), array([2, 0, 2])]\n",
           "[[np.int64(3), np.int64(1), np.int64(4)], [np.int64(2), np.int64(0), np.int64(2)]]\n",
           "((3, 1, 4), (2, 0, 2))\n",
           "[(3, 1, 4), (2, 0, 2)]\n",
           "[3 1 4; 2 0 2]\n",
           "\"3\",\"1\",\"4\"\n\"2\",\"0\",\"2\"\n",
           ",3,1,4,\n,2,0,2,\n,,,,\n",
       }) {
    EXPECT_EQ(Canonical(kBodyFile, {{"b", text}}), listed) << text;
  }
  for (const std::string text :
       {"((3, 1, 4), (2, 0, 2))", "[(3, 1, 4), (2, 0, 2)]", "[[3 1 4], [2 0 2]]",
        "np.array([[3, 1, 4], [2, 0, 2]])", "3.0 1.0 4.0|2.0 0.0 2.0"}) {
    EXPECT_EQ(Canonical("evolution:\n  body: " + text), listed) << text;
    EXPECT_EQ(Canonical("evolution:", {}, {"body=" + text}), listed) << text;
  }
}

TEST(Body, KeepsAPointAsAnEmptyCell) {
  EXPECT_EQ(Canonical("evolution.body: 333|4.4|1.1"), Canonical("evolution.body: 333|404|101"));
  EXPECT_EQ(Canonical("evolution.body: 3.|4.|1.|2."), Canonical("evolution.body: 30|40|10|20"));
}

std::string DesignedRobot(const std::string& neighbors) {
  return absl::StrCat(R"({"grid_width": 5, "grid_height": 4, "objects": {"new_object_1": )",
                      R"({"indices": [6, 8, 11, 12, 13], "types": [2, 2, 3, 1, 4], "neighbors": {)",
                      neighbors, "}}}}");
}

TEST(Body, MayComeFromTheDesignTool) {
  const std::string joints = R"("6": [11], "11": [6, 12], "12": [11, 13])";
  EXPECT_EQ(Canonical(kBodyFile, {{"b", DesignedRobot(joints + R"(, "8": [13], "13": [8, 12])")}}),
            Canonical("evolution: {body: [[3, 1, 4], [2, 0, 2]]}"));
  EXPECT_THAT(Refusal(kBodyFile, {{"b", DesignedRobot(joints)}}),
              HasSubstr("cells 8 and 13 are neighbours but not joined"));
}

TEST(Body, RefusesWhatItCannotHonour) {
  for (const auto& [bytes, cause] : std::map<std::string, std::string>{
           {Npz({kGrid, Npy<int64_t>("<i8", "2, 3", {0, 1, 0, 1, 2, 3})}),
            "arr_1: cells 2 and 5 are neighbours but not joined"},
           {Npz({kGrid, Npy<int64_t>("<i8", "2, 5", {0, 1, 0, 2, 2, 1, 2, 3, 5, 3})}),
            "arr_1: joins cells 2 and 3"},
           {Npz({Npy<double>("<f8", "2, 2", {3, 3, 3, 0.5})}), "arr_0: row 2, column 2 has 0.5"},
           {Npy<int8_t>("|i1", "2, 2", {3, 3, 3, -1}), "has -1"},
           {Npy<int8_t>("|i1", "11, 11", std::vector<int8_t>(121, 3)), "1 to 10 rows"},
           {Npy<int8_t>("|i1", "4,", {3, 3, 3, 3}), "the shape is (4,)"},
           {Npy<int8_t>("|i1", "4294967296, 4294967296", {}), "cut short"},
           {Npy<int8_t>("<U1", "2, 2", {}), "the type is `<U1`"},
           {"3.0 3.5\n4.0 4.0\n", "row 1, column 2 has 3.5"},
           {"3,3,\n,4,4\n", "b:1: row 1, column 3 is blank"},
           {"#N/A,3\n3,3\n4,4\n", "b:1: in the row `#N`"},
           {"Walker,\n3,3\n4,4\n", "b:1: in the row `Walker,`"},
           {",0,1\n0,3,3\n1,4,4\n", "b:1: this row numbers the columns"},
           {"0,1\n3.0,3.0\n4.0,4.0\n", "b:1: this row numbers the columns"},
           {"np.flipud([[3, 3], [4, 4]])", "found `np.flipud`"},
           {"[[3. nan]\n [4. 4.]]", "nan"},
           {"[[3 3]\n [4 4]\n", "b:2: expected `]`, but found the end"},
           {"array([3., 3., 4., 4.])", "a list for each row"},
           {"[3, 3, 4, 4]", "a list for each row"},
           {kGrid.substr(0, kGrid.size() - 1), "cut short"},
           {Npz({kGrid}).substr(0, 60), "damaged"},
           {Npz({std::string(4 << 20, '\0')}), "larger than the limit of 1 MiB"}}) {
    EXPECT_THAT(Refusal(kBodyFile, {{"b", bytes}}), HasSubstr(cause));
  }
}

std::string GymWorld(const std::string& more_objects) {
  return absl::StrCat(
      R"({"grid_width": 8, "grid_height": 3, "objects": {"ground": )",
      R"({"indices": [0, 1, 2, 3, 4, 5, 7, 15], "types": [5, 5, 5, 5, 5, 5, 5, 5], "neighbors": {}})",
      more_objects, "}}");
}

constexpr char kWorldFile[] = "evolution: {terrain: {file: w.json}}";

TEST(World, HasItsBottomRowFirst) {
  const Files files = {{"w.json", GymWorld("")}};
  const v1::World world = Read(kWorldFile, files).experiment().evolution().terrain(0).file();
  EXPECT_EQ(world.solid(),
            std::string({1, 1, 1, 1, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0}));
  EXPECT_FALSE(world.has_start_x());
  EXPECT_EQ(Canonical("evolution.terrain.file: {rows: ['........', '.......#', '######.#']}"),
            Canonical(kWorldFile, files));
}

TEST(World, GrowsToHoldWhatLiesAboveItsHeight) {
  const Files files = {{"w.json", R"({"grid_width": 4, "grid_height": 1, "objects": {"ledge":
      {"indices": [4, 5, 6, 7], "types": [5, 5, 5, 5]}}})"}};
  EXPECT_EQ(Canonical(kWorldFile, files),
            Canonical("evolution.terrain.file: {rows: ['####', '....']}"));
}

TEST(World, MayBeAsLargeAsThePhysicsAllows) {
  const auto world = [](int height) {
    return Files{
        {"w.json", absl::StrCat(R"({"grid_width": 1024, "grid_height": )", height,
                                R"(, "objects": {"a": {"indices": [0], "types": [5]}}})")}};
  };
  EXPECT_EQ(Read(kWorldFile, world(1024)).Settings(0)->evolution().terrain(0).file().height(),
            1024);
  EXPECT_THAT(Refusal(kWorldFile, world(1025)), HasSubstr("1048576 in all"));
}

TEST(World, NeedsRoomAtItsStart) {
  const auto with_top = [](const std::string& top) {
    return absl::StrCat("evolution: {width: 2, height: 2, terrain.file: {rows: ['", top,
                        "', '..#', '..#', '###'], start: {x: 0, y: 1}}}");
  };
  EXPECT_TRUE(TryRead(with_top("###")).ok());
  // The cell under one that touches the wall only at a corner is filled.
  EXPECT_THAT(Refusal(with_top("##.")), HasSubstr("no room"));
}

TEST(World, StartsWhereItsRobotIs) {
  const Files files = {
      {"w.json", GymWorld(R"(, "robot": {"indices": [17, 18, 10], "types": [3, 1, 4]})")}};
  const v1::World world = Read(kWorldFile, files).experiment().evolution().terrain(0).file();
  EXPECT_EQ(world.start_x(), 1);
  EXPECT_EQ(world.start_y(), 1);
  EXPECT_EQ(world.solid()[10], 0);
  EXPECT_EQ(Read("evolution:\nsweep.terrain: [flat, w.json]", files).Cells(1)[0], "{file: w.json}");
}

TEST(World, AndAKindReplaceEachOther) {
  const Files files = {{"w.json", GymWorld("")}};
  EXPECT_EQ(Canonical(kWorldFile, files, {"terrain.kind=gaps"}),
            Canonical("evolution.terrain: gaps"));
  EXPECT_EQ(Canonical("evolution.terrain: gaps", files, {"terrain.file=w.json"}),
            Canonical(kWorldFile, files));
  EXPECT_THAT(Refusal("evolution.terrain: {kind: gaps, file: w.json}", files),
              HasSubstr("not both"));
}

TEST(World, RefusesPartsThatMoveByName) {
  const auto refusal = [](const std::string& world) {
    return Refusal(kWorldFile, {{"w.json", world}});
  };
  EXPECT_THAT(
      refusal(GymWorld(
          R"(, "box": {"indices": [9], "types": [1]}, "bridge": {"indices": [6, 14], "types": [2, 5]})")),
      HasSubstr("`box` (rigid), `bridge` (soft)"));
  EXPECT_THAT(refusal(GymWorld(R"(, "far": {"indices": [32768], "types": [5]})")),
              HasSubstr("objects.far.indices: a world has at most 4096 cells a side"));
  EXPECT_THAT(refusal(GymWorld(R"(, "odd": {"indices": [1], "types": []})")),
              HasSubstr("the same length"));
  EXPECT_THAT(refusal(R"({"grid_width": 4000, "grid_height": 4000, "objects": {}})"),
              HasSubstr("at most"));
  EXPECT_THAT(refusal(R"({"grid_width": 4, "grid_height": 4, "objects": {}})"),
              HasSubstr("no fixed cell"));
}

}  // namespace
}  // namespace deme::testing
