"""Logins, TLS, and passwords that stay out of sight."""

import json

from documents import live_table
from webhdfs_relay import unanswering_port

LOGIN = "reader:s3cr%40t"


def test_a_read_only_user_reads_infers_and_drops(forager, secured):
    uri = secured.uri("db.c", login=LOGIN)
    forager.run(live_table("id INT", uri, {"id": "_id"}, kind=""))
    script = "SET forager.split.size=20k; SELECT count(*) FROM t; SELECT id FROM t WHERE id = 7"
    assert forager.rows(script) == [["2000"], ["7"]]
    assert "not authorized" in forager.fails("INSERT INTO t VALUES (-1)")
    assert "not authorized" in forager.fails("DROP TABLE t PURGE")
    forager.run("DROP TABLE t")
    definition = forager.call("infer", uri).stdout.decode()
    assert "s3cr" not in definition
    assert forager.with_env(MONGO_PASSWORD="s3cr%40t").rows(definition + "SELECT count(*) FROM c") == [["2000"]]


def test_the_login_may_have_its_own_uri(forager, secured):
    table = live_table("n INT", secured.uri("db.c"), None, {"mongo.auth.uri": f"mongodb://{LOGIN}@{secured.hosts}/db"})
    assert forager.rows(table + "SELECT count(*) FROM t") == [["2000"]]


def test_an_unknown_certificate_is_refused(forager, secured):
    table = live_table("n INT", f"mongodb://{LOGIN}@{secured.hosts}/db.c?tls=true")
    assert "TLS" in forager.fails(table + "SELECT * FROM t")


def test_no_password_shows(forager, secured):
    with unanswering_port(listening=False) as closed:
        host = f"127.0.0.1:{closed.getsockname()[1]}"
        uris = [
            secured.uri("db.c", login="reader:s3cr"),
            f"mongodb://u:s3cr@{host}/db.c",
            f"mongodb://u:s3cr@{host}/db",
        ]
        uris += [f"mongodb://u:s3cr{odd}s3cr@{host}/db.c" for odd in "@/?%:"]
        scripts = [f"DROP TABLE t; {live_table('n INT', uri)} SELECT * FROM t" for uri in uris]
        scripts += [f"CREATE TABLE u (n INT) TBLPROPERTIES ('mongo.uri' , '{uris[1]}')", f"SELECT 1 + '{uris[1]}' x y"]
        results = [forager.run(script, code=1) for script in scripts]
        results += [forager.run(f"SET mongo.uri={uris[1]}; SET mongo.uri"), forager.call("infer", uris[0], uris[1])]
    assert "check the user, the password" in results[0].stderr
    assert host in results[1].stderr
    for result in results:
        assert "s3cr" not in result.stdout.decode() + result.stderr + json.dumps(result.report)
