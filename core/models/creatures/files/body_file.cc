#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "core/base/number_text.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/formats/numpy.h"
#include "core/experiment/formats/python_array.h"
#include "core/experiment/formats/wording.h"
#include "core/models/creatures/files/drawing.h"
#include "core/models/creatures/files/file_forms.h"
#include "core/models/creatures/files/robot_object.h"
#include "core/models/creatures/voxel/body.h"

namespace deme::input {
namespace {

constexpr char kMaterialCodes[] =
    "0 (empty), 1 (rigid), 2 (soft), 3 (horizontal muscle) or 4 (vertical muscle)";
constexpr char kNumberGaps[] = " \t,;\"";

using Row = std::vector<double>;
using Joint = std::pair<double, double>;

absl::StatusOr<Row> ReadRow(const Node& node, const std::string& key) {
  Row row;
  // YAML takes NumPy's `[3 3]` for a list of one text.
  if (node.is_list() && node.items.size() == 1 && absl::StrContains(node.items[0].text, ' ')) {
    DEME_ASSIGN_OR_RETURN(const Node cells,
                          ParsePythonArray("[" + node.items[0].text + "]", node.place, key));
    return ReadRow(cells, key);
  }
  if (node.is_list()) {
    for (const Node& cell : node.items) {
      DEME_ASSIGN_OR_RETURN(const Decimal code, ReadDecimal(cell, key));
      row.push_back(code.ToDouble().value_or(NAN));
    }
    return row;
  }
  for (const char letter : node.text) {
    if (absl::StrContains(kNumberGaps, letter)) continue;
    if (letter != '.' && !absl::ascii_isdigit(letter)) {
      return node.place.Error(key, absl::StrCat("in the row ", node.Describe(),
                                                ", each cell must be ", kMaterialCodes));
    }
    row.push_back(letter == '.' ? 0 : letter - '0');
    if (row.size() > voxel::kMaxSide) break;
  }
  return row;
}

// Here neighbours are always joined, so a body with other joints would not be the same body.
absl::Status CheckJoints(const v1::Body& body, std::set<Joint> joints, const Place& file,
                         const std::string& key) {
  const std::string& cells = body.cells();
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    const size_t right = (cell + 1) % body.width() == 0 ? cells.size() : cell + 1;
    for (const size_t next : {right, cell + body.width()}) {
      if (next < cells.size() && cells[cell] != 0 && cells[next] != 0 &&
          joints.erase(Joint(cell, next)) == 0) {
        return file.Error(
            key,
            absl::StrCat("cells ", cell, " and ", next,
                         " are neighbours but not joined; in deme, neighbours are always joined"));
      }
    }
  }
  if (joints.empty()) return absl::OkStatus();
  return file.Error(
      key, absl::StrCat("joins cells ", NumberText(joints.begin()->first), " and ",
                        NumberText(joints.begin()->second), ", which are not filled neighbours"));
}

absl::StatusOr<std::set<Joint>> JointsIn(const Matrix& listed, const Place& file,
                                         const std::string& key) {
  const bool by_column = listed.rows == 2;
  if (!by_column && listed.columns != 2)
    return file.Error(key, "expected two rows of cell numbers");
  std::set<Joint> joints;
  for (size_t i = 0; i < listed.values.size() / 2; ++i) {
    const double a = by_column ? listed.at(0, i) : listed.at(i, 0);
    const double b = by_column ? listed.at(1, i) : listed.at(i, 1);
    if (std::isnan(a + b)) return file.Error(key, "expected the numbers of cells");
    joints.emplace(std::min(a, b), std::max(a, b));
  }
  return joints;
}

absl::StatusOr<Matrix> ReadArray(const std::string& npy, const Place& file,
                                 const std::string& name) {
  absl::StatusOr<Matrix> matrix = ParseNpy(npy);
  if (!matrix.ok()) return file.Error(name, MessageOf(matrix.status()));
  return matrix;
}

absl::StatusOr<v1::Body> ReadNpzBody(const std::string& bytes, const Place& file) {
  const auto arrays = UnpackNpz(bytes);
  if (!arrays.ok()) return file.Error("", MessageOf(arrays.status()));
  const auto find = [&](const char* name, const char* other_name) {
    return arrays->find(arrays->contains(name) ? name : other_name);
  };
  const auto cells = arrays->size() == 1 ? arrays->begin() : find("arr_0", "body");
  if (cells == arrays->end()) return file.Error("", "has no array `arr_0` with the body's grid");
  const std::string name = Excerpt(cells->first);
  DEME_ASSIGN_OR_RETURN(const Matrix grid, ReadArray(cells->second, file, name));
  DEME_ASSIGN_OR_RETURN(v1::Body body, CheckedBody(grid, file, name));
  const auto joints = find("arr_1", "connections");
  if (joints != arrays->end() && !HoldsOneObject(joints->second)) {
    DEME_ASSIGN_OR_RETURN(const Matrix listed, ReadArray(joints->second, file, joints->first));
    DEME_RETURN_IF_ERROR(CheckConnections(body, listed, file, "arr_1"));
  }
  return body;
}

// YAML splits `[(3, 3), (4, 4)]` at every comma, and takes `[3 3; 4 4]` for one text.
bool IsOneDrawing(const Node& list) {
  if (list.items.empty() || !std::ranges::all_of(list.items, &Node::is_scalar)) return false;
  return list.items.size() == 1 || list.items[0].text.starts_with('(');
}

absl::StatusOr<v1::Body> ReadRows(const Node& rows, const std::string& key) {
  if (!rows.is_list()) {
    return rows.place.Error(key, "expected rows of material codes, but found " + rows.Describe());
  }
  Matrix grid;
  for (const Node& item : rows.items) {
    DEME_ASSIGN_OR_RETURN(const Row row, ReadRow(item, key));
    if (grid.rows++ > 0 && row.size() != grid.columns) {
      return item.place.Error(key, absl::StrCat("row ", grid.rows, " has ", row.size(),
                                                " cells, but the first has ", grid.columns));
    }
    grid.columns = row.size();
    grid.values.insert(grid.values.end(), row.begin(), row.end());
  }
  return CheckedBody(grid, rows.place, key);
}

absl::StatusOr<v1::Body> ReadDrawing(const std::string& text, const Place& place,
                                     const std::string& key) {
  DEME_ASSIGN_OR_RETURN(const Node rows, DrawnRows(text, place, key, /*is_file=*/false));
  return ReadRows(rows, key);
}

absl::StatusOr<v1::Body> ReadDocument(const Node& document) {
  const Node* body = document.Find("body");
  return body != nullptr ? ReadBodyNode(*body, "body") : ReadBodyNode(document, "");
}

}  // namespace

absl::StatusOr<v1::Body> CheckedBody(const Matrix& grid, const Place& place,
                                     const std::string& key) {
  if (grid.values.empty()) return place.Error(key, "the body is empty");
  if (std::max(grid.rows, grid.columns) > voxel::kMaxSide) {
    return place.Error(
        key, absl::StrCat("the body's grid must have 1 to ", voxel::kMaxSide, " rows and columns"));
  }
  v1::Body message;
  for (size_t i = 0; i < grid.values.size(); ++i) {
    const double code = grid.values[i];
    if (!(code >= 0 && code < voxel::kMaterials) || code != std::floor(code)) {
      return place.Error(
          key, absl::StrCat("row ", i / grid.columns + 1, ", column ", i % grid.columns + 1,
                            " has ", code, ", but must be ", kMaterialCodes));
    }
    message.mutable_cells()->push_back(static_cast<char>(code));
  }
  message.set_width(grid.columns);
  message.set_height(grid.rows);
  return message;
}

absl::Status CheckConnections(const v1::Body& body, const Matrix& connections, const Place& place,
                              const std::string& key) {
  DEME_ASSIGN_OR_RETURN(std::set<Joint> joints, JointsIn(connections, place, key));
  return CheckJoints(body, std::move(joints), place, key);
}

absl::StatusOr<v1::Body> ReadBodyNode(const Node& node, const std::string& key) {
  if (node.is_scalar()) return ReadDrawing(node.text, node.place, key);
  if (node.Find("objects") != nullptr) {
    DEME_ASSIGN_OR_RETURN(const Matrix grid, ReadRobotObject(node, key));
    return CheckedBody(grid, node.place, key);
  }
  if (const Node* rows = node.Find("rows")) {
    DEME_RETURN_IF_ERROR(CheckKeys(node, key, {"rows", "source"}));
    return ReadBodyNode(*rows, key);
  }
  const auto is_cell = [](const Node& item) { return item.text.size() == 1; };
  if (node.items.size() > 1 && std::ranges::all_of(node.items, is_cell)) {
    return node.place.Error(key, kNotRows);
  }
  if (!node.is_list() || !IsOneDrawing(node)) return ReadRows(node, key);
  const std::string text =
      absl::StrJoin(node.items, ",", [](std::string* out, const Node& item) { *out += item.text; });
  return ReadDrawing(text.starts_with('(') ? "[" + text + "]" : text, node.place, key);
}

absl::StatusOr<v1::Body> ReadBodyBytes(const std::string& bytes, const Place& file) {
  if (IsNpz(bytes)) return ReadNpzBody(bytes, file);
  if (IsNpy(bytes)) {
    DEME_ASSIGN_OR_RETURN(const Matrix grid, ReadArray(bytes, file, ""));
    return CheckedBody(grid, file, "");
  }
  // To YAML a drawing is one text. A list may be Python's, which has the same brackets.
  const absl::StatusOr<Node> document = ParseDocument(bytes, file);
  if (document.ok() && document->is_mapping()) return ReadDocument(*document);
  if (document.ok() && document->is_list()) {
    absl::StatusOr<v1::Body> body = ReadDocument(*document);
    if (body.ok() || !absl::StrContains(bytes, '(')) return body;
  }
  const absl::StatusOr<std::string> text = DecodeText(bytes, file);
  const absl::StatusOr<Node> rows =
      text.ok() ? DrawnRows(*text, file, "", /*is_file=*/true) : text.status();
  absl::StatusOr<v1::Body> body = rows.ok() ? ReadRows(*rows, "") : rows.status();
  const bool is_broken_document = !document.ok() && bytes.find_first_of(":{") != bytes.npos;
  return !body.ok() && is_broken_document ? document.status() : body;
}

Node BodyNode(const v1::Body& body) {
  Node rows = Node::List();
  for (size_t i = 0; i < body.cells().size(); ++i) {
    if (i % std::max(body.width(), 1U) == 0) rows.items.push_back(Node::List());
    rows.items.back().items.push_back(Node::Whole(static_cast<uint8_t>(body.cells()[i])));
  }
  return rows;
}

}  // namespace deme::input
