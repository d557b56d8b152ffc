"""HBase 1.2 under Kerberos, which frames SASL with other code and loads files through a coprocessor."""

from testbed.cluster import DEMO, named_folder
from testbed.old_hbase import SecuredHBase12
from tests.clusters.secured_hbase import check_every_operation


def test_every_operation_works_with_privacy(forager, table):
    with SecuredHBase12.attach_or_start(named_folder("FORAGER_SECUREDHBASE12_TESTBED"), DEMO) as cluster:
        check_every_operation(forager.on(cluster), cluster, table, staging="/tmp/hbase-staging")
