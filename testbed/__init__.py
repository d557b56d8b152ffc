"""Real HDFS, HBase and Hive on loopback, for the tests, the benchmarks and the demo. See docs/testing.md."""
