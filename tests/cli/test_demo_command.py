import json

import pytest
from click.testing import CliRunner

from flashnn.cli.demo import command
from flashnn.system.errors import UsageError


def output(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False).stdout


def test_json_has_values_and_claims():
    report = json.loads(output("slope", "--json"))
    assert (report["name"], report["values"]["sigmoid"]["slope"]) == ("slope", 0.25)
    assert [claim["holds"] for claim in report["claims"]] == [True]
    assert json.loads(output("slope", "x=3", "--json"))["claims"][0]["holds"] is False


def test_json_has_null_for_what_is_not_a_number():
    assert (
        json.loads(output("plot", "y=1/x", "x=0", "--json"))["values"]["curves"][0]["value"] is None
    )


def test_lists():
    entries = {entry["name"]: entry for entry in json.loads(output("--list", "--json"))}
    assert entries["conv-filter"]["knobs"]["kernel"]["default"] == "sobel-x"
    assert entries["slope"]["title"] in output("--list")
    assert "from -5 to 5" in output("slope", "--list")


def test_without_a_terminal_it_prints_text():
    assert "Holds: tanh is steeper than sigmoid here: 1.00 against 0.25" in output("slope")
    assert output() == output("--list")


def test_a_value_out_of_range_is_wrong_usage():
    with pytest.raises(UsageError, match="from -5 to 5"):
        output("slope", "x=6")
