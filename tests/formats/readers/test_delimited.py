import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashnn.cards.card import Kind
from flashnn.cards.note import Note
from flashnn.formats.csv_export import write_csv
from flashnn.render.markdown import one_line
from flashnn.system.errors import FlashnnError

PAIRS = [("Epoch", "One pass"), ("ReLU", "max of 0 and x"), ("Bias", "A learned offset")]


@pytest.mark.parametrize(
    "separator",
    [",", ";", "\t", "|", " - ", " – ", ", ", " = ", ": ", " => ", "###", ";;", " | ", "/////"],
)
def test_the_separator_is_found_and_the_first_row_is_a_card(read, separator):
    found = read("".join(f"{front}{separator}{back}\n" for front, back in PAIRS))
    assert (found.format, found.pairs, found.skips) == ("csv", PAIRS, {})


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("Adam's betas,ratio 0.9:0.999\n", [("Adam's betas", "ratio 0.9:0.999")]),
        ("half;0,5\nquarter;0,25\n", [("half", "0,5"), ("quarter", "0,25")]),
        ("Hund;dog, hound\nRad;wheel, bike\n", [("Hund", "dog, hound"), ("Rad", "wheel, bike")]),
        ("a,b\tc,d\ne,f\tg,h\n", [("a,b", "c,d"), ("e,f", "g,h")]),
        ("sep=;\n1,2;3\n", [("1,2", "3")]),
        ('"x, y", "z, w"\n"p", "q"\n', [("x, y", "z, w"), ("p", "q")]),
        (
            "In ML, a pass,epoch\nGates,in, out\n",
            [("In ML, a pass", "epoch"), ("Gates", "in, out")],
        ),
        ("7,49\n8,64\n", [("7", "49"), ("8", "64")]),
        ("1,one\n2,two\n", [("1", "one"), ("2", "two")]),
        ("question,Frage\nword,Wort\n", [("question", "Frage"), ("word", "Wort")]),
        ("# of gates,3\nx,y\n", [("\\# of gates", "3"), ("x", "y")]),
        ("cat,Katze;dog,Hund;", [("cat", "Katze"), ("dog", "Hund")]),
        ("cat\tKatze;dog\tHund", [("cat", "Katze"), ("dog", "Hund")]),
        ("cat\tKatze\ndie\n\ndog\tHund\nder\n", [("cat", "Katze\ndie"), ("dog", "Hund\nder")]),
        ("Gap - a - b\nSum - a + b\n", [("Gap", "a - b"), ("Sum", "a + b")]),
    ],
)
def test_rows_are_split_where_a_person_would(read, text, pairs):
    assert read(text, "cards.csv").pairs == pairs


def test_two_separators_that_fit_equally_stop_with_the_option(read):
    with pytest.raises(FlashnnError, match=r"comma.*semicolon.*--separator"):
        read("a,b;c\nd,e;f\n", "cards.csv")
    assert read("a,b;c\n", "cards.csv", separator="semicolon").pairs == [("a,b", "c")]
    with pytest.raises(FlashnnError, match="--separator"):
        read("one\ntwo\n", "cards.csv")


def test_a_given_separator_makes_any_text_a_table(read):
    assert read("cat is Katze\n", separator=" is ").pairs == [("cat", "Katze")]
    assert read("a,b\tc\n", separator="\\t").pairs == [("a,b", "c")]


@pytest.mark.parametrize(
    "text",
    [
        "id,unit,level,QUESTION,answer\n7,x,y,Why?,So\n",
        ",Answer,Question\n0,So,Why?\n",
        "Week 3\n\nfront ;back \n\nWhy?;So\n;\n",
        "# Exported: today\n# Source: Paris, France\nTerm,Definition\nWhy?,So\n",
        "Details,Values\nquestion_text,correctAnswer\nWhy?,So\n",
        "Frage;Antwort\nWhy?;So\nFrage;Antwort\n",
        "English,German\nWhy?,So\n",
        "| Question | Answer |\n|---|:--|\n| Why? | So |\n",
        "Word,Notes\nWhy?,So\n",
    ],
)
def test_the_header_is_found_and_is_no_card(read, text):
    assert read(text, "cards.csv").pairs == [("Why?", "So")]


def test_without_a_header_an_index_and_a_category_are_passed_over(read):
    found = read("1,cnn,Why?,So\n2,rnn,How?,Thus\n", "cards.csv")
    assert found.pairs == [("Why?", "So"), ("How?", "Thus")]
    assert "left out: 2" in found.source.notices[0]


def test_other_columns_give_tags_topics_and_explanations(read):
    text = 'Deck,Front,Back,Explanation,Tags,Level\nml::cnn,Why?,So,Because.,"a b, c",3\n'
    found = read(text, "cards.csv")
    assert found.notes == [Note("Why?", "So\n\nBecause.", tags=("a-b", "c"))]
    assert [draft.topic for draft in found.source.drafts] == ["ml/cnn"]
    assert "'Level'" in found.source.notices[0]


def test_unclear_columns_are_settled_by_name_or_number(read):
    text = "Kanji,Kana,English\n犬,いぬ,dog\n"
    with pytest.raises(FlashnnError, match=r"'Kanji', 'Kana', 'English'.*--front and --back"):
        read(text, "cards.csv")
    assert read(text, "cards.csv", front="english", back="1").pairs == [("dog", "犬")]
    assert read("Foo,Bar\nx,y\n", "cards.csv", front="bar").pairs == [("y", "x")]
    assert read("front,back\nx,y\n", "cards.csv", front="back").pairs == [("y", "x")]
    with pytest.raises(FlashnnError, match="no column '9'"):
        read(text, "cards.csv", front="9")


def test_option_columns_make_a_choice_card(read):
    text = "Question,A,B,C,Answer\nPick,x,y,z,B\nAgain,x,y,,x\n"
    found = read(text, "cards.csv")
    assert found.pairs == [("Pick", "- [ ] x\n- [x] y\n- [ ] z"), ("Again", "- [x] x\n- [ ] y")]
    assert {card.kind for card in found.cards} == {Kind.CHOICE}


def right_options(found):
    return [line[6:] for _, back in found.pairs for line in back.split("\n") if "[x]" in line]


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("q,option1,option2,option3,correct\nP,x,y,z,0\nR,x,y,z,1\n", ["x", "y"]),
        ("q,option1,option2,option3,correct\nP,x,y,z,2\nR,2,3,1,1\n", ["y", "2"]),
        ("q,a,b,c,answer\nP,x,y,z,3\nR,x,y,z,1\n", ["z", "x"]),
        ("q,a,b,c,answer\nP,x,y,z,c\nR,b,a,c,a\nS,2,3,1,3\n", ["z", "b", "3"]),
        ("q,a,b,c,answer\nP,x,y,z,z\nR,2,3,1,3\nS,i,I,j,I\n", ["z", "3", "I"]),
        ("q,a,b,c,answer\nP,A) x,B) y,C) z,B) y\nR,x,y,z,c. z\n", ["y", "z"]),
        ("q,options,answer\nP,x|y|z,B\nR,x; y,x\n", ["y", "x"]),
    ],
)
def test_the_whole_column_tells_how_right_options_are_named(read, text, right):
    assert right_options(read(text, "cards.csv")) == right


def test_a_key_that_names_no_option_for_certain_makes_no_card(read):
    with pytest.raises(FlashnnError, match="from 0 or from 1"):
        read("q,a,b,c,answer\nP,x,y,z,1\nR,x,y,z,2\n", "cards.csv")
    found = read("q,a,b,answer\nP,x,y,b\nR,x,y,d\n", "cards.csv")
    assert (right_options(found), list(found.skips)) == (["y"], [3])


def test_dashes_that_a_word_processor_changed_are_one_separator(read):
    text = "Epoch – One pass\nReLU - max of 0 and x\nBias\xa0-\xa0A learned offset\nSum - a – b\n"
    assert read(text).pairs == [*PAIRS, ("Sum", "a – b")]


@pytest.mark.parametrize("head", ["Front,Back", "#separator:comma"])
def test_a_table_copied_with_its_code_fence(read, head):
    found = read(f"```csv\n{head}\nWhy?,So\nHow?,\n```\n")
    assert (found.pairs, list(found.skips)) == ([("Why?", "So")], [4])


def test_a_header_alone_is_no_card_and_remarks_follow_the_answer(read):
    assert read("Country,Capital\n", "cards.csv").pairs == []
    text = "Country,Capital,Remarks\nPeru,Lima,By the sea\n"
    assert read(text, "cards.csv").pairs == [("Peru", "Lima\n\nBy the sea")]


def test_line_breaks_in_cells_keep_one_card_a_record_and_the_right_places(read):
    found = read('q1,"two\nlines"\nq2,"say ""hi"""\nq3,\n', "cards.csv")
    assert found.pairs == [("q1", "two\nlines"), ("q2", 'say "hi"')]
    assert found.skips == {4: "the card has no answer"}


@pytest.mark.parametrize(
    "rows",
    [
        [('"Attention" is what?', 'a "soft" lookup'), ('5" disk', '"floppy"')],
        [('"unclosed', "one"), ("two", 'closed"'), ("three", "3")],
        [("one", '"never closed'), ("two", "2")],
    ],
)
def test_bare_quotes_in_a_tsv_stay(read, rows):
    assert read("".join(f"{a}\t{b}\n" for a, b in rows), "cards.tsv").pairs == rows


def test_a_row_that_can_be_split_in_two_ways_is_reported(read):
    found = read("a,b\nc,d\n1,000 is,a thousand\n", "cards.csv")
    assert found.pairs == [("a", "b"), ("c", "d")]
    assert "quotation marks" in found.skips[3]


@pytest.mark.parametrize(
    "cell",
    [
        *("List<int>", "a < b", "2*3*4", "__init__", "[bold]", "What does <br> do?"),
        *("{{ name }}", "# one", "- [x] done", ">=", ">0"),
    ],
)
def test_a_plain_cell_is_shown_as_typed(read, cell):
    [card] = read(f"front,back\n{cell},{cell}\n", "cards.csv").cards
    assert (one_line(card.front), one_line(card.back)) == (cell, cell)


def test_html_is_converted_only_in_the_cells_that_use_it(read):
    found = read("List<int>\tone<br>two&nbsp;<b>three</b>\n")
    assert found.pairs == [("List<int>", "one\ntwo **three**")]


@pytest.mark.parametrize("rest", ["", ",more"])
def test_a_gap_holds_a_whole_formula(read, rest):
    found = read(r"Scale by {{c1::\(\frac{1}{\sqrt{d}}\)}}." + rest, "cards.csv")
    assert found.fronts == ["Scale by […]."]
    assert r"\(\frac{1}{\sqrt{d}}\)" in found.cards[0].back


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_excel_gives_the_same_cards(read, encoding):
    rows = [("Qu'est-ce qu'une époque ?", "Un passage complet sur les données d'entraînement")]
    text = f"Question;Réponse\r\n{rows[0][0]};{rows[0][1]}\r\n"
    assert read(text.encode(encoding), "cards.csv").pairs == rows


WORDS = st.text('ab ,;"\n\t|', max_size=8).map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, read_path, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("front", "back"), *rows])
    path = tmp_path_factory.mktemp("csv") / "cards.csv"
    path.write_text(text.getvalue(), newline="")
    assert read_path(path).pairs == rows


def test_our_export_comes_back_unchanged(tmp_path, read_path):
    notes = [
        ("ml/cnn", Note("=1+1", "-5", tags=("@x", "y"), reverse=True)),
        ("ml/cnn", Note("'quoted", '**b**, "c"\n\n## d\n<!-- e -->', demo="xor", accept=("1",))),
        ("007", Note("A {{gap}} and <b>tags</b>&nbsp;")),
        ("007", Note("Pick", "- [x] a\n- [ ] b")),
    ]
    write_csv(tmp_path / "all.csv", notes)
    drafts = read_path(tmp_path / "all.csv").source.drafts
    assert [(draft.topic, note) for draft in drafts for note in draft.notes] == notes


EXPORTED = [
    Note("=1+1", "2"),
    Note("Why **bold**?", "-5", tags=("x",)),
    Note("One, two", 'a "b", c\nd', reverse=True),
    Note("Code", "    indented"),
]


def resaved(tmp_path, columns=range(5), separator=","):
    write_csv(tmp_path / "all.csv", [("ml", note) for note in EXPORTED])
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [[row[at] for at in columns] for row in csv.reader(file)]

    def quoted(cell):
        return '"' + cell.replace('"', '""') + '"' if set(cell) & set(',"\n') else cell

    return "".join(separator.join(map(quoted, row)) + "\n" for row in rows)


@pytest.mark.parametrize("separator", [", ", "; ", "\t"])
def test_our_export_saved_with_another_separator(tmp_path, read, separator):
    (draft,) = read(resaved(tmp_path, separator=separator)).source.drafts
    assert (draft.topic, draft.notes) == ("ml", EXPORTED)


@pytest.mark.parametrize(("columns", "gone"), [([1, 2, 3, 4], "front"), ([0, 2, 3, 4], "back")])
def test_our_export_without_a_side_is_refused(tmp_path, read, columns, gone):
    with pytest.raises(FlashnnError, match=f"its column '{gone}' is gone"):
        read(resaved(tmp_path, columns), "all.csv")


def test_our_export_with_its_sides_swapped_is_still_markdown(tmp_path, read):
    found = read(resaved(tmp_path), "all.csv", front="back")
    assert found.pairs == [(note.answer, note.question) for note in EXPORTED]


def test_a_quoted_cell_far_down_a_table_with_spaces_after_its_commas(read):
    found = read('front, back, tags\na, b, x\nc, d, x\ne, "f, g", y\n', "cards.csv")
    assert found.pairs == [("a", "b"), ("c", "d"), ("e", "f, g")]


@pytest.mark.parametrize(("header", "side"), [("Answer,Tags", "front"), ("Question,Tags", "back")])
def test_tags_do_not_stand_in_for_a_deleted_side(read, header, side):
    with pytest.raises(FlashnnError, match=f"only its tags are left for the {side}"):
        read(f"{header}\nOne pass,ml\nA step,cnn\n", "cards.csv")


def test_gaps_need_no_column_but_their_tags(read):
    (note,) = read("Text,Tags\nA {{c1::gap}},ml\n", "cards.csv").notes
    assert (note.question, note.answer, note.tags) == ("A {{c1::gap}}", "", ("ml",))


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("cat\tpet; small;dog\tHund;cow\tKuh;", "pet; small"),
        ("cat\tpet\nsmall;dog\tHund;cow\tKuh;", "pet\nsmall"),
        ("cat\tpet\nsmall||dog\tHund||cow\tKuh", "pet\nsmall"),
        ("cat\ta pet\nthat purrs\ndog\tHund\ncow\tKuh\n", "a pet\nthat purrs"),
    ],
)
def test_quizlets_answers_may_hold_its_separators(read, text, answer):
    assert read(text).pairs == [("cat", answer), ("dog", "Hund"), ("cow", "Kuh")]


def test_each_answer_may_have_several_lines(read):
    found = read("cat\ta pet\nthat purrs\ndog\ta pet\nthat barks\n")
    assert found.pairs == [("cat", "a pet\nthat purrs"), ("dog", "a pet\nthat barks")]


def test_a_third_column_is_a_sentence_or_tags(read):
    found = read("Hund,dog,Der Hund bellt\nKatze,cat,Die Katze ruht\n", "a.csv")
    assert found.notes[0] == Note("Hund", "dog\n\nDer Hund bellt")
    found = read("Hund,dog,noun pet\nKuh,cow,noun farm\n", "a.csv")
    assert found.notes[0].tags == ("noun", "pet")


@pytest.mark.parametrize(
    "text",
    [
        "Question,Answer A,Answer B,Answer C,Answer D,Correct\n2+2?,3,4,5,6,B\n3+3?,6,7,8,9,A\n",
        "question,option1,option2,option3,correct_index\n2+2?,3,4,5,1\n3+3?,6,7,8,0\n",
        'question,answers,correct\n2+2?,"3,4",B\n3+3?,"6,7",A\n',
        "2+2?,3,4,5,6,B\n3+3?,6,7,8,9,A\n",
        "2+2?,b,3,4,5\n3+3?,a,6,7,8\n",
        "2+2?,three,4,five,4,Count.\n3+3?,6,seven,eight,6,Add.\n",
    ],
)
def test_options_are_found_with_and_without_a_header(read, text):
    assert right_options(read(text, "a.csv")) == ["4", "6"]


@pytest.mark.parametrize(
    "text",
    [
        "question,option1,option2,option3\nWhich?,x,y,z\n",
        "5.1,3.5,1.4,setosa\n4.9,3.0,1.4,setosa\n",
        "date,amount\n2024-01-01,12.5\n2024-01-02,13\n",
        "Ann,Lee,ann@example.org,34,Oslo\nBo,Kim,bo@example.org,31,Rome\n",
        "".join(f"What is {n}+5?,Maths,{n + 5},easy\n" for n in range(9)),
    ],
)
def test_a_table_whose_sides_would_be_a_guess_is_refused(read, text):
    with pytest.raises(FlashnnError, match="--back"):
        read(text, "a.csv")


def test_the_end_of_a_tag_ends_no_card(read):
    assert read("steps\tone<br />two\tml\n").pairs == [("steps", "one\ntwo")]


def test_a_letter_names_its_column_wherever_that_stands(read):
    assert right_options(read("correct,C,B,A,question\nA,z,y,x,Which?\n", "a.csv")) == ["x"]


def test_an_option_does_not_stand_in_for_a_deleted_question(read):
    assert read("option A,option B,correct\nx,y,A\nv,w,B\n", "a.csv").cards == []
