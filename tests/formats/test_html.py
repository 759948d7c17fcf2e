import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashnn.cards.card import cards_of
from flashnn.cards.note import Note
from flashnn.formats.escaping import escape_plain
from flashnn.formats.html import seen_and_hidden, to_markdown
from flashnn.render.markdown import plain

SHOWN_AS_TYPED = ["List<int>", "a < b", "2*3*4", "[bold]", "snake_case", "*args and **kwargs"]
NEEDS_ESCAPING = ["__init__", "a *b* c", "# of x", "> 5", "- 5", r"C:\*.txt", "&amp;", "<b>x</b>"]


@pytest.mark.parametrize("text", [*SHOWN_AS_TYPED, "It costs $5 and $10", "$a*b*c_1$", "`_x_`"])
def test_text_that_is_not_misread_is_left_alone(text):
    assert escape_plain(text) == text


@pytest.mark.parametrize("text", [*SHOWN_AS_TYPED, *NEEDS_ESCAPING, "x\n---", "a <!-- b --> c"])
def test_plain_text_is_shown_as_typed(text):
    assert plain(escape_plain(text)) == text


@given(st.lists(st.sampled_from([*"*_~<>&#;a1", " b ", "amp", "\\*"]), min_size=1, max_size=9))
def test_any_mix_of_signs_is_shown_as_typed(pieces):
    text = " ".join("".join(pieces).split())
    assert plain(escape_plain(text)) == text


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("a<br>b<div>c</div><div><br></div><div>d</div>", "a\nb\nc\n\nd"),
        ("<b>bold </b>and <i>not</i>.", "**bold** and *not*."),
        ("un<b>break</b>able H<sub>2</sub>O", "un<b>break</b>able H<sub>2</sub>O"),
        ("<b><i>crossed</b></i>", "<b>*crossed*</b>"),
        ("10<b><sup>3</b></sup> 10<sup>4</b></sup>", "10<b><sup>3</sup></b> 10<sup>4</sup>"),
        ("<div>10<sup>3</div><div>4</div>", "10<sup>3</sup>\n4"),
        ("x<sub>a<br>b</sub>", "x<sub>a</sub>\n<sub>b</sub>"),
        ("{{c1::10<sup>3}}</sup> m", "{{c1::10<sup>3</sup>}} m"),
        ("x<sub>{{c1::i</sub> = 0}}", "x{{c1::<sub>i</sub> = 0}}"),
        ("e<sup>x<sup>2</sup></sup>", "e<sup>x<sup>2</sup></sup>"),
        (r"\(a_1&nbsp;&lt;<br>b_2\)", "$a_1 < b_2$"),
        (r"\[x^*y^*\]", "$$x^*y^*$$"),
        (r"[$]a\\b[/$] [$$]c[/$$] [latex]$d$[/latex]", r"$a\\b$ $$c$$ $d$"),
        (r"\(x\)2 costs $5", r"\(x\)2 costs \$5"),
        ('<img src="a (1).png" alt="cat">[sound:b.mp3]', "![cat](a%20%281%29.png)![](b.mp3)"),
        ("<script>alert(1)</script><style>b{}</style>safe", "safe"),
        ("List<int> and&nbsp;__init__", r"List<int> and \_\_init\_\_"),
        ("<tts lang=de>Wort</tts>", "Wort"),
        (r"<ul><li>\(a_1\)</li><li>b\c</li></ul>", "- $a_1$\n- b\\c"),
        ("<pre>if a_b:\n  *c*</pre>", "```\nif a_b:\n  *c*\n```"),
        ("<ol><li>a</li><ul><li>b</li></ul><li>c</li></ol>", "1. a\n   - b\n2. c"),
        ("<div>&nbsp;&nbsp;a&nbsp; b</div><div>&nbsp;c</div><div>&nbsp; </div>", "a b\nc"),
        ("<code>10<sup>3</sup> x<sub>i-1</sub></code>", "`10^3 x_(i-1)`"),
        ("<title>t</title><![if !supportLists]>a<![endif]><noscript>n</noscript>", "a"),
        ("<h2>Title</h2>text", "**Title**\n\ntext"),
        ("<h2><b>Title</b></h2>", "**Title**"),
        ("<B>a<b and c</B> <DIV>d</DIV>", "**a<b and c**\nd"),
        (r"\(a<b\) and \(c>d\)\(e\)", r"$a<b$ and $c>d$\(e\)"),
        (r'<img src="a.png" alt="\(x\) $y$">', r"![\(x\)  y](a.png)"),
        (r"<script>/\(/</script>a<script>/\)/</script>", "a"),
        ("\\[a % why<br>+ b\\]", "$$a + b$$"),
        ('<anki-mathjax block="true">a&lt;b</anki-mathjax>', "$$a<b$$"),
        ("<div># a</div><div>---</div><div>- <b>b</b></div>", "\\# a\n\\---\n- **b**"),
        ("a\\<b>b</b>", "a\\\\<b>b</b>"),
        ("<s>a<br>b</s>", "~~a~~\n~~b~~"),
        ('<a href="https://a.org/b c">d</a> <a href="#e"></a>', "[d](https://a.org/b%20c)"),
        ('<a href="https://a.org/_b_">https://a.org/_b_</a>', "<https://a.org/_b_>"),
        ('<pre><code class="language-c">a<br><br><br>b</code></pre>', "```c\na\n\n\nb\n```"),
        ("<code>a`b</code> <kbd>C</kbd>", "`` a`b `` `C`"),
        ("<code>a</code><code>b</code>", "`ab`"),
        ('Go!<a href="a.org">b</a>', r"Go\![b](a.org)"),
        ("<blockquote>a<br>b</blockquote>c", "> a\n> b\n\nc"),
        ('<ol start="9"><li>a<br>b<li>c<ul><li>d</ul></ol>', "9. a\n   b\n10. c\n    - d"),
        ('<ul><li><input type="checkbox" checked>a</li></ul>', "- [x] a"),
        ("<ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp></ruby>", "漢(kan)"),
        (r"<b>\(\frac{1}{\sqrt{d}}\)</b>", r"**$\frac{1}{\sqrt{d}}$**"),
        (r"<table><td><table><td>\(|x|\)<td>y</table></table>", "| $|x|$ | y |\n| --- | --- |"),
        ("<table><tr><td>only<br>layout</td></tr></table>", "only\nlayout"),
        (
            "<table><tr><td colspan=2>a|b<tr><td rowspan=2>c<td>d<br>e<tr><td>f</table>",
            "| a\\|b |  |\n| --- | --- |\n| c | d<br>e |\n|  | f |",
        ),
    ],
)
def test_html_becomes_markdown(html, markdown):
    assert to_markdown(html) == markdown


@pytest.mark.parametrize("line", ["{}<br>", "<div>{}</div>", "<div><span>{}</span></div>\n"])
@pytest.mark.parametrize("four", ["&nbsp;" * 4, "&nbsp; &nbsp; ", "\xa0\xa0\xa0 "])
@pytest.mark.parametrize("link", ["", "<a></a>"], ids=["alone", "beside a link"])
def test_code_keeps_its_indents(line, four, link):
    code = "def f(x):\n    if x &gt; 1:\n        # big\n        return 1\n<br>\n    return 2"
    lines = (line.format(each.replace("    ", four)) for each in code.split("\n"))
    shown = plain(to_markdown("".join(lines) + link)).replace("\xa0", " ")
    expected = ["def f(x):", "    if x > 1:", "        # big", "        return 1", "    return 2"]
    assert list(filter(None, shown.split("\n"))) == expected


def test_brackets_in_a_list_are_no_formulas():
    markdown = to_markdown("<ul><li>[x^2] [a_b]</li></ul>")
    assert markdown == "- [x^2] [a_b]"
    assert plain(markdown).endswith(" [x^2] [a_b]")


@pytest.mark.parametrize("tag", ["div", "span", "blockquote"])
def test_deep_nesting_loses_no_text(tag):
    markdown = to_markdown(f"<{tag}>a" * 3000 + "10<sup>3</sup>" + f"</{tag}>" * 3000)
    assert markdown.count("a") == 3000 and markdown.endswith("10<sup>3</sup>")


def test_a_gap_holds_a_whole_formula():
    [card] = cards_of(Note(to_markdown(r"Scale by {{c1::\(\frac{1}{\sqrt{d}}\)}}.")))
    assert (card.front, card.back) == ("Scale by […].", r"Scale by $\frac{1}{\sqrt{d}}$.")


def test_a_front_keeps_hidden_what_its_style_hides():
    html = 'Q<div style="display: none">A</div>'
    assert (seen_and_hidden(html, ""), to_markdown(html)) == (("Q", ["A"]), "Q\nA")
