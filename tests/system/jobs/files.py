"""Job files, as Python values."""

import json
from xml.etree import ElementTree

PACKAGE = "com.bytedance.bitsail.connector."
LEGACY_WRITER = "hbase.sink.HBaseOutputFormat"
WRITER = "hbase.sink.HBaseSink"


def columns(text):
    """From "name type, name type"."""
    pairs = [item.strip().rsplit(" ", 1) for item in text.split(", ")]
    return [{"index": index, "name": name, "type": kind} for index, (name, kind) in enumerate(pairs)]


def side(name, listed=None, **keys):
    return {"class": PACKAGE + name, **({"columns": columns(listed)} if listed else {}), **keys}


PRINT = side("print.sink.PrintSink")


def bitsail(reader, writer=PRINT, **common):
    return {"job": {"common": {"job_id": 1, **common}, "reader": reader, "writer": writer}}


def plugin(name, **parameter):
    return {"name": name, "parameter": parameter}


STREAM = plugin("streamwriter")


def datax(reader, writer=STREAM, **setting):
    return {"job": {"setting": setting, "content": [{"reader": reader, "writer": writer}]}}


def site(cluster, *names):
    """The cluster's settings of these names."""
    files = (cluster.folder / "conf").glob("*-site.xml")
    found = {
        item.findtext("name"): item.findtext("value") for file in files for item in ElementTree.parse(file).getroot()
    }
    return {name: found[name] for name in names}


def printed(result):
    """The values of the rows that BitSail's print sink wrote."""
    return [list(json.loads("{" + line[1:-1] + "}").values()) for line in result.stdout.decode().splitlines()]


class Jobs:
    """Runs jobs with no settings but their own."""

    def __init__(self, forager):
        self._forager = forager
        self.file = forager.folder / "job.json"

    def run(self, job, *options, code=0):
        self.file.write_bytes(job if isinstance(job, bytes) else json.dumps(job, ensure_ascii=False).encode())
        result = self._forager.call("run", "--conf", self.file, *options)
        assert result.code == code, result.stderr
        return result

    def fails(self, job, *options):
        return self.run(job, *options, code=1).stderr

    def text_file(self, *lines, name="input.csv"):
        file = self._forager.folder / name
        file.write_text("".join(f"{line}\n" for line in lines))
        return str(file)

    def csv(self, listed, *lines, **keys):
        """BitSail's reader of these lines, in which `null` is NULL."""
        keys = {"file_path": self.text_file(*lines), "csv_with_null_string": "null", **keys}
        return side("localfilesystem.source.LocalFileSystemSource", listed, **keys)

    def txt(self, types, *lines, **keys):
        """DataX's reader of these lines."""
        listed = [{"index": index, "type": kind} for index, kind in enumerate(types.split())]
        return plugin(
            "txtfilereader", **{"path": [self.text_file(*lines)], "column": listed, "nullFormat": "null", **keys}
        )
