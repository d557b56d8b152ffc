// BitSail's job files. Each connector reads its own object.
#pragma once

#include "jobs/script.h"

namespace forager::jobs::bitsail {

void Translate(const Node& job, Translation& translation);

Source ReadHBase(const Node& side, Translation& translation);
Source ReadMongoDb(const Node& side, Translation& translation);
Source ReadLocalFiles(const Node& side, Translation& translation);
Source ReadHadoopFiles(const Node& side, Translation& translation);
Source ReadHive(const Node& side, Translation& translation);
Source ReadFake(const Node& side, Translation& translation);

// HBaseOutputFormat writes numbers in binary, and HBaseSink as text.
Target WriteHBaseBinary(const Node& side, Record record, Translation& translation);
Target WriteHBaseText(const Node& side, Record record, Translation& translation);
Target WriteMongoDb(const Node& side, Record record, Translation& translation);
Target WriteHive(const Node& side, Record record, Translation& translation);
Target Print(const Node& side, Record record, Translation& translation);

// Makes a Hive side's Metastore the catalog of the job's script.
void UseMetastoreOf(const Node& side, Translation& translation);

// The type of an item of `columns`, whose other keys of BitSail's own then count as known.
ColumnType TypeOf(const Node& column);

}  // namespace forager::jobs::bitsail
