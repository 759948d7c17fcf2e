from flashnn.cli.output import wrapped


def test_long_lines_break_between_words_and_never_inside_a_command():
    text = "  a   table\n\nThe file is damaged: `flashnn restore latest` brings it back."
    assert wrapped(text, 30).split("\n") == [
        "  a   table",
        "",
        "The file is damaged:",
        "`flashnn restore latest`",
        "brings it back.",
    ]
