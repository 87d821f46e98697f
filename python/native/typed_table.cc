#include "python/native/typed_table.h"

#include <bit>
#include <optional>
#include <unordered_map>
#include <utility>
#include <variant>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "core/base/refusal.h"
#include "core/experiment/change.h"
#include "core/experiment/settings.h"
#include "core/experiment/value.h"
#include "core/results/tables.h"

namespace deme::python {
namespace {

using Kind = TypedColumn::Kind;

// `label` is the key's cell in a condition with these settings.
Kind KindOfKey(const input::KeyPath& key, const v1::Model& settings, const std::string& label) {
  if (key.shape() != input::Shape::kValue) return Kind::kText;
  const bool is_of_search = key.steps()[0].field->message_type() == v1::Optimize::descriptor();
  const std::optional<input::Value> value =
      input::ValueAt(key, is_of_search ? settings.optimize() : SettingsIn(settings));
  if (!value) return label.empty() ? Kind::kMissing : Kind::kText;
  const input::Node node = input::ValueNode(*value, key.field());
  if (node.is_string || !node.is_scalar()) return Kind::kText;
  if (label == "true" || label == "false") return Kind::kTruth;
  int64_t whole = 0;
  const bool is_whole = !std::holds_alternative<double>(*value) &&
                        !absl::StrContains(node.text, '.') && absl::SimpleAtoi(label, &whole);
  return is_whole ? Kind::kWhole : Kind::kReal;
}

class ColumnSink final : public results::RowSink {
 public:
  ColumnSink(const Design& design, Watch& watch) : design_(design), watch_(watch) {}

  absl::Status Begin(const std::vector<std::string>& names) override {
    for (const std::string& name : names) columns_.push_back({name});
    text_indexes_.resize(names.size());
    if (names.front() != "condition") return absl::OkStatus();
    for (const std::string& name : design_.columns()) {
      const absl::StatusOr<input::KeyPath> key = input::KeyPath().Below(name, {});
      keys_.push_back(key.ok() ? std::optional(*key) : std::nullopt);
    }
    return absl::OkStatus();
  }

  absl::Status Add(std::span<const results::Cell> row) override {
    if (!watch_.Pulse()) return Cancelled();
    if (!keys_.empty()) EnterCondition(std::get<int64_t>(row[0]));
    for (size_t column = 0; column < row.size(); ++column) {
      const bool is_key = column >= 1 && column <= keys_.size();
      const auto [kind, value] = is_key ? key_cells_[column - 1] : Typed(column, row[column]);
      columns_[column].kinds.push_back(kind);
      columns_[column].values.push_back(value);
    }
    return absl::OkStatus();
  }

  std::vector<TypedColumn> TakeColumns() { return std::move(columns_); }

 private:
  using TypedCell = std::pair<Kind, int64_t>;

  TypedCell Typed(size_t column, const results::Cell& cell) {
    if (const auto* whole = std::get_if<int64_t>(&cell)) return {Kind::kWhole, *whole};
    if (const auto* real = std::get_if<double>(&cell))
      return {Kind::kReal, std::bit_cast<int64_t>(*real)};
    const auto* text = std::get_if<std::string_view>(&cell);
    if (text == nullptr) return {Kind::kMissing, 0};
    std::vector<std::string>& texts = columns_[column].texts;
    const auto [entry, is_new] =
        text_indexes_[column].try_emplace(std::string(*text), texts.size());
    if (is_new) texts.emplace_back(*text);
    return {Kind::kText, entry->second};
  }

  TypedCell TypedLabel(size_t column, Kind kind, const std::string& label) {
    if (kind == Kind::kMissing || kind == Kind::kTruth) return {kind, label == "true"};
    if (int64_t whole = 0; kind == Kind::kWhole && absl::SimpleAtoi(label, &whole))
      return Typed(column, whole);
    if (double real = 0; kind == Kind::kReal && absl::SimpleAtod(label, &real))
      return Typed(column, real);
    return Typed(column, label);
  }

  void EnterCondition(int64_t condition) {
    if (std::exchange(condition_, condition) == condition) return;
    // A vast design may hold conditions that are invalid, and that only its runs reveal.
    const auto settings = design_.SharedSettings(condition);
    key_cells_.clear();
    for (const std::string& label : design_.Cells(condition)) {
      const std::optional<input::KeyPath>& key = keys_[key_cells_.size()];
      const Kind plain = label.empty() ? Kind::kMissing : key ? Kind::kReal : Kind::kText;
      const Kind kind = key && settings.ok() ? KindOfKey(*key, **settings, label) : plain;
      key_cells_.push_back(TypedLabel(1 + key_cells_.size(), kind, label));
    }
  }

  const Design& design_;
  Watch& watch_;
  std::vector<TypedColumn> columns_;
  std::vector<std::unordered_map<std::string, size_t>> text_indexes_;
  // Of the columns after `condition` that tell conditions apart. A condition's name has none.
  std::vector<std::optional<input::KeyPath>> keys_;
  int64_t condition_ = -1;
  std::vector<TypedCell> key_cells_;
};

}  // namespace

absl::StatusOr<std::vector<TypedColumn>> TypedTable(const std::string& name, const Design& design,
                                                    const StretchSource& source, Watch& watch) {
  ColumnSink sink(design, watch);
  DEME_RETURN_IF_ERROR(results::WriteTable(name, design, source, sink));
  return sink.TakeColumns();
}

}  // namespace deme::python
