#include "formats/orc/reader.h"

#include <algorithm>

#include "formats/columnar/indexed_file.h"
#include "formats/damage.h"
#include "formats/orc/batches.h"
#include "formats/orc/schema.h"
#include "formats/orc/source.h"
#include "formats/orc/statistics.h"

namespace forager::formats {
namespace {

// The fields of an event: the operation, four of ids, and the row.
constexpr size_t kIdFields = 4;
constexpr size_t kRowField = 5;

bool IsEvent(const Type& row) {
  static const std::vector<std::string> kNames = {"operation", "originalTransaction", "bucket",
                                                  "rowId",     "currentTransaction",  "row"};
  return std::ranges::equal(row.field_names, kNames, EqualsIgnoreCase) &&
         row.children[kRowField].kind == TypeKind::kStruct;
}

std::span<orc::ColumnVectorBatch*> FieldsOf(orc::ColumnVectorBatch& record) {
  return static_cast<orc::StructVectorBatch&>(record).fields;
}

class OrcReader : public SectionReader {
 public:
  OrcReader(io::FileSystem& files, const io::FileStatus& file, OrcRange range)
      : SectionReader(file, "stripe"), source_(files, File()), range_(range) {}

  void Open(std::span<const Column> columns, const Settings& settings, const ReadRequest& request) {
    Reading(File().path, "footer that ends", File().size, [&] {
      row_type_ = FromOrcType(Reader().getType());
      Choose(Stripes(), Reader().getNumberOfRows(), range_.begin, range_.end);
    });
    if (row_type_.kind != TypeKind::kStruct) Fail("{} holds {} values instead of rows", File().path, row_type_.Name());
    if (IsEvent(row_type_) && !range_.events) {
      Fail(
          "{} belongs to a transactional (ACID) table, whose files are not its rows; read that table through its "
          "Metastore",
          File().path);
    }
    if (range_.events) {
      if (!IsEvent(row_type_))
        Fail("{} is named as a transactional table's files are, but holds plain rows; move it out of the table",
             File().path);
      row_type_ = Type(row_type_.children[kRowField]);
    }
    hybrid_ = source_.IsHybrid().value_or(!settings.GetBool("orc.proleptic.gregorian.default", true));
    const Matching matching{!settings.GetBool("orc.force.positional.evolution", false), true, true};
    WithContext(File().path, [&] { projection_.emplace(row_type_, columns, request, matching); });
  }

 private:
  const orc::Reader& Reader() const { return source_.Reader(); }

  const orc::Type& OrcRow() const {
    return range_.events ? *Reader().getType().getSubtype(kRowField) : Reader().getType();
  }

  // The columns to read, by ORC's numbers.
  std::list<uint64_t> Included() const {
    std::list<uint64_t> types;
    for (size_t i = 1; range_.ids != nullptr && i <= kIdFields; ++i)
      types.push_back(Reader().getType().getSubtype(i)->getColumnId());
    for (const size_t column : projection_->Needed()) types.push_back(OrcRow().getSubtype(column)->getColumnId());
    return types;
  }

  std::vector<Section> Stripes() const {
    std::vector<Section> stripes;
    for (size_t i = 0; i < Reader().getNumberOfStripes(); ++i) {
      const auto stripe = Reader().getStripe(i);
      stripes.push_back({.index = i, .offset = stripe->getOffset(), .rows = stripe->getNumberOfRows()});
    }
    return stripes;
  }

  bool Enter(const Section& stripe) override {
    values_.reset();
    rows_.reset();
    skipped_groups_.clear();
    const std::list<uint64_t> included = Included();
    if (included.empty()) return true;
    const bool filters =
        projection_->HasPredicate() && Reader().getNumberOfStripeStatistics() == Reader().getNumberOfStripes();
    if (filters && !MayMatch(stripe)) return false;

    orc::RowReaderOptions options;
    options.includeTypes(included);
    rows_ = Reader().createRowReader(options.range(stripe.offset, 1).forcedScaleOnHive11Decimal(kUndeclaredScale));
    source_.PlanStripe(stripe.index, rows_->getSelectedColumns(), filters);
    if (filters) FindSkippedGroups(stripe);
    constexpr uint64_t kUsualRatio = 4;
    values_ = rows_->createRowBatch(
        BatchRowsFor(stripe.rows, kUsualRatio * Reader().getStripe(stripe.index)->getDataLength()));
    return true;
  }

  bool MayMatch(const Section& stripe) const {
    const auto all = Reader().getStripeStatistics(stripe.index, /*includeRowIndex=*/false);
    return projection_->MayMatch(OrcStatistics(Reader(), OrcRow(), hybrid_).For(stripe.rows, [&](uint32_t column) {
      return column < all->getNumberOfColumns() ? all->getColumnStatistics(column) : nullptr;
    }));
  }

  void FindSkippedGroups(const Section& stripe) {
    const uint64_t stride = Reader().getRowIndexStride();
    if (stride == 0) return;
    const auto all = Reader().getStripeStatistics(stripe.index);
    const OrcStatistics statistics(Reader(), OrcRow(), hybrid_);
    const uint64_t groups = (stripe.rows + stride - 1) / stride;
    const auto is_indexed = [&](uint32_t column) {
      return column < all->getNumberOfColumns() && all->getNumberOfRowIndexStats(column) == groups;
    };
    for (uint64_t group = 0; is_indexed(0) && group < groups; ++group) {
      skipped_groups_.push_back(
          !projection_->MayMatch(statistics.For(std::min(stride, stripe.rows - group * stride), [&](uint32_t column) {
            return is_indexed(column) ? all->getRowIndexStatistics(column, group) : nullptr;
          })));
    }
  }

  uint64_t NextWantedRow(uint64_t row) const {
    if (skipped_groups_.empty()) return row;
    const uint64_t stride = Reader().getRowIndexStride();
    uint64_t group = row / stride;
    while (group < skipped_groups_.size() && skipped_groups_[group]) ++group;
    return std::max(row, group * stride);
  }

  uint64_t Read(const Section& stripe, uint64_t row, Batch& batch) override {
    const uint64_t first = NextWantedRow(row);
    if (first >= stripe.rows) return first;
    const size_t count = std::min<uint64_t>(values_ ? values_->capacity : kBatchRows, stripe.rows - first);
    if (first != row) rows_->seekToRow(stripe.first_row + first);
    if (rows_ && (!rows_->next(*values_) || rows_->getRowNumber() != stripe.first_row + first)) {
      Fail("its rows are not where the footer says");
    }
    if (range_.ids != nullptr) *range_.ids = {Ids(0, count), Ids(1, count), Ids(2, count), Ids(3, count)};
    projection_->Fill(batch, count, stripe.first_row + first, [&](size_t index, Vector& out) {
      const orc::Type* type = &rows_->getSelectedType();
      orc::ColumnVectorBatch* row = values_.get();
      if (range_.events) {
        type = type->getSubtype(type->getSubtypeCount() - 1);
        row = FieldsOf(*row).back();
      }
      FromOrcBatch(*type->getSubtype(index), *FieldsOf(*row)[index], count, hybrid_, out);
    });
    return first + count;
  }

  std::span<const int64_t> Ids(size_t field, size_t count) const {
    auto* ids = dynamic_cast<orc::LongVectorBatch*>(FieldsOf(*values_)[field]);
    if (ids == nullptr || ids->hasNulls || ids->numElements < count) Fail("its events have no ids");
    return {ids->data.data(), count};
  }

  OrcSource source_;
  OrcRange range_;
  Type row_type_;
  bool hybrid_ = false;
  std::optional<Projection> projection_;
  // Of the current stripe. The first two are absent if no column is read.
  std::unique_ptr<orc::RowReader> rows_;
  std::unique_ptr<orc::ColumnVectorBatch> values_;
  std::vector<bool> skipped_groups_;
};

}  // namespace

std::unique_ptr<BatchReader> ReadOrc(io::FileSystem& files, const io::FileStatus& file, std::span<const Column> columns,
                                     const Settings& settings, const ReadRequest& request, OrcRange range) {
  auto reader = std::make_unique<OrcReader>(files, file, range);
  reader->Open(columns, settings, request);
  return reader;
}

}  // namespace forager::formats
