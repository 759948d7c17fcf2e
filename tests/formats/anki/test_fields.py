from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from flashnn.formats.anki.fields import FieldWriter

WHOLE_PARSER = MarkdownIt("commonmark", {"html": False, "breaks": True})
WHOLE_PARSER.enable(["table", "strikethrough"])
# No single letters: flashnn reads the star in `a*b` as a product.
PIECES = [*'*_`~&>"#-|=().[] \n\t', "**", "ab", " cd ", " *ef* ", "**gh**", "`ij`", "\n\n", "&lt;"]
PIECES += ["\n- ", "\n- kl"]


@given(st.lists(st.sampled_from(PIECES), max_size=10))
def test_a_field_is_what_the_whole_parser_makes_of_it(pieces):
    markdown = "".join(pieces) + " *end*"
    expected = WHOLE_PARSER.render(markdown).strip().replace("<br />\n", "<br>")
    assert FieldWriter(str).html(markdown) in (expected, expected[3:-4])
