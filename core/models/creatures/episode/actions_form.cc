#include "core/models/creatures/episode/actions_form.h"

#include <cmath>
#include <cstring>
#include <memory>
#include <utility>

#include "absl/strings/escaping.h"
#include "core/experiment/formats/decimal.h"
#include "core/models/creatures/files/actions_file.h"
#include "core/models/creatures/gym/world.h"

namespace deme::episode {
namespace {

using input::Matrix;
using input::Node;

constexpr int kMaxColumns = gym::kMaxBodySide * gym::kMaxBodySide;

absl::StatusOr<Matrix> ReadRows(const Node& list, const std::string& key) {
  Matrix table = {.rows = list.items.size()};
  for (const Node& row : list.items) {
    table.columns = list.items[0].items.size();
    if (!row.is_list() || row.items.size() != table.columns) {
      return row.place.Error(key, "expected a list for each step, all of one length");
    }
    for (const Node& cell : row.items) {
      DEME_ASSIGN_OR_RETURN(const input::Decimal action, ReadDecimal(cell, key));
      table.values.push_back(action.ToDouble().value_or(NAN));
    }
  }
  return table;
}

absl::StatusOr<Matrix> ReadPacked(const Node& node, const std::string& key) {
  const Node* columns = node.Find("columns");
  const Node* base64 = node.Find("base64");
  if (columns == nullptr || base64 == nullptr) {
    return node.place.Error(key, "expected a list of rows, or `columns` and `base64`");
  }
  DEME_RETURN_IF_ERROR(CheckKeys(node, key, {"columns", "base64", "source"}));
  Matrix table;
  DEME_ASSIGN_OR_RETURN(table.columns, ReadWhole(*columns, key + ".columns", 1, kMaxColumns));
  const size_t row_bytes = table.columns * sizeof(double);
  std::string bytes;
  if (!absl::Base64Unescape(base64->text, &bytes) || bytes.empty() ||
      bytes.size() % row_bytes != 0) {
    return base64->place.Error(key + ".base64", "expected whole rows of 64-bit numbers");
  }
  table.rows = bytes.size() / row_bytes;
  table.values.resize(table.rows * table.columns);
  std::memcpy(table.values.data(), bytes.data(), bytes.size());
  return table;
}

absl::StatusOr<input::Change::File> AsFile(const Matrix& table, const input::Place& place,
                                           const std::string& key) {
  DEME_ASSIGN_OR_RETURN(v1::Episode::Actions actions, CheckedActions(table, place, key));
  return input::Change::File(std::make_shared<const v1::Episode::Actions>(std::move(actions)));
}

class ActionTables final : public input::FileForm {
 public:
  absl::StatusOr<input::Change::File> Read(const Node& node,
                                           const std::string& key) const override {
    DEME_ASSIGN_OR_RETURN(const Matrix table,
                          node.is_list() ? ReadRows(node, key) : ReadPacked(node, key));
    return AsFile(table, node.place, key);
  }

  absl::StatusOr<input::Change::File> ReadBytes(const std::string& bytes,
                                                const input::Place& file) const override {
    if (!IsActionsArray(bytes)) return FileForm::ReadBytes(bytes, file);
    const absl::StatusOr<Matrix> table = ReadActionsArray(bytes);
    if (!table.ok()) return file.Error("", MessageOf(table.status()));
    return AsFile(*table, file, "");
  }

  Node Write(const input::Message& content) const override {
    const auto& actions = static_cast<const v1::Episode::Actions&>(content);
    const absl::string_view bytes(reinterpret_cast<const char*>(actions.values().data()),
                                  actions.values().size() * sizeof(double));
    Node node = Node::Mapping();
    node.Add("columns", Node::Whole(actions.columns()));
    node.Add("base64", Node::String(absl::Base64Escape(bytes)));
    return node;
  }
};

}  // namespace

absl::StatusOr<v1::Episode::Actions> CheckedActions(const Matrix& table, const input::Place& place,
                                                    const std::string& key) {
  if (table.values.empty() || table.columns > kMaxColumns) {
    return place.Error(key, "needs a row for each step, and a column for each muscle");
  }
  for (size_t i = 0; i < table.values.size(); ++i) {
    if (std::isfinite(table.values[i])) continue;
    return place.Error(key, absl::StrCat("row ", i / table.columns + 1, ", column ",
                                         i % table.columns + 1, " is not a finite number"));
  }
  v1::Episode::Actions actions;
  actions.set_columns(table.columns);
  actions.mutable_values()->Add(table.values.begin(), table.values.end());
  return actions;
}

const input::FileForm& ActionsForm() {
  static const ActionTables form;
  return form;
}

}  // namespace deme::episode
