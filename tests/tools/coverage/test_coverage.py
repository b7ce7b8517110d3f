from tests.support.toy import EXAMPLES, isel, line_of, toy_with

MADD = EXAMPLES / "madd.dag"


def test_counts_patterns_as_written():
    report = isel("coverage", MADD, MADD, "--table", "toy", "--json").json
    assert report["total"] == {"name": "total", "covered": 4, "patterns": 13, "wins": 8}
    assert {"name": "add", "covered": 1, "patterns": 3, "wins": 2} in report["families"]
    assert [share["name"] for share in report["files"]] == ["tables/toy/toy.td"]


def test_exit_status_follows_the_threshold():
    assert [isel("coverage", MADD, "--table", "toy", "--fail-under", limit).status for limit in (30, 31)] == [0, 1]


def test_lcov_counts_the_def_and_the_defm(tmp_path):
    path = toy_with(tmp_path)
    isel("coverage", MADD, "--table", path, "--lcov", tmp_path / "toy.info")
    lines = (tmp_path / "toy.info").read_text().splitlines()
    hits = {"def rr": 2, "def ri": 0, "defm ADD": 1, "defm SUB": 0, "def MADD": 0, "def STORE": 1}
    assert {f"DA:{line_of(path, marker)},{count}" for marker, count in hits.items()} <= set(lines)
    assert (lines[1], lines[-1]) == (f"SF:{path}", "end_of_record")


def test_each_witness_reaches_its_pattern(tmp_path):
    report = isel("coverage", MADD, "--table", "toy", "--witness", "--json").json
    uncovered = [(index, entry["witness"]) for index, entry in enumerate(report["patterns"]) if not entry["wins"]]
    assert len(uncovered) == 9
    for index, witness in uncovered:
        (tmp_path / "witness.dag").write_text(witness["dag"])
        again = isel("coverage", tmp_path / "witness.dag", "--table", "toy", "--json", *witness["flags"]).json
        assert again["patterns"][index]["wins"] == 1


def test_says_when_it_finds_no_witness(tmp_path):
    path = toy_with(tmp_path, "def : Pat<(sub GPR:$a, GPR:$b), (ADDrr GPR:$a, GPR:$b)>;")
    assert isel("coverage", MADD, "--table", path, "--witness").out.count("no DAG found") == 1
